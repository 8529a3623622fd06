"""The QApplication, with its look and language."""

from functools import cache

from PySide6.QtCore import QLibraryInfo, QLocale, Qt, QTranslator
from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from tbreader.common.storage import data_folder
from tbreader.engine.networks import SHIPPED
from tbreader.gui import theme


@cache
def application() -> QApplication:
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
    qt_folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    for name, folder in (("qtbase", qt_folder), ("tbreader", str(data_folder() / "translations"))):
        translator = QTranslator(app)
        if translator.load(QLocale(), name, "_", folder):
            app.installTranslator(translator)
    return app
