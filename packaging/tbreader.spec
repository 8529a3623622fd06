# ruff: noqa: F821
"""PyInstaller's recipe. Run it through build.py."""

from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

from tbreader.cli.arguments import COMMANDS
from tbreader.app.demo import demo_path

ROOT = Path(SPECPATH).parent
CODECS = ("_shared", "_shared_cython", "_jpeg8", "_jpegls", "_jpeg2k")
UNUSED_MODULES = """
    IPython jpeg_ls readline yaml dask distributed hypothesis llvmlite mypy numba OpenGL pandas psutil pytest
    setuptools skimage sympy tbreader.research.training tkinter torch PIL._avif PIL._webp PIL._imagingft PIL._imagingtk
    PySide6.QtDBus PySide6.QtNetwork PySide6.QtQml PySide6.QtQuick PySide6.QtTest
""".split()
UNUSED_FILES = """
    test_files charset_files sample_data libonnxruntime.so qt_help_
    Qt6Network Qt6Qml Qt6Quick Qt6VirtualKeyboard qgtk3 qtuiotouchplugin qvnc
""".split()

analysis = Analysis(
    [str(ROOT / "packaging" / "entry.py")],
    pathex=[str(ROOT)],
    datas=[
        (str(ROOT / "resources"), "tbreader/resources"),
        (str(demo_path()), "data_store/data"),
        *collect_data_files("highdicom"),
    ],
    hiddenimports=[
        "data_store",
        "matplotlib.backends.backend_agg",
        *(f"tbreader.cli.{command}" for command in COMMANDS),
        *(f"imagecodecs.{codec}" for codec in CODECS),
        *collect_submodules("pydicom.pixels"),
    ],
    excludes=UNUSED_MODULES,
    hooksconfig={"matplotlib": {"backends": "Agg"}},
)
binaries, datas = (
    [item for item in items if not any(word in item[0] for word in UNUSED_FILES)] for items in (analysis.binaries, analysis.datas)
)
program = EXE(
    PYZ(analysis.pure),
    analysis.scripts,
    exclude_binaries=True,
    name="tbreader",
    icon=str(ROOT / "resources" / "icon.png"),
    hide_console="hide-early",
)
COLLECT(program, binaries, datas, name="tbreader")
