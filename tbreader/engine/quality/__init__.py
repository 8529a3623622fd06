"""Whether a picture is an adult's whole, well exposed, frontal chest."""
