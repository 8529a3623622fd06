"""The film on screen, and what is drawn over it."""
