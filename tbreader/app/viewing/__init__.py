"""What the film viewer shows, without Qt: the view, its greys, the drawing and the measurements."""
