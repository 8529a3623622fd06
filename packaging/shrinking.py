"""Takes out of a Linux bundle's libraries what tbreader never reads."""

import re
import shutil
import subprocess
import tempfile
from pathlib import Path

OPENED_BY_NAME = ("libpython", "libonnxruntime_providers")
LINKED_LIBRARY = re.compile(r"\(NEEDED\).*\[(.+)\]")
# Qt asks ICU to sort, to change case and for time zones. It has its own tables for the rest, and Python
# decodes all text.
UNUSED_ICU_DATA = re.compile(
    r"(brkitr|curr|lang|rbnf|region|translit|unit|zone)/.*"
    r"|.*\.cnv"  # character sets
    r"|[a-z]{2,3}(_[A-Z0-9]\w*)?\.res"  # each locale's dates and numbers, as in pt_BR.res
)


def shrink(libraries: Path) -> None:
    """`libraries` is the bundle's _internal folder."""
    _drop_unlinked(libraries)
    for binary in _binaries(libraries):
        if not binary.is_symlink():
            _strip(binary)
    _trim_icu_data(next(libraries.glob("PySide6/Qt/lib/libicudata.so.*")))


def _run(*words: str | Path, folder: str | None = None) -> str:
    return subprocess.check_output(words, cwd=folder, text=True)


def _binaries(libraries: Path) -> list[Path]:
    return [path for path in libraries.rglob("*.so*") if ".so" in path.suffixes]


def _drop_unlinked(libraries: Path) -> None:
    """Removes the libraries that came in only for plugins and codecs which the recipe leaves out."""
    binaries = _binaries(libraries)
    shared = [path for path in binaries if path.name.startswith("lib") and "plugins" not in path.parts]
    unreached = {path for path in shared if not path.name.startswith(OPENED_BY_NAME)}
    reached = [path for path in binaries if path not in unreached]
    while reached:
        names = set(LINKED_LIBRARY.findall(_run("readelf", "--dynamic", "--wide", *reached)))
        reached = [path for path in unreached if path.name in names]
        unreached.difference_update(reached)
    for path in unreached:
        path.unlink()


def _strip(binary: Path) -> None:
    """Removes what only a debugger reads.

    Stripping breaks some of the libraries that wheels have patched. Those are left as they are.
    """
    stripped = binary.with_name("stripped")
    complaints = subprocess.run(["strip", "--strip-unneeded", "-o", stripped, binary], capture_output=True)
    loading = subprocess.run(["ldd", stripped], capture_output=True)
    if complaints.stderr or loading.returncode:
        stripped.unlink(missing_ok=True)
    else:
        stripped.replace(binary)


def _trim_icu_data(library: Path) -> None:
    """Rebuilds Qt's ICU data library with ICU's own tools. All of its content is one data package."""
    symbol = "icudt" + library.suffix.removeprefix(".")  # icudt73 in libicudata.so.73
    package = f"{symbol}l.dat"  # little-endian
    icupkg, genccode = (shutil.which(tool) or f"/usr/sbin/{tool}" for tool in ("icupkg", "genccode"))
    with tempfile.TemporaryDirectory() as folder:
        _run("objcopy", "--output-target=binary", "--only-section=.rodata", library, package, folder=folder)
        items = _run(icupkg, "--list", package, folder=folder).split()
        Path(folder, "unused.txt").write_text("\n".join(filter(UNUSED_ICU_DATA.fullmatch, items)))
        _run(icupkg, "--remove", "unused.txt", package, folder=folder)
        _run(genccode, "--assembly", "gcc", "--entrypoint", symbol, package, folder=folder)
        assembly = next(Path(folder).glob("*.S"))
        _run("gcc", "-shared", "-nostdlib", f"-Wl,-soname,{library.name}", "-o", library, assembly)
