"""The Review workspace. Its widgets draw the models of `app.review`, and decide nothing."""
