"""What every layer may use: arrays, geometry, errors, messages and safe file writing."""
