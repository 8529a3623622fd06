"""Lessons, the quiz and free exploration, without Qt. Nothing here changes a score or a record."""
