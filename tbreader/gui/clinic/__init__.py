"""The Triage workspace, and the dialogs of the clinic's day."""
