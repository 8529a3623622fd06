"""Files to films, and films to the working pictures that the models see."""
