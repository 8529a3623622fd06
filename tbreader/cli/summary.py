"""`tbreader register summary`."""

import json
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from datetime import date
from functools import partial
from pathlib import Path


def _date(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError as error:
        raise ArgumentTypeError(f"'{text}' is not a date. Write it year first, as in 2024-05-31") from error


def _file_ending(suffix: str, text: str) -> Path:
    """The ending keeps a slip of the hand from replacing a film or a lab's CSV file."""
    if Path(text).suffix.lower() != suffix:
        raise ArgumentTypeError(f"the name must end in {suffix}")
    return Path(text)


def add_arguments(parser: ArgumentParser) -> None:
    """Every command imports this module to parse its options, so `run` loads the rest."""
    parser.add_argument(
        "--from", dest="start", type=_date, metavar="YYYY-MM-DD", help="the first day of films"
    )
    parser.add_argument("--to", dest="end", type=_date, metavar="YYYY-MM-DD", help="the last day, included")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument(
        "--pdf", type=partial(_file_ending, ".pdf"), metavar="OUT", help="save it as a PDF, with its chart"
    )
    parser.add_argument(
        "--xlsx", type=partial(_file_ending, ".xlsx"), metavar="OUT", help="save it for Excel"
    )


def run(options: Namespace) -> int:
    """Prints the cascade, and saves it where asked."""
    from tbreader.cli.columns import print_table
    from tbreader.common.storage import write_whole
    from tbreader.register.cascade import Period
    from tbreader.register.register import Register
    from tbreader.reports import summary as forms

    summary = forms.summarise(Register(), Period(options.start, options.end))
    if options.pdf or options.xlsx:
        from tbreader.app.preferences import load_preferences

        clinic_name = load_preferences()[0].clinic_name
        if options.xlsx:
            write_whole(options.xlsx, forms.summary_workbook(summary, clinic_name))
        if options.pdf:
            from tbreader.reports.summary_pdf import summary_pages

            summary_pages(summary, clinic_name).save(options.pdf)
    if options.json:
        print(json.dumps(forms.summary_json(summary)))
        return 0
    print(forms.period_words(summary.period))
    print_table([*forms.stages(summary.total), *forms.key_figures(summary.total)])
    for grouping in (forms.Grouping.SEX, forms.Grouping.AGE):
        print()
        print_table(forms.group_table(summary, grouping))
    for warning in summary.warnings:
        print(f"\nWarning: {warning.words()}")
    return 0
