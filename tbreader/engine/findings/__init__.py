"""The lesion networks' maps, and the named findings on them."""
