"""Where a chest's lungs, clavicles and zones are."""
