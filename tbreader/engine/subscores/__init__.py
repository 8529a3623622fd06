"""Hogeweg 2015: the subscores of a chest, from the networks' maps or as published."""
