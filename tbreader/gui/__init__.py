"""The window: widgets that draw the models of `app`."""
