"""Labelled films to the models in resources/. The only place that imports torch."""
