"""Hogeweg 2015: subsystems that each turn a chest into subscores.

To add one, write a module that fits `Subsystem`, list it in `registry`, and retrain the combination.
"""
