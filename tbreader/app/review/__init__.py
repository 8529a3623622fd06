"""What the Review workspace shows and does, without Qt. `session.ReviewSession` holds it together."""
