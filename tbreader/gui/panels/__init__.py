"""Panels that the workspaces are made of."""
