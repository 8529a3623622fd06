"""A film to evidence, and evidence to an assessment. It knows no patient, database or Qt."""
