"""A result on screen, as a workspace hands it over to be printed, saved or sent."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from tbreader.app.loading import Loaded

if TYPE_CHECKING:
    from tbreader.reports.report import Report


@dataclass(frozen=True)
class ShownResult:
    """The report, and what its forms need besides: the pictures, and the file for DICOM results."""

    report: "Report"
    loaded: Loaded
    path: Path
