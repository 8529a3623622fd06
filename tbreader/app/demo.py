"""The demo film: the one real film that comes with tbreader."""

from importlib.resources import files
from pathlib import Path

from tbreader.common.language import mark

DESCRIPTION = mark(
    "Demo film RG1, a public DICOM test image from pydicom-data. It is a real chest film and abnormal, "
    "but not TB."
)


def demo_path() -> Path:
    """Where it is installed."""
    return Path(str(files("data_store") / "data" / "RG1_UNCR.dcm"))
