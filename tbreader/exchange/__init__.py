"""Results on their way out, and films on their way in."""
