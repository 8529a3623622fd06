"""The words that the window and every form of a report share."""

from datetime import date, datetime
from functools import lru_cache

from tbreader.common.ages import INFANT_YEARS
from tbreader.common.arrays import Side
from tbreader.common.codes import FilmCode
from tbreader.common.language import chosen_language, mark, tr, trn, with_translation_notice
from tbreader.engine.assessment import Assessment
from tbreader.engine.findings.finding import Finding, Kind, Zone
from tbreader.register.care import Care, LabResult, Referral, Result, Rifampicin, SampleSent
from tbreader.register.reads import Impression, Label, Measurement, Quality, Tool
from tbreader.register.verdicts import LIMITS, Answer, Verdict
from tbreader.reports.report import Report

SEPARATOR = " · "

_KINDS = {
    Kind.CAVITY: mark("Cavity"),
    Kind.EFFUSION: mark("Effusion"),
    Kind.NODULE: mark("Nodule"),
    Kind.SCAR: mark("Scar"),
    Kind.OBJECT: mark("Object"),
    Kind.OPACITY: mark("Opacity"),
}
_PLACES = {
    ("right", "upper"): mark("right upper zone"),
    ("right", "middle"): mark("right middle zone"),
    ("right", "lower"): mark("right lower zone"),
    ("left", "upper"): mark("left upper zone"),
    ("left", "middle"): mark("left middle zone"),
    ("left", "lower"): mark("left lower zone"),
}
_CLEAREST_SHADOW = {
    ("right", "upper"): mark("The clearest shadow is at the top of the right lung."),
    ("right", "middle"): mark("The clearest shadow is in the middle of the right lung."),
    ("right", "lower"): mark("The clearest shadow is at the bottom of the right lung."),
    ("left", "upper"): mark("The clearest shadow is at the top of the left lung."),
    ("left", "middle"): mark("The clearest shadow is in the middle of the left lung."),
    ("left", "lower"): mark("The clearest shadow is at the bottom of the left lung."),
}
_LABELS = {Label.NORMAL: mark("Normal"), Label.TB: mark("TB"), Label.OTHER: mark("Other")}
_IMPRESSIONS = {
    Impression.NORMAL: mark("Normal"),
    Impression.ACTIVE_TB: mark("Active TB"),
    Impression.HEALED_TB: mark("Healed TB"),
    Impression.OTHER: mark("Other abnormality"),
}
_QUALITIES = {
    Quality.GOOD: mark("Good"),
    Quality.LIMITED: mark("Limited"),
    Quality.INADEQUATE: mark("Inadequate"),
}
_RESULTS = {
    Result.POSITIVE: mark("TB test positive"),
    Result.TRACE: mark("TB test positive (trace)"),
    Result.NEGATIVE: mark("TB test negative"),
    Result.INVALID: mark("TB test invalid"),
}
_RIFAMPICIN = {
    Rifampicin.RESISTANT: mark("resistant to rifampicin"),
    Rifampicin.SUSCEPTIBLE: mark("susceptible to rifampicin"),
    Rifampicin.INDETERMINATE: mark("rifampicin resistance indeterminate"),
}
_SEXES = {"M": mark("male"), "F": mark("female"), "O": mark("other sex")}


def joined(*parts: str) -> str:
    """The parts that are not empty, on one line."""
    return SEPARATOR.join(part for part in parts if part)


def kind_words(kind: Kind) -> str:
    """Such as "Cavity"."""
    return tr(_KINDS[kind])


def place_words(side: Side, zone: Zone) -> str:
    """Such as "right upper zone"."""
    return tr(_PLACES[side, zone])


def length_words(millimetres: float, estimated: bool | None = False) -> str:
    """Such as "24 mm", or "about 24 mm" where the file gave no pixel spacing."""
    words = tr("about {length} mm") if estimated else tr("{length} mm")
    return words.format(length=max(1, round(millimetres)))


def finding_words(finding: Finding, estimated: bool | None = False) -> str:
    """Such as "Cavity, right upper zone, 24 mm, wall 4 mm"."""
    place = place_words(finding.side, finding.zone)
    parts = [kind_words(finding.kind), place, length_words(finding.size_mm, estimated)]
    if finding.wall_mm is not None:
        parts.append(tr("wall {thickness}").format(thickness=length_words(finding.wall_mm)))
    return ", ".join(parts)


def measurement_words(measurement: Measurement) -> str:
    """A ruler's length, or the cardiothoracic ratio."""
    if measurement.tool is Tool.CARDIOTHORACIC:
        return tr("Cardiothoracic ratio: {ratio}").format(ratio=f"{measurement.value:.2f}")
    length = length_words(measurement.value, measurement.estimated)
    return tr("Measured length: {length}").format(length=length)


