"""Simulated disease and simulated equipment, for training, stress tests and teaching."""
