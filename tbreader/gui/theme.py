"""Colours and the style sheet."""

BACKGROUND, PANEL, RAISED, LINE = "#0f1216", "#171b21", "#232932", "#343c48"
SELECTED = "#24476b"
TEXT, MUTED, ACCENT = "#e3e7ec", "#98a3b1", "#62a8ea"
ABNORMAL, NORMAL, CAUTION = "#f0855a", "#62a8ea", "#e8c15a"
# Behind white text. The keys are the values of `Verdict`.
VERDICT_COLOURS = {
    "abnormal": "#a83a22",
    "no signs of TB": "#1f6455",
    "clinician must read": "#7d5c0c",
    "cannot read": "#4a5463",
}

STYLE_SHEET = f"""
QWidget {{ background: {PANEL}; color: {TEXT}; font-size: 12px; }}
QWidget:disabled {{ color: #5d6775; }}
QLabel, QCheckBox, QSlider {{ background: transparent; }}
QSlider::groove {{ background: {LINE}; height: 4px; border-radius: 2px; }}
QSlider::handle {{ background: {ACCENT}; width: 12px; margin: -4px 0; border-radius: 6px; }}
QLabel[role="muted"] {{ color: {MUTED}; }}
QLabel[role="caution"] {{ color: {CAUTION}; }}
QLabel[role="heading"] {{ font-size: 14px; font-weight: 600; }}
QLabel[role="large"] {{ font-size: 16px; }}
QLabel[role="banner"] {{ background: #4d3a0c; color: #ffe9b0; padding: 6px 10px; }}
QComboBox, QAbstractSpinBox {{ background: {RAISED}; min-height: 22px; }}
QPushButton, QToolButton {{
    background: {RAISED}; border: 1px solid {LINE}; border-radius: 4px; padding: 4px 8px;
}}
QToolButton {{ padding: 3px 4px; }}
QToolButton::menu-indicator {{ image: none; }}
QPushButton:hover, QToolButton:hover {{ border-color: {MUTED}; }}
QPushButton:checked, QToolButton:checked {{ background: {SELECTED}; border-color: {ACCENT}; }}
QPushButton[role="large"] {{ font-size: 15px; padding: 9px 12px; }}
QPushButton[role="primary"] {{
    font-size: 15px; font-weight: 600; padding: 9px 12px; background: #2a64a0; border-color: {ACCENT};
}}
QPushButton[role="primary"]:disabled {{ background: {RAISED}; border-color: {LINE}; }}
QPushButton[role="list"] {{ font-size: 13px; text-align: left; }}
QPushButton:focus, QComboBox:focus {{ border-color: {TEXT}; }}
QLineEdit, QPlainTextEdit {{
    background: {BACKGROUND}; border: 1px solid {LINE}; border-radius: 4px; padding: 4px;
}}
QLineEdit:focus, QPlainTextEdit:focus {{ border-color: {ACCENT}; }}
QLineEdit[role="large"], QComboBox[role="large"], QCheckBox[role="large"] {{ font-size: 15px; }}
QComboBox[role="large"] {{ min-height: 27px; }}
QLineEdit[missing="true"], QComboBox[missing="true"] {{ background: #4d3a0c; }}
QCheckBox[role="large"]::indicator {{ width: 18px; height: 18px; }}
QCheckBox:focus {{ text-decoration: underline; }}
QCheckBox::indicator:focus {{ border-color: white; }}
QLabel[role="step"] {{ font-size: 26px; font-weight: 600; color: white; }}
QLabel[role="verdict"] {{ font-size: 15px; color: white; }}
QLabel[role="name"] {{ font-size: 18px; font-weight: 600; }}
QLabel[role="question"] {{ background: #4d3a0c; color: #ffe9b0; padding: 6px 10px; font-size: 14px; }}
QLabel[role="note"] {{ font-size: 14px; }}
QLabel[role="reason"] {{ font-size: 14px; color: {CAUTION}; }}
QAbstractItemView {{
    background: {BACKGROUND}; border: none; outline: 0;
    selection-background-color: {SELECTED}; selection-color: {TEXT};
}}
QHeaderView::section {{ background: {PANEL}; color: {MUTED}; border: none; padding: 4px; }}
QTabWidget::pane {{ border: none; border-top: 1px solid {LINE}; }}
QTabBar::tab {{ padding: 6px 14px; color: {MUTED}; border-bottom: 2px solid transparent; }}
QTabBar::tab:selected {{ color: {TEXT}; border-bottom-color: {ACCENT}; }}
QMenu {{ border: 1px solid {LINE}; }}
QMenu::item:selected, QMenuBar::item:selected {{ background: {SELECTED}; }}
QMenuBar::item {{ padding: 7px 10px; }}
QCheckBox::indicator, QListWidget::indicator {{
    width: 11px; height: 11px; border: 1px solid {MUTED}; border-radius: 2px;
}}
QCheckBox::indicator:checked, QListWidget::indicator:checked {{ background: {ACCENT}; }}
QProgressBar {{ background: {BACKGROUND}; border: none; max-height: 6px; }}
QProgressBar::chunk {{ background: {ACCENT}; }}
QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
QStatusBar::item, QScrollArea {{ border: none; }}
QSplitter::handle {{ background: {LINE}; }}
QToolTip {{ background: {RAISED}; color: {TEXT}; border: 1px solid {LINE}; }}
"""
