"""Subscores to a TB score: combination rules, thresholds, profiles and ROC analysis."""
