"""The trainer's workspace."""
