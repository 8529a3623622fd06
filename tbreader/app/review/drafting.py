"""The report that is drafted from the findings. Whatever the reader has entered outranks the draft."""

from msgspec.structs import replace

from tbreader.app.review import findings
from tbreader.app.review.findings import Item
from tbreader.app.review.open_film import OpenFilm
from tbreader.common.codes import PictureCode, ReasonCode
from tbreader.common.errors import InputError
from tbreader.common.language import mark, tr
from tbreader.engine.findings.describing import timika
from tbreader.engine.findings.finding import Kind
from tbreader.register.reads import Action, Impression, Label, Quality, Read
from tbreader.reports.words import finding_words

IMPRESSION_OF_LABEL = {
    Label.NORMAL: Impression.NORMAL,
    Label.TB: Impression.ACTIVE_TB,
    Label.OTHER: Impression.OTHER,
}
RECOMMENDATIONS = {
    Impression.NORMAL: mark("No further imaging. Test for TB if there are symptoms, HIV or a TB contact."),
    Impression.ACTIVE_TB: mark("Send sputum for a rapid molecular TB test, and see a clinician."),
    Impression.HEALED_TB: mark(
        "One film cannot rule out active TB. Compare with earlier films, and send sputum for a TB test."
    ),
    Impression.OTHER: mark("See a clinician about these findings."),
}


def reported_items(film: OpenFilm, read: Read) -> list[Item]:
    """What the report lists. With a normal impression, the model's unreviewed shadows are left out."""
    items = [
        item for item in findings.items_of(read, film.model_findings) if item.action is not Action.REJECTED
    ]
    if read.label is Label.NORMAL:
        return [item for item in items if item.action or item.finding.kind is Kind.OBJECT]
    return items


def timika_of(film: OpenFilm, read: Read) -> float | None:
    """The Timika score after the reader's corrections. None where no lungs were found."""
    evidence = film.loaded.evidence
    if evidence is None:
        return None
    return timika([item.finding for item in reported_items(film, read)], evidence.anatomy)


def drafted(film: OpenFilm, read: Read) -> Read:
    """The read with every part that the reader has left empty filled in."""
    if read.signed:
        return read
    quality = read.quality or _quality(film)
    impression = _impression(film, read)
    return replace(
        read,
        quality=quality,
        impression=impression,
        findings_text=read.findings_text.strip() or "\n".join(_findings_lines(film, read)),
        recommendation=read.recommendation.strip() or _recommendation(impression, quality),
    )


def with_text_following(film: OpenFilm, before: Read, after: Read) -> Read:
    """Text that the reader has edited keeps up with a correction: the old line goes, the new one comes."""
    return replace(
        after,
        findings_text=_findings_following(film, before, after),
        recommendation=_recommendation_following(film, before, after),
    )


def _findings_following(film: OpenFilm, before: Read, after: Read) -> str:
    if not after.findings_text.strip():
        return after.findings_text
    old, new = (_findings_lines(film, read) for read in (before, after))
    lines = [line for line in after.findings_text.splitlines() if line in new or line not in old]
    lines += [line for line in new if line not in old and line not in lines]
    return "\n".join(lines)


def _recommendation_following(film: OpenFilm, before: Read, after: Read) -> str:
    old, new = (_recommendation(_impression(film, read), Quality.GOOD) for read in (before, after))
    return after.recommendation.replace(old, new).strip() if old and old != new else after.recommendation


def decided_by_signing(film: OpenFilm, read: Read) -> tuple[list[Item], list[Item]]:
    """The unreviewed findings that signing confirms, as the text lists them; and those that it rejects."""
    unreviewed = [item for item in findings.items_of(read, film.model_findings) if item.action is None]
    reported = reported_items(film, read)
    lines = drafted(film, read).findings_text.splitlines()
    listed = [item for item in unreviewed if item in reported and _line(film, item) in lines]
    return listed, [item for item in unreviewed if item not in reported]


def ready_to_sign(film: OpenFilm, read: Read) -> Read:
    """The read as the reader sees it on screen. Raises InputError if that is no finished report."""
    final = drafted(film, read)
    if final.impression is None:
        raise InputError(tr("Choose an impression before you sign."))
    check_impression(read, final.impression)
    confirmed, rejected = decided_by_signing(film, read)
    for item in confirmed:
        final = findings.accepted(final, item, item.finding)
    for item in rejected:
        final = findings.rejected(final, item)
    return replace(final, timika=timika_of(film, final))


def check_impression(read: Read, impression: Impression) -> None:
    """Raises InputError for a normal impression beside a lesion that the reader stands by."""
    if impression is Impression.NORMAL and read.has_disease:
        raise InputError(
            tr("You confirmed a finding on this film. Reject it first, or choose another impression.")
        )


def _picture_faults(film: OpenFilm) -> list[str]:
    assessment = film.report.assessment if film.report else None
    doubts = assessment.doubts if assessment else ()
    return [doubt.words() for doubt in doubts if not doubt.matches(PictureCode.LOOKS_LIKE_CHILD)]


def _quality(film: OpenFilm) -> Quality:
    if film.loaded.refusal:
        return Quality.INADEQUATE
    return Quality.LIMITED if _picture_faults(film) else Quality.GOOD


def _impression(film: OpenFilm, read: Read) -> Impression | None:
    """Normal is drafted only where the model, with no doubt of any kind, flagged and found nothing."""
    if read.label:
        return read.impression or IMPRESSION_OF_LABEL[read.label]
    kinds = {item.finding.kind for item in reported_items(film, read)} - {Kind.OBJECT}
    if kinds:
        return Impression.HEALED_TB if kinds == {Kind.SCAR} else Impression.ACTIVE_TB
    return Impression.NORMAL if _model_clears(film) else None


def _model_clears(film: OpenFilm) -> bool:
    """A reader's label lifts the model's doubts, so the draft must not hand them that label."""
    report = film.report
    assessment = report.assessment if report else None
    if report is None or assessment is None or assessment.score is None:
        return False
    may_be_child = (
        reason.matches(ReasonCode.CHILD, ReasonCode.AGE_UNREADABLE) for reason in report.answer.reasons
    )
    return not (assessment.flagged or assessment.doubts or film.doubts or any(may_be_child))


def _line(film: OpenFilm, item: Item) -> str:
    return f"{finding_words(item.finding, film.sizes_estimated)}."


def _findings_lines(film: OpenFilm, read: Read) -> list[str]:
    lines = [_line(film, item) for item in reported_items(film, read)]
    if _impression(film, read) is Impression.NORMAL:
        return [tr("The lungs are clear. No cavity or effusion."), *lines]
    return lines


def _recommendation(impression: Impression | None, quality: Quality) -> str:
    if quality is not Quality.INADEQUATE:
        return tr(RECOMMENDATIONS[impression]) if impression else ""
    retake = tr("Take the X-ray again.")
    if impression in (None, Impression.NORMAL):
        return retake
    return f"{retake} {_recommendation(impression, Quality.GOOD)}"