def label_words(label: Label) -> str:
    """A reader's call: "Normal", "TB" or "Other"."""
    return tr(_LABELS[label])


def impression_words(impression: Impression) -> str:
    """Such as "Active TB"."""
    return tr(_IMPRESSIONS[impression])


def quality_words(quality: Quality) -> str:
    """A reader's word on the picture, such as "Limited"."""
    return tr(_QUALITIES[quality])


def care_words(record: Care) -> str:
    """A sample, result, treatment or referral, without its date."""
    if isinstance(record, SampleSent):
        return tr("Sample sent to the lab")
    if isinstance(record, LabResult):
        resistance = tr(_RIFAMPICIN[record.rifampicin]) if record.rifampicin else ""
        return joined(tr(_RESULTS[record.result]), record.test, resistance)
    if isinstance(record, Referral):
        return joined(tr("Referred"), record.to)
    return joined(tr("Treatment started"), record.note)


def date_words(day: date) -> str:
    """With the month as a word, which nobody can take for the day."""
    return _date_in(chosen_language(), day)


@lru_cache(maxsize=1000)  # a list asks for the same few days hundreds of times
def _date_in(language: str, day: date) -> str:
    from babel.dates import format_date  # slow to import

    return format_date(day, "d MMM y", locale=language)


def time_words(moment: datetime) -> str:
    """The date and time of day, on this computer's clock."""
    local = moment.astimezone()
    return f"{date_words(local.date())}, {local:%H:%M}"


def age_words(years: float | None) -> str:
    """Whole years, or months for an infant."""
    if years is None:
        return tr("age not known")
    if years < INFANT_YEARS:
        months = int(round(12 * years, 6))
        return trn("age {months} month", "age {months} months", months).format(months=months)
    return tr("age {years}").format(years=int(years))


def name_words(report: Report) -> str:
    """The heading that says whose report it is."""
    if report.identity_hidden:
        return tr("Identity hidden")
    return report.details.name or tr("Name not given")


def particulars(report: Report) -> str:
    """The ID, age, sex and date, on one line."""
    if report.identity_hidden:
        return ""
    who = report.details
    return joined(
        tr("ID {patient_id}").format(patient_id=who.patient_id) if who.patient_id else "",
        age_words(who.age),
        tr(_SEXES[who.sex]) if who.sex in _SEXES else "",
        tr("taken {date}").format(date=date_words(report.taken)) if report.taken else tr("date not known"),
    )


def score_words(assessment: Assessment | None) -> str:
    """The score and its threshold; empty for a film that has no score."""
    if assessment is None or assessment.score is None:
        return ""
    words = tr("TB score {score} out of 100. Films are flagged from {threshold}.")
    return words.format(score=assessment.score, threshold=assessment.threshold)


def timika_words(score: float) -> str:
    """The percentage of lung that is affected, plus 40 with a cavity."""
    return tr("Estimated Timika score: {score} of 140.").format(score=round(score))


def where_words(assessment: Assessment | None) -> str:
    """Where to look on a flagged film, in lay words; empty for any other film."""
    if assessment is None or not assessment.flagged:
        return ""
    for finding in assessment.findings:
        if finding.kind is not Kind.OBJECT:
            return tr(_CLEAREST_SHADOW[finding.side, finding.zone])
    return tr("No single place stands out.")


def correction_words(assessment: Assessment | None) -> str:
    """What was done to put the picture right; empty if nothing was."""
    corrections = assessment.corrections if assessment else ()
    sentences = [fix.words() for fix in corrections if fix.matches(FilmCode.MIRRORED)]
    listed = ", ".join(fix.words() for fix in corrections if not fix.matches(FilmCode.MIRRORED))
    if listed:
        sentences.append(tr("The picture was put right: {corrections}.").format(corrections=listed))
    return " ".join(sentences)


def limits(answer: Answer) -> str:
    """What a film that shows nothing leaves open; empty for any other."""
    return tr(LIMITS) if answer.verdict in (Verdict.NO_SIGNS, Verdict.CLINICIAN) else ""


def disclaimer() -> str:
    """What the window always shows."""
    return tr("tbreader is not a certified medical device.")


def small_print() -> str:
    """It ends everything that leaves the program."""
    return with_translation_notice(disclaimer())


def origin_words(assessment: Assessment | None) -> str:
    """The model and profile that gave the score."""
    if assessment is None:
        return ""
    return tr("Model {model}, profile {profile}.").format(model=assessment.model, profile=assessment.profile)
