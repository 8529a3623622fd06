"""Builds dist/tbreader, a folder that runs with no Python and no network, and its archive."""

import os
import platform
import re
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import slim_opencv
from licences import write_licences

from tbreader import __version__

ROOT = Path(__file__).resolve().parent.parent
BUNDLE = ROOT / "dist" / "tbreader"
ARCHIVE_NAME = f"tbreader-{__version__}-{platform.system()}-{platform.machine()}".lower()
ARCHIVE = BUNDLE.with_name(ARCHIVE_NAME + (".zip" if sys.platform == "win32" else ".tar.xz"))
OPENCV_WHEELS = ROOT / "build" / "opencv-wheels"
OPENCV_SITE = ROOT / "build" / "opencv"

EXTRAS = ("README.md", "CHANGELOG.md", "LICENSE", "NOTICE", "resources/icon.png")
LINUX_EXTRAS = ("packaging/tbreader.desktop", "packaging/add-to-menu.sh")
# Not the libraries that wheels have patched, which stripping can break.
TO_STRIP = ("libpython*.so*", "python3*/lib-dynload/*.so", "cv2/*.so", "kiwisolver/*.so")
OPENED_BY_NAME = ("libpython", "libonnxruntime_providers")
LINKED_LIBRARY = re.compile(r"\(NEEDED\).*\[(.+)\]")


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


def _linked_names(binaries: list[Path]) -> set[str]:
    listing = subprocess.run(["readelf", "-dW", *binaries], check=True, stdout=subprocess.PIPE, text=True)
    return set(LINKED_LIBRARY.findall(listing.stdout))


def drop_unlinked_libraries() -> None:
    """Removes the libraries that came in only for plugins and codecs which the recipe leaves out."""
    binaries = [path for path in (BUNDLE / "_internal").rglob("*.so*") if ".so" in path.suffixes]
    libraries = [path for path in binaries if path.name.startswith("lib") and "plugins" not in path.parts]
    unreached = {path for path in libraries if not path.name.startswith(OPENED_BY_NAME)}
    reached = [path for path in binaries if path not in unreached]
    while reached:
        names = _linked_names(reached)
        reached = [path for path in unreached if path.name in names]
        unreached.difference_update(reached)
    for path in unreached:
        path.unlink()


def strip_symbols() -> None:
    """Removes what only a debugger reads."""
    files = [path for pattern in TO_STRIP for path in (BUNDLE / "_internal").glob(pattern)]
    subprocess.run(["strip", "--strip-unneeded", *files], check=True)


def add_extras() -> None:
    """The manual, the licences and, on Linux, the menu entry."""
    for name in EXTRAS + (LINUX_EXTRAS if sys.platform == "linux" else ()):
        shutil.copy(ROOT / name, BUNDLE)
    shutil.copytree(ROOT / "docs", BUNDLE / "docs")
    write_licences(BUNDLE)


def _without_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
    return member.replace(uid=0, gid=0, uname="", gname="")


def write_archive() -> None:
    """Packs the bundle in the form that its system opens with no extra tools."""
    if ARCHIVE.suffix == ".zip":
        shutil.make_archive(str(ARCHIVE.with_suffix("")), "zip", BUNDLE.parent, BUNDLE.name)
        return
    subprocess.run(["chmod", "-R", "u+w,go-w,a+rX", BUNDLE], check=True)  # one user unpacks, another runs
    uncompressed = ARCHIVE.with_suffix("")
    with tarfile.open(uncompressed, "w") as archive:
        archive.add(BUNDLE, BUNDLE.name, filter=_without_owner)
    subprocess.run(["xz", "--force", "--threads=0", uncompressed], check=True)


def megabytes(path: Path) -> float:
    """The size of a file, or of all in a folder, in millions of bytes."""
    return sum(part.lstat().st_size for part in (path, *path.rglob("*"))) / 1e6


def main() -> None:
    unpack_opencv()
    freeze()
    if sys.platform == "linux":
        drop_unlinked_libraries()
        strip_symbols()
    add_extras()
    write_archive()
    for path in (BUNDLE, ARCHIVE):
        print(f"{path}: {megabytes(path):.0f} MB")


if __name__ == "__main__":
    main()
