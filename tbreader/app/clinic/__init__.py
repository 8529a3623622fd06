"""The clinic's day without Qt: films arriving, the lists, and the person at the desk."""
