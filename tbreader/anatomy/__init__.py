"""Whether a picture is a frontal chest, and where its lungs, clavicles and zones are."""
