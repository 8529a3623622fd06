"""Builds dist/tbreader, a folder that runs with no Python and no network."""

import re
import shutil
import subprocess
import sys
from importlib.metadata import Distribution, PackageNotFoundError, distribution
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUNDLE = ROOT / "dist" / "tbreader"
LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
UNSTRIPPED = ("libpython*.so*", "python3*/lib-dynload/*.so", "kiwisolver/*.so")
SYSTEM_LICENCES = Path("/usr/share/common-licenses")


def dependencies(name: str, found: dict[str, Distribution]) -> dict[str, Distribution]:
    for requirement in distribution(name).requires or []:
        try:
            package = distribution(re.split(r"[^\w.-]", requirement)[0])
        except PackageNotFoundError:  # for another platform
            continue
        if "extra ==" not in requirement and package.name not in found:
            found[package.name] = package
            dependencies(package.name, found)
    return found


def write_licences(folder: Path) -> None:
    """Each package's own licence files, and an index of what each declares."""
    folder.mkdir()
    index = []
    for name, package in sorted(dependencies("tbreader", {}).items()):
        metadata = package.metadata
        declared = (
            metadata.get("License-Expression")
            or (metadata.get("License") or "see its folder").splitlines()[0]
        )
        index.append(f"{name} {package.version}: {declared[:100]}")
        for file in package.files or []:
            if LICENCE_FILE.search(str(file)) and file.suffix not in (".py", ".pyc"):
                (folder / name).mkdir(exist_ok=True)
                shutil.copy(str(file.locate()), folder / name / "_".join(file.parts[1:]))
    (folder / "INDEX.txt").write_text("\n".join(index) + "\n", "utf-8")
    python = (
        path
        for pattern in ("LICENSE*", "lib/python3*/LICENSE*")
        for path in Path(sys.base_prefix).glob(pattern)
    )
    for path in python:
        shutil.copy(path, folder / "Python.txt")
    for path in SYSTEM_LICENCES.glob("*GPL-[23]*"):  # Qt's wheels name the LGPL without its text
        shutil.copy(path, folder)


def write_system_licences(folder: Path) -> None:
    """Of the Debian packages whose libraries PyInstaller copied in."""
    libraries = [
        f"*/{path.name}" for path in (BUNDLE / "_internal").glob("lib*.so*") if not path.is_symlink()
    ]
    owners = subprocess.run(["dpkg", "-S", *libraries], capture_output=True, text=True).stdout
    for package in {line.split(":")[0] for line in owners.splitlines()}:
        if (path := Path("/usr/share/doc", package, "copyright")).is_file():
            shutil.copy(path, folder / f"{package}.txt")


def strip_debugging_symbols() -> None:
    """Not from the libraries that wheels have patched, which stripping can break."""
    files = (path for pattern in UNSTRIPPED for path in (BUNDLE / "_internal").glob(pattern))
    subprocess.run(["strip", "--strip-debug", *files], check=True)


def main() -> None:
    subprocess.run(
        [sys.executable, "-m", "PyInstaller", "--noconfirm", "packaging/tbreader.spec"], cwd=ROOT, check=True
    )
    if sys.platform == "linux":
        strip_debugging_symbols()
    write_licences(BUNDLE / "licences")
    if shutil.which("dpkg"):
        write_system_licences(BUNDLE / "licences")
    extras = ["README.md", "CHANGELOG.md", "LICENSE", "NOTICE", "resources/icon.png"]
    if sys.platform == "linux":
        extras += ["packaging/tbreader.desktop", "packaging/add-to-menu.sh"]
    for name in extras:
        shutil.copy(ROOT / name, BUNDLE)
    shutil.copytree(ROOT / "docs", BUNDLE / "docs")
    size = sum(path.lstat().st_size for path in BUNDLE.rglob("*") if path.is_file())
    print(f"{BUNDLE}: {size / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
