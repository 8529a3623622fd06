"""One workspace for each kind of user."""
