"""Builds dist/tbreader, a folder that runs with no Python and no network, and its archive."""

import os
import platform
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import slim_opencv
from licences import write_licences
from PIL import Image
from shrinking import shrink

from tbreader import __version__

ROOT = Path(__file__).resolve().parent.parent
BUNDLE = ROOT / "dist" / "tbreader"
ARCHIVE_NAME = f"tbreader-{__version__}-{platform.system()}-{platform.machine()}".lower()
ARCHIVE = BUNDLE.with_name(ARCHIVE_NAME + (".zip" if sys.platform == "win32" else ".tar.xz"))
OPENCV_WHEELS = ROOT / "build" / "opencv-wheels"
OPENCV_SITE = ROOT / "build" / "opencv"

XZ_FILTERS = ("--x86", "--lzma2=preset=9")  # most of the bundle is machine code
EXTRAS = ("README.md", "CHANGELOG.md", "LICENSE", "NOTICE", "resources/icon.png")
LINUX_EXTRAS = ("packaging/tbreader.desktop", "packaging/add-to-menu.sh")


def unpack_opencv() -> None:
    """Puts the slim OpenCV in OPENCV_SITE, and stops if it lacks a function that the bundle calls."""
    shutil.rmtree(OPENCV_SITE, ignore_errors=True)
    shutil.unpack_archive(slim_opencv.cached_wheel(OPENCV_WHEELS), OPENCV_SITE, "zip")
    training = ROOT / "tbreader" / "research" / "training"
    sources = [path for path in (ROOT / "tbreader").rglob("*.py") if not path.is_relative_to(training)]
    if missing := slim_opencv.missing_names(OPENCV_SITE, sources):
        raise SystemExit("The bundle's OpenCV lacks:\n" + "\n".join(missing))


def freeze() -> None:
    """Runs PyInstaller, which finds the slim OpenCV before the installed one."""
    command = [
        sys.executable,
        "-m",
        "PyInstaller",
        "--noconfirm",
        "--log-level=WARN",
        "packaging/tbreader.spec",
    ]
    subprocess.run(command, cwd=ROOT, env=os.environ | {"PYTHONPATH": str(OPENCV_SITE)}, check=True)


def add_extras() -> None:
    """The manual, the licences and, on Linux, the menu entry."""
    for name in EXTRAS + (LINUX_EXTRAS if sys.platform == "linux" else ()):
        shutil.copy(ROOT / name, BUNDLE)
    shutil.copytree(ROOT / "docs", BUNDLE / "docs")
    for picture in (BUNDLE / "docs" / "images").glob("*.png"):  # 256 colours take a third of the download
        Image.open(picture).convert("RGB").quantize(dither=Image.Dither.NONE).save(picture, optimize=True)
    write_licences(BUNDLE)


def _without_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)


def write_archive() -> None:
    """Packs the bundle in the form that its system opens with no extra tools."""
    if ARCHIVE.suffix == ".zip":
        shutil.make_archive(str(ARCHIVE.with_suffix("")), "zip", BUNDLE.parent, BUNDLE.name)
        return
    subprocess.run(["chmod", "-R", "u+w,go-w,a+rX", BUNDLE], check=True)  # one user unpacks, another runs
    uncompressed = ARCHIVE.with_suffix("")
    with tarfile.open(uncompressed, "w") as archive:
        archive.add(BUNDLE, BUNDLE.name, filter=_without_owner)
    subprocess.run(["xz", "--force", "--threads=0", *XZ_FILTERS, uncompressed], check=True)


def megabytes(path: Path) -> float:
    """The size of a file, or of all in a folder, in millions of bytes."""
    return sum(part.lstat().st_size for part in (path, *path.rglob("*"))) / 1e6


def main() -> None:
    unpack_opencv()
    freeze()
    if sys.platform == "linux":
        shrink(BUNDLE / "_internal")
    add_extras()
    write_archive()
    for path in (BUNDLE, ARCHIVE):
        print(f"{path}: {megabytes(path):.0f} MB")


if __name__ == "__main__":
    main()
