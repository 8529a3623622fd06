"""Labels, simulation, training and evaluation."""
