"""Compiles OpenCV with only the modules that tbreader uses. The published wheel is ten times the size."""

import hashlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

PACKAGE = "opencv-python-headless"
UNUSED_PARTS = ("IPP", "LAPACK", "OPENCL", "FFMPEG", "ITT", "PROTOBUF", "ADE", "UNIFONT")
CMAKE_OPTIONS = (
    "-DBUILD_LIST=core,imgproc,geometry,python3",
    *(f"-DWITH_{part}=OFF" for part in UNUSED_PARTS),
    "-DCPU_DISPATCH=AVX2",  # used only where the processor has it
)
INSTALL_SCRIPT = "cmake/package/install_package.cmake"
# OpenCV cannot generate its typing stubs for so few modules, so the install step must not insist on them.
STUBS_MADE_OPTIONAL = {
    '"" GLOB "${_loader}/py.typed"': '"" OPTIONAL GLOB "${_loader}/py.typed"',
    "${_subpackage} RECURSE": "${_subpackage} OPTIONAL RECURSE",
}
NAME_IN_USE = re.compile(r"\bcv2\.(\w+)")


def cached_wheel(cache: Path) -> Path:
    """The slim wheel of the installed version. It is compiled unless `cache` has it."""
    recipe = hashlib.sha256(" ".join(CMAKE_OPTIONS).encode()).hexdigest()[:8]
    folder = cache / f"{version(PACKAGE)}-{recipe}"
    if not any(folder.glob("*.whl")):
        print("Compiling OpenCV, once. It takes about ten minutes on one core.", flush=True)
        with tempfile.TemporaryDirectory() as temporary:
            source = _download_source(Path(temporary))
            _make_stubs_optional(source)
            _compile(source, folder)
    return next(folder.glob("*.whl"))


def missing_names(site: Path, sources: list[Path]) -> list[str]:
    """The names that these source files take from cv2, and the copy unpacked in `site` lacks."""
    listing = subprocess.run(
        [sys.executable, "-c", "import cv2; print(*dir(cv2))"],
        cwd=site,
        check=True,
        stdout=subprocess.PIPE,
        text=True,
    )
    present = set(listing.stdout.split())
    return [
        f"cv2.{name} in {source}"
        for source in sources
        for name in sorted(set(NAME_IN_USE.findall(source.read_text("utf-8"))) - present)
    ]


def _pip(*words: str | Path) -> None:
    settings = {"ENABLE_HEADLESS": "1", "CMAKE_ARGS": " ".join(CMAKE_OPTIONS)}
    settings["CMAKE_BUILD_PARALLEL_LEVEL"] = str(os.cpu_count() or 1)
    subprocess.run([sys.executable, "-m", "pip", *words], env=os.environ | settings, check=True)


def _download_source(folder: Path) -> Path:
    _pip("download", "--no-deps", "--no-binary", PACKAGE, "--dest", folder, f"{PACKAGE}=={version(PACKAGE)}")
    shutil.unpack_archive(next(folder.glob("*.tar.gz")), folder, filter="data")
    return next(folder.glob("*/setup.py")).parent


def _make_stubs_optional(source: Path) -> None:
    script = source / INSTALL_SCRIPT
    text = script.read_text("utf-8")
    for required, optional in STUBS_MADE_OPTIONAL.items():
        if required not in text:
            raise SystemExit(f"OpenCV's {INSTALL_SCRIPT} has changed. Update {Path(__file__).name}.")
        text = text.replace(required, optional)
    script.write_text(text, "utf-8")


def _compile(source: Path, folder: Path) -> None:
    _pip("wheel", "--no-deps", "--wheel-dir", folder, source)
