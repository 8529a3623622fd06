"""The content of the structured report: a Measurement Report (TID 1500 of PS3.16).

highdicom's MeasurementReport needs at least one measurement, and its ImageRegion and ImageLibrary load
22 MB of tables, so those three are put together here from its content items.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np
from babel import Locale
from highdicom import sr
from pydicom.sr.codedict import codes
from pydicom.sr.coding import Code

from tbreader import __version__
from tbreader.common.language import chosen_language
from tbreader.engine.findings.finding import Finding, Kind
from tbreader.films.dicom import MANUFACTURER
from tbreader.reports import lines, words
from tbreader.reports.dicom import concepts
from tbreader.reports.dicom.source import Source
from tbreader.reports.dicom.values import derived_uid, person_name
from tbreader.reports.findings import Marked, drawn_marks
from tbreader.reports.report import Report

CONTAINS = sr.RelationshipTypeValues.CONTAINS
MODIFIES = sr.RelationshipTypeValues.HAS_CONCEPT_MOD
SELECTED_FROM = sr.RelationshipTypeValues.SELECTED_FROM
PIXEL_CENTRE = 0.5  # DICOM counts from the first pixel's corner, and we from its centre


class Content:
    """Builds the tree for one report on one film."""

    def __init__(self, report: Report, source: Source, size: tuple[int, int], fit: Callable[[str], str]):
        """`size` is the film's width and height. `fit` makes a text fit the object's character set."""
        self._report, self._source, self._size, self._fit = report, source, size, fit

    def root(self) -> sr.ContainerContentItem:
        """The whole tree. The template lets a report add items of its own, and ours come last."""
        language = Code(chosen_language(), "RFC5646", Locale(chosen_language()).english_name or "")
        library_group = _container(codes.DCM.ImageLibraryGroup, [self._film(CONTAINS)])
        groups = [self._finding_group(marked) for marked in drawn_marks(self._report)]
        root = sr.ContainerContentItem(codes.DCM.ImagingMeasurementReport, False, template_id="1500")
        items = [
            *sr.LanguageOfContentItemAndDescendants(sr.CodedConcept.from_code(language)),
            *self._observers(),
            sr.CodeContentItem(codes.DCM.ProcedureReported, codes.SCT.ImagingProcedure, MODIFIES),
            _container(codes.DCM.ImageLibrary, [library_group]),
            _container(codes.DCM.ImagingMeasurements, groups),
            _container(concepts.QUALITATIVE_EVALUATIONS, self._texts(self._evaluations())),
            *self._screening(),
        ]
        root.ContentSequence = sr.ContentSequence(items)
        return root

    def _observers(self) -> Iterator[sr.ContentItem]:
        device = sr.DeviceObserverIdentifyingAttributes(derived_uid(__version__), MANUFACTURER)
        yield from sr.ObserverContext(codes.DCM.Device, device)
        for read in self._report.reads:
            person = sr.PersonObserverIdentifyingAttributes(person_name(self._fit(read.reader)))
            yield from sr.ObserverContext(codes.DCM.Person, person)

    def _screening(self) -> Iterator[sr.ContentItem]:
        """What another program may want to read without parsing sentences."""
        answer, assessment = self._report.answer, self._report.assessment
        yield from self._texts([(concepts.VERDICT, answer.verdict), (concepts.NEXT_STEP, answer.step)])
        if assessment is None:
            return
        names = (codes.DCM.AlgorithmName, codes.DCM.AlgorithmVersion, concepts.PROFILE)
        yield from self._texts(zip(names, (MANUFACTURER, assessment.model, assessment.profile), strict=True))
        if assessment.score is not None:
            yield _number(concepts.SCORE, assessment.score, codes.UCUM.NoUnits)
            yield _number(concepts.THRESHOLD, assessment.threshold, codes.UCUM.NoUnits)

    def _evaluations(self) -> Iterator[tuple[Code, str]]:
        report = self._report
        yield codes.DCM.Conclusion, report.answer.headline()
        yield codes.DCM.Recommendation, report.answer.sentence()
        for note in report.notes:
            yield codes.DCM.Comment, note.words()
        yield codes.DCM.Comment, words.correction_words(report.assessment)
        for read in report.reads:
            yield concepts.READ, lines.read_heading(read)
            for line in lines.read_lines(read, report):
                yield concepts.PARTS[line.part], line.text
        yield concepts.READ, lines.settlement_words(report.settlement)
        for text in lines.model_lines(report):
            yield concepts.MODEL_FINDING, text
        yield codes.DCM.Comment, words.limits(report.answer)
        yield codes.DCM.Comment, words.small_print()

    def _finding_group(self, marked: Marked) -> sr.ContainerContentItem:
        """TID 1410: one outline, with what it is and how large."""
        tracking_uid = derived_uid(self._source.instance_uid, marked.contour, marked.tag)
        kind = marked.finding.kind if marked.finding else Kind.CAVITY
        items = [
            *sr.TrackingIdentifier(tracking_uid, self._fit(lines.marked_words(marked, self._report))),
            sr.CodeContentItem(codes.DCM.Finding, concepts.KINDS[kind], CONTAINS),
            self._outline(marked),
            *_measures(marked.finding, bool(marked.readers)),
            *self._texts([(concepts.FOUND_BY, ", ".join(marked.readers) or MANUFACTURER)]),
        ]
        return _container(codes.DCM.MeasurementGroup, items, template_id="1410")

    def _outline(self, marked: Marked) -> sr.ScoordContentItem:
        closed = np.array([*marked.contour, marked.contour[0]])
        points = np.clip(closed + PIXEL_CENTRE, 0, self._size)
        outline = sr.ScoordContentItem(codes.DCM.ImageRegion, "POLYLINE", points, relationship_type=CONTAINS)
        outline.ContentSequence = sr.ContentSequence([self._film(SELECTED_FROM)])
        return outline

    def _film(self, relationship: sr.RelationshipTypeValues) -> sr.ImageContentItem:
        film = self._source
        return sr.ImageContentItem(
            codes.SCT.Source, film.class_uid, film.instance_uid, relationship_type=relationship
        )

    def _texts(self, texts: Iterable[tuple[Code, str]]) -> list[sr.ContentItem]:
        """DICOM allows no empty text."""
        fitted = ((name, self._fit(text).strip()) for name, text in texts)
        return [sr.TextContentItem(name, text, CONTAINS) for name, text in fitted if text]


def _measures(finding: Finding | None, is_a_readers: bool) -> Iterator[sr.ContentItem]:
    if finding is None:
        return
    yield sr.FindingSite(concepts.ZONES[finding.zone], concepts.SIDES[finding.side])
    yield _number(codes.SCT.Diameter, finding.size_mm, codes.UCUM.Millimeter)
    if finding.wall_mm is not None:
        yield _number(codes.DCM.WallThickness, finding.wall_mm, codes.UCUM.Millimeter)
    if not is_a_readers:
        yield _number(codes.DCM.CertaintyOfFinding, 100 * finding.likelihood, concepts.PERCENT)


def _number(name: Code, value: float, unit: Code) -> sr.NumContentItem:
    return sr.NumContentItem(name, round(value, 1), unit, relationship_type=CONTAINS)


def _container(
    name: Code, items: Sequence[sr.ContentItem], template_id: str | None = None
) -> sr.ContainerContentItem:
    container = sr.ContainerContentItem(name, False, template_id, CONTAINS)
    if items:
        container.ContentSequence = sr.ContentSequence(items)
    return container
