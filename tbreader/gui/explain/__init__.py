"""The panels that explain a result, for Review and Teach."""
