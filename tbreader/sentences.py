"""Marks the engine's sentences, so that Qt's lupdate collects them for the window to translate."""


def tr(text: str) -> str:
    return text
