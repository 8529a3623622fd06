"""The screening summary for any dates, and its forms as JSON, tables and a workbook. It names nobody."""

from collections import Counter
from dataclasses import asdict, dataclass
from enum import Enum, auto

from tbreader.common.language import mark, tr
from tbreader.common.messages import Message
from tbreader.common.spreadsheet import xlsx_file
from tbreader.register.cascade import (
    AGE_GROUPS,
    SEXES,
    UNKNOWN,
    Cascade,
    Journey,
    Period,
    cascade_of,
    journey_of,
)
from tbreader.register.drift import Exposure, drift_warnings, exposures_of
from tbreader.register.register import Register
from tbreader.reports.words import date_words, small_print

_SEX_WORDS = {"F": mark("Female"), "M": mark("Male"), UNKNOWN: mark("Sex other or not known")}
_AGES = (*AGE_GROUPS.values(), UNKNOWN)
_SEXES = (*SEXES, UNKNOWN)


class Grouping(Enum):
    AGE = auto()
    SEX = auto()
    AGE_AND_SEX = auto()


@dataclass(frozen=True)
class Summary:
    """The cascade of one period, and the warnings on X-ray units at its end."""

    period: Period
    journeys: Counter[Journey]
    warnings: list[Message]

    @property
    def total(self) -> Cascade:
        """For everyone."""
        return cascade_of(self.journeys)

    def groups(self, grouping: Grouping) -> dict[tuple[str | None, str | None], Cascade]:
        """By age group and sex, where None is any. Groups of unknowns are left out when they are empty."""
        ages = [None] if grouping is Grouping.SEX else _AGES
        sexes = [None] if grouping is Grouping.AGE else _SEXES
        groups = {(age, sex): cascade_of(self.journeys, age, sex) for sex in sexes for age in ages}
        return {key: cascade for key, cascade in groups.items() if cascade.screened or UNKNOWN not in key}


def summarise(register: Register, period: Period) -> Summary:
    """Reads the whole register once."""
    journeys: Counter[Journey] = Counter()
    exposures: list[Exposure] = []
    for films in register.lists.people() if register.exists() else []:
        if journey := journey_of(films, period):
            journeys[journey] += 1
        exposures += exposures_of(films)
    return Summary(period, journeys, drift_warnings(exposures, period))


def summary_json(summary: Summary) -> dict[str, object]:
    """The object that `tbreader register summary --json` prints."""

    def counts(cascade: Cascade) -> dict[str, object]:
        return {**asdict(cascade), "number_needed_to_screen": cascade.number_needed_to_screen}

    start, end = summary.period.start, summary.period.end
    return {
        **counts(summary.total),
        "from": start.isoformat() if start else None,
        "to": end.isoformat() if end else None,
        "by_age": {age: counts(cascade) for (age, _), cascade in summary.groups(Grouping.AGE).items()},
        "by_sex": {sex: counts(cascade) for (_, sex), cascade in summary.groups(Grouping.SEX).items()},
        "warnings": [warning.words() for warning in summary.warnings],
    }


def period_words(period: Period) -> str:
    """Which films the summary is of."""
    if period.start and period.end:
        return tr("From {start} to {end}").format(start=date_words(period.start), end=date_words(period.end))
    if period.start:
        return tr("From {start} on").format(start=date_words(period.start))
    return tr("Up to {end}").format(end=date_words(period.end)) if period.end else tr("The whole register")


def grouping_words(grouping: Grouping) -> str:
    """A title for the table of these groups."""
    titles = {
        Grouping.AGE: tr("By age"),
        Grouping.SEX: tr("By sex"),
        Grouping.AGE_AND_SEX: tr("By age and sex"),
    }
    return titles[grouping]


def stages(cascade: Cascade) -> list[tuple[str, int]]:
    """The five steps, each with its title."""
    return [
        (tr("Screened"), cascade.screened),
        (tr("Flagged"), cascade.flagged),
        (tr("Tested"), cascade.tested),
        (tr("Confirmed"), cascade.confirmed),
        (tr("Treated"), cascade.treated),
    ]


def key_figures(cascade: Cascade) -> list[tuple[str, object]]:
    """The yield, and where people were lost between the steps."""
    return [
        (tr("Number needed to screen"), _needed(cascade)),
        (tr("Flagged and not tested"), cascade.flagged_not_tested),
        (tr("Confirmed and not on treatment"), cascade.confirmed_not_treated),
        (tr("Confirmed though not flagged"), cascade.confirmed_not_flagged),
        (tr("Neither flagged nor cleared"), cascade.undecided),
    ]


def definitions() -> str:
    """How the counting is done."""
    return tr(
        "Each person with a film in these dates counts once. Flagged: sent for a TB test because of the "
        "film, symptoms or a risk. Tested: has a valid result, even if it came later. Confirmed: a positive "
        "or trace result. Number needed to screen: people screened for each one confirmed."
    )


def group_table(summary: Summary, grouping: Grouping) -> list[list[object]]:
    """A header, a row for each group, and the total."""
    named = [(_group_words(*key), cascade) for key, cascade in summary.groups(grouping).items()]
    header = [tr("People"), *(title for title, _ in stages(summary.total)), tr("Number needed to screen")]
    rows = [
        [name, *(people for _, people in stages(cascade)), _needed(cascade)]
        for name, cascade in [*named, (tr("Everyone"), summary.total)]
    ]
    return [list(header), *rows]


def summary_workbook(summary: Summary, clinic_name: str = "") -> bytes:
    """An .xlsx file: the totals, then a sheet for each grouping."""
    totals = [
        [tr("TB screening summary")],
        [clinic_name],
        [period_words(summary.period)],
        [],
        *stages(summary.total),
        *key_figures(summary.total),
        [],
        *([warning.words()] for warning in summary.warnings),
        [definitions()],
        [small_print()],
    ]
    groups = {grouping_words(grouping): group_table(summary, grouping) for grouping in Grouping}
    return xlsx_file({tr("Summary"): totals, **groups})


def _needed(cascade: Cascade) -> object:
    return cascade.number_needed_to_screen or "\N{EN DASH}"


def _group_words(age: str | None, sex: str | None) -> str:
    parts = [tr(_SEX_WORDS[sex])] if sex else []
    if age:
        parts.append(tr("Age not known") if age == UNKNOWN else tr("{ages} years").format(ages=age))
    return ", ".join(parts)
