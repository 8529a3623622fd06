"""Gathers the licences of everything that the bundle carries."""

import re
import shutil
import subprocess
import sys
from importlib.metadata import Distribution, PackageNotFoundError, distribution
from pathlib import Path

LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
COMMON_LICENCES = Path("/usr/share/common-licenses")
LONGEST_DECLARATION = 100  # letters; some packages declare their licence's whole text


def write_licences(bundle: Path) -> None:
    """Fills the bundle's licences/ folder."""
    folder = bundle / "licences"
    folder.mkdir()
    _write_package_licences(folder)
    for pattern in ("LICENSE*", "lib/python3*/LICENSE*"):
        for path in Path(sys.base_prefix).glob(pattern):
            shutil.copy(path, folder / "Python.txt")
    # Qt's wheels and Debian's packages name these without their texts.
    for pattern in ("*GPL-[23]*", "Apache-2.0"):
        for path in COMMON_LICENCES.glob(pattern):
            shutil.copy(path, folder)
    if shutil.which("dpkg"):
        _write_system_licences(bundle, folder)


def _dependencies(name: str, found: dict[str, Distribution]) -> dict[str, Distribution]:
    for requirement in distribution(name).requires or []:
        try:
            package = distribution(re.split(r"[^\w.-]", requirement)[0])
        except PackageNotFoundError:  # for another platform
            continue
        if "extra ==" not in requirement and package.name not in found:
            found[package.name] = package
            _dependencies(package.name, found)
    return found


def _write_package_licences(folder: Path) -> None:
    """Each Python package's own licence files, and an index of what each declares."""
    index = []
    for name, package in sorted(_dependencies("tbreader", {}).items()):
        metadata = package.metadata
        declared = metadata.get("License-Expression") or metadata.get("License") or "see its folder"
        index.append(f"{name} {package.version}: {declared.splitlines()[0][:LONGEST_DECLARATION]}")
        for file in package.files or []:
            if LICENCE_FILE.search(str(file)) and file.suffix not in (".py", ".pyc"):
                (folder / name).mkdir(exist_ok=True)
                shutil.copy(str(file.locate()), folder / name / "_".join(file.parts[1:]))
    (folder / "INDEX.txt").write_text("\n".join(index) + "\n", "utf-8")


def _write_system_licences(bundle: Path, folder: Path) -> None:
    """Of the Debian packages whose libraries and fonts were copied in."""
    copied = [*bundle.glob("_internal/lib*.so*"), *bundle.glob("_internal/fonts/*.ttf")]
    patterns = [f"*/{path.name}" for path in copied if not path.is_symlink()]
    owners = subprocess.run(["dpkg", "-S", *patterns], capture_output=True, text=True).stdout
    for package in {line.split(":")[0] for line in owners.splitlines()}:
        notice = Path("/usr/share/doc", package, "copyright")
        if notice.is_file():
            shutil.copy(notice, folder / f"{package}.txt")
