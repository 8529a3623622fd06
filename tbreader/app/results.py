"""A result on screen, as a workspace hands it over to be printed, saved or sent."""

import hashlib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from tbreader.app.loading import Loaded, load, with_every_pixel
from tbreader.common.errors import InputError
from tbreader.common.language import tr
from tbreader.films.film import Film
from tbreader.films.reading import film_bytes

if TYPE_CHECKING:
    from pydicom import Dataset

    from tbreader.reports.report import Report


@dataclass(frozen=True)
class ShownResult:
    """The report, and what its forms need besides: the pictures, and the file for DICOM results."""

    report: "Report"
    loaded: Loaded
    path: Path | None  # None if the register has only the film's records

    @property
    def picture(self) -> Film | None:
        """The film at the best resolution that has been decoded."""
        return self.loaded.film or self.loaded.preview

    def completed(self) -> "ShownResult":
        """Slow. A stored answer is on screen before its picture is, and the forms must not go without."""
        if self.path is None:
            return self
        loaded = self.loaded if self.loaded.finished else load(self.path, lambda so_far: None)
        return replace(self, loaded=with_every_pixel(self.path, loaded))

    def dicom_results(self, organisation: str) -> "list[Dataset]":
        """Slow. Raises InputError unless the file still holds this film, as DICOM."""
        from tbreader.reports.dicom.results import dicom_results

        if self.path is None or self.picture is None:
            raise InputError(tr("DICOM results need the film's picture, which is not at hand."))
        content = film_bytes(self.path)
        if hashlib.sha256(content).hexdigest() != self.loaded.digest:
            raise InputError(tr("The film's file has changed since it was opened. Open it again."))
        return dicom_results(self.report, content, self.picture, self.loaded.evidence, organisation)
