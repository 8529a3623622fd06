# ruff: noqa: F821
"""PyInstaller's recipe: what goes into the bundle, and what stays out. Run it through build.py."""

import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

from tbreader.app.demo import demo_path
from tbreader.common.language import LANGUAGES

ROOT = Path(SPECPATH).parent
CODECS = ("_shared", "_shared_cython", "_jpeg8", "_jpegls", "_jpeg2k", "_jpegxl", "_png", "_tiff")
TRAINING = "tbreader.research.training"
# Windows and macOS come with fonts for these scripts.
LINUX_FONTS = """
    dejavu/DejaVuSans.ttf dejavu/DejaVuSans-Bold.ttf droid/DroidSansFallbackFull.ttf
    noto/NotoSansArabic-Regular.ttf noto/NotoSansArabic-Bold.ttf
    noto/NotoSansDevanagari-Regular.ttf noto/NotoSansDevanagari-Bold.ttf
""".split()
UNUSED_MODULES = """
    dask distributed hypothesis IPython jinja2 jpeg_ls llvmlite mypy numba onnx pandas psutil pygments
    pydoc_data pytest readline rich setuptools skimage sympy timm tkinter torch tornado yaml
    PIL._avif PIL._imagingcms PIL._imagingft PIL._imagingtk PIL._webp
    PySide6.QtDBus PySide6.QtNetwork PySide6.QtOpenGL PySide6.QtQml PySide6.QtQuick PySide6.QtSvg PySide6.QtTest
""".split()
# A file is left out if its path holds one of these.
UNUSED_FILES = """
    test_files charset_files sample_data sklearn/datasets/ libonnxruntime.so module_attribute_map.json
    mpl-data/fonts/afm mpl-data/fonts/pdfcorefonts mpl-data/images ttf/DejaVuSerif ttf/DejaVuSansMono-
    opengl32sw Qt6Network Qt6Qml Qt6Quick Qt6VirtualKeyboard
    plugins/egldeviceintegrations plugins/generic plugins/iconengines plugins/imageformats
    plugins/wayland-graphics-integration plugins/xcbglintegrations
    qeglfs qgtk3 qlinuxfb qminimal qtvirtualkeyboard qvkkhrdisplay qvnc
""".split()
SOURCE_SUFFIXES = (".c", ".cpp", ".h", ".pxd", ".pxi", ".pyi", ".pyx", ".tp")
FROM_THE_SYSTEM = ("libcups.so",)  # a machine that can print has its own, and this would bring 9 MB more


def is_needed(name):
    """Whether a file, named as in the bundle, goes into it."""
    path = Path(name)
    if path.parent.name == "locale-data":  # babel's, such as pt_PT.dat
        return path.stem.split("_")[0] in (*LANGUAGES, "root")
    if path.suffix == ".qm":  # Qt's, such as qtbase_pt_BR.qm
        return path.stem.startswith(tuple(f"qtbase_{language}" for language in LANGUAGES))
    if path.suffix in SOURCE_SUFFIXES or path.name.startswith(FROM_THE_SYSTEM):
        return False
    return not any(part in path.as_posix() for part in UNUSED_FILES)


data = [
    (ROOT / "resources", "tbreader/resources"),
    (demo_path(), "data_store/data"),
    *collect_data_files("tbreader", includes=["**/*.mo"]),
    *collect_data_files("anyascii"),
    *collect_data_files("highdicom"),
]
if sys.platform == "linux":
    data.append((ROOT / "packaging" / "fonts", "fonts"))
    data.extend((Path("/usr/share/fonts/truetype", font), "fonts") for font in LINUX_FONTS)

analysis = Analysis(
    [str(ROOT / "packaging" / "entry.py")],
    pathex=[str(ROOT)],
    datas=[(str(source), folder) for source, folder in data],
    # These are all imported by name, where PyInstaller cannot see it.
    hiddenimports=[
        "anyascii._data",
        "data_store",
        "matplotlib.backends.backend_agg",
        *(f"imagecodecs.{codec}" for codec in CODECS),
        *collect_submodules("pydicom.pixels"),
        *collect_submodules("tbreader", filter=lambda module: not module.startswith(TRAINING)),
    ],
    excludes=[*UNUSED_MODULES, TRAINING],
    hooksconfig={"matplotlib": {"backends": "Agg"}},
    optimize=2,  # leaves out 7 MB of docstrings
)
program = EXE(
    PYZ(analysis.pure),
    analysis.scripts,
    exclude_binaries=True,
    name="tbreader",
    icon=str(ROOT / "resources" / "icon.png"),
    hide_console="hide-early",
)
files = [entry for entry in analysis.binaries + analysis.datas if is_needed(entry[0])]
COLLECT(program, files, name="tbreader")
