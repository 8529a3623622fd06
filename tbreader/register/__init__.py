"""People, their films, reads and test results."""
