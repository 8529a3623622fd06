"""The Month page, and the dialogs for a lab's sheet and for adapting to a site."""
