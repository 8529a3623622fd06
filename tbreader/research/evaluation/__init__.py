"""Measures the shipped models on labelled films."""
