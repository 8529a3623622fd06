"""Text that grows with the window, so that a room can read it from a projector."""

from PySide6.QtCore import QSize

from tbreader.gui import theme

LINES_ACROSS, LINES_DOWN = 80, 41  # the room that a lesson needs, in heights of a letter
LARGER = 1.2
SMALLEST = 12  # pixels
RIGHT, WRONG = "#1f6455", "#7a2d1c"


def letter_size(room: QSize, larger: bool) -> float:
    """In pixels."""
    size = min(room.width() / LINES_ACROSS, room.height() / LINES_DOWN)
    return size * LARGER if larger else size


def style_sheet(size: float) -> str:
    """The theme's sizes, scaled to this letter size."""
    text = max(SMALLEST, round(size))
    third = text // 3
    return f"""
QWidget {{ font-size: {text}px; }}
QLabel[role="heading"] {{ font-size: {round(1.1 * text)}px; font-weight: 600; }}
QLabel[role="title"] {{ font-size: {round(1.3 * text)}px; font-weight: 600; }}
QLabel[role="cue"] {{ color: {theme.ACCENT}; font-weight: 600; }}
QPushButton {{ padding: {third}px {2 * third}px; font-size: {text}px; }}
QPushButton[mark="right"] {{ background: {RIGHT}; }}
QPushButton[mark="wrong"] {{ background: {WRONG}; }}
QTableView::item {{ padding: 0 {third}px; }}
QProgressBar {{ max-height: {2 * third}px; }}
QProgressBar::chunk {{ background: {theme.ABNORMAL}; }}
QProgressBar::chunk:disabled {{ background: {theme.LINE}; }}
QSlider {{ min-height: {4 * third + 2}px; }}
QSlider::handle {{ width: {2 * third + 4}px; margin: -{third}px 0; border-radius: {third + 2}px; }}
"""
