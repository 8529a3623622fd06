"""The quiz's sheet of results: a line for each trainee, and the cases that each got wrong."""

from collections.abc import Sequence
from pathlib import Path

from tbreader.app.teach.case_set import Call, call_words
from tbreader.app.teach.sitting import Attempt, Sitting
from tbreader.common.language import tr
from tbreader.common.spreadsheet import WORKBOOK_SUFFIX, csv_file, xlsx_file
from tbreader.common.storage import write_whole

Table = list[list[str | int]]  # its first row is the header


def results_table(sittings: Sequence[Sitting]) -> Table:
    """A line for each trainee."""
    header: list[str | int] = [
        tr("Trainee"),
        tr("Cases"),
        tr("Right calls"),
        tr("TB missed"),
        tr("Wrongly called TB"),
        tr("Lesions marked"),
        tr("Lesions missed"),
        tr("Stray marks"),
    ]
    return [header, *map(_result, sittings)]


def _result(sitting: Sitting) -> list[str | int]:
    wrong = [attempt for attempt in sitting.attempts if not attempt.called_right]
    comparisons = [attempt.comparison for attempt in sitting.attempts]
    return [
        sitting.trainee,
        len(sitting.attempts),
        len(sitting.attempts) - len(wrong),
        sum(attempt.case.answer is Call.TB for attempt in wrong),
        sum(attempt.call is Call.TB for attempt in wrong),
        sum(len(comparison.found) for comparison in comparisons),
        sum(len(comparison.missed) for comparison in comparisons),
        sum(len(comparison.stray) for comparison in comparisons),
    ]


def mistakes(sittings: Sequence[Sitting]) -> list[tuple[str, Attempt]]:
    """Each trainee's cases with a wrong call, a missed lesion or a stray mark, in the set's order."""
    return [
        (sitting.trainee, attempt)
        for sitting in sittings
        for attempt in sorted(sitting.attempts, key=lambda attempt: attempt.number)
        if not attempt.faultless
    ]


def mistakes_table(sittings: Sequence[Sitting]) -> Table:
    """A line for each of `mistakes`."""
    table: Table = [
        [tr("Trainee"), tr("Case"), tr("Answer"), tr("Their call"), tr("Lesions missed"), tr("Stray marks")]
    ]
    for trainee, attempt in mistakes(sittings):
        calls = [call_words(attempt.case.answer), call_words(attempt.call)]
        comparison = attempt.comparison
        table.append([trainee, attempt.number, *calls, len(comparison.missed), len(comparison.stray)])
    return table


def sheet_tables(sittings: Sequence[Sitting]) -> dict[str, Table]:
    """Both tables, by their headings."""
    return {tr("Results"): results_table(sittings), tr("Missed cases"): mistakes_table(sittings)}


def save_spreadsheet(path: Path, title: str, sittings: Sequence[Sitting]) -> None:
    """A workbook, or CSV, by the name's suffix. `title` is the case set's."""
    tables = sheet_tables(sittings)
    tables[tr("Results")] += [[], [tr("Case set"), title]]
    if path.suffix.lower() == WORKBOOK_SUFFIX:
        write_whole(path, xlsx_file(tables))
    else:
        results, missed = tables.values()
        write_whole(path, csv_file([*results, [], *missed]))
