"""Why the model said what it did, without Qt: the cavity curves and the subscores."""
