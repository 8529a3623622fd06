"""The QApplication, with its look and language."""

from functools import cache

from PySide6.QtCore import QLibraryInfo, QLocale, Qt, QTranslator
from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from tbreader.common.language import ENGLISH, use_language
from tbreader.engine.networks import SHIPPED
from tbreader.gui import theme


@cache
def application() -> QApplication:
    """The one application, made on first use."""
    existing = QApplication.instance()
    app = existing if isinstance(existing, QApplication) else QApplication(["tbreader"])
    app.setStyle("Fusion")
    app.styleHints().setColorScheme(Qt.ColorScheme.Dark)
    palette = QPalette(QColor(theme.RAISED), QColor(theme.PANEL))
    palette.setColor(QPalette.ColorRole.Highlight, QColor(theme.ACCENT))
    palette.setColor(QPalette.ColorRole.PlaceholderText, QColor(theme.MUTED))
    app.setPalette(palette)
    app.setStyleSheet(theme.STYLE_SHEET)
    app.setWindowIcon(QIcon(str(SHIPPED / "icon.png")))
    app.setDesktopFileName("tbreader")
    return app


@cache
def _qt_translator() -> QTranslator:
    return QTranslator(application())


def speak(language: str) -> None:
    """Sets the language of our sentences, and of Qt's standard buttons and dialogs."""
    use_language(language)
    locale = QLocale(language)
    QLocale.setDefault(locale)
    translator = _qt_translator()
    application().removeTranslator(translator)
    folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    if language != ENGLISH and translator.load(locale, "qtbase", "_", folder):
        application().installTranslator(translator)
