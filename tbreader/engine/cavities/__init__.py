"""Shen 2010: seeds, snakes, GICOV, circularity and Bayes thresholds; and what we add to it."""
