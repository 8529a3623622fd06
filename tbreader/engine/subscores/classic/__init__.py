"""Hogeweg's own texture and shape systems, which are computed on demand."""
