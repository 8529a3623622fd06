"""The commands and their options. Nothing heavy is imported here, so that `--help` is instant."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from tbreader import __version__
from tbreader.cli.register_arguments import add_register_command
from tbreader.common.language import LANGUAGES

ABOUT = "A reading assistant for tuberculosis on chest X-rays. It is not a certified medical device."
RULES = ("sum", "product", "maximum", "lda", "knn", "gentleboost", "forest")


def _share(text: str) -> float:
    value = float(text.removesuffix("%").replace(",", "."))
    return value / 100 if value > 1 else value


def _positive_integer(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"'{text}' is not a whole number above 0")
    return int(text)


def _add_profile(command: ArgumentParser) -> None:
    command.add_argument("--profile", help="use this profile, not the active one")


def _add_age(command: ArgumentParser) -> None:
    command.add_argument("--age", help="the patient's age, such as 34, 2,5 or '18 months', or a birth date")


def _add_reference(command: ArgumentParser) -> None:
    command.add_argument(
        "--reference", choices=("tb", "abnormal"), default="tb", help="the label column (default: tb)"
    )


def _view(command: ArgumentParser) -> None:
    add = command.add_argument
    add("paths", nargs="*", type=Path, metavar="PATH", help="films, folders or a DICOMDIR")
    add("--demo", action="store_true", help="open the demo film")
    add("--mode", choices=("triage", "review", "teach"), help="the workspace (default: the last one used)")
    add("--screenshot", type=Path, metavar="OUT.png", help="save the window once it shows a result, and exit")


def _score(command: ArgumentParser) -> None:
    add = command.add_argument
    add("paths", nargs="+", type=Path, metavar="PATH")
    add("--json", action="store_true", help="print one JSON object a line")
    add("--csv", type=Path, metavar="OUT", help="write a table")
    add("--resume", action="store_true", help="skip the files that the --csv table has, unless they changed")
    add("--jobs", type=_positive_integer, help="cores to use (default: all)")
    add("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    add("--cavities", choices=("default", "published"), default="default", help="the cavity method")
    _add_age(command)
    _add_profile(command)


def _report(command: ArgumentParser) -> None:
    add = command.add_argument
    add("film", type=Path, metavar="FILM")
    add("--pdf", type=Path, metavar="OUT", help="the report as a PDF")
    add("--dicom", type=Path, metavar="FOLDER", help="a secondary capture and a structured report")
    add("--slip", type=Path, metavar="OUT", help="the patient's slip for the lab, as a PDF")
    add("--name", default="", help="the patient's name")
    add("--hide-identity", action="store_true", help="leave the patient's identity out of the PDF")
    add("--language", choices=LANGUAGES, help="of the report (default: the window's)")
    _add_age(command)
    _add_profile(command)


def _calibrate(command: ArgumentParser) -> None:
    add = command.add_argument
    add("labels", nargs="?", type=Path, metavar="LABELS", help="a CSV or Excel table (default: the register)")
    add("--name", help="of the new profile (default: the table's name)")
    add("--sensitivity", type=_share, default=0.95, help="wanted, as 0.9 or 90%% (default: 95%%)")
    add("--rule", default="lda", choices=RULES, help="to refit (default: lda)")
    add("--activate", action="store_true", help="use the new profile from now on")
    _add_profile(command)
    _add_reference(command)


def _profile(command: ArgumentParser) -> None:
    add = command.add_argument
    add("name", nargs="?", help="the profile to use from now on; 'default' is the shipped one")
    add("--renew", action="store_true", help="fit this profile again from its films, for today's models")
    add("--labels", type=Path, metavar="TABLE", help="with --renew: the table that it was made from")


def _evaluate(command: ArgumentParser) -> None:
    add = command.add_argument
    add("index", type=Path, metavar="INDEX.csv")
    add("--plots", type=Path, metavar="FOLDER", help="write ROC and FROC plots and the worst errors here")
    add(
        "--out-of-fold",
        action="store_true",
        help="add the cavity figures that training measured out of fold",
    )
    add("--stress", action="store_true", help="also measure altered copies of the films")
    _add_profile(command)
    _add_reference(command)


def _train(command: ArgumentParser) -> None:
    add = command.add_argument
    add("index", type=Path, metavar="INDEX.csv")
    add("--work", type=Path, default=Path("training-work"), help="finished stages (default: %(default)s)")
    add("--out", type=Path, help="where the finished set goes (default: resources/)")
    add("--effort", type=float, default=1.0, help="scales how long the networks train (default: 1)")
    add("--redo", metavar="STAGE", help="build this stage again, and what then rests on it")


_COMMANDS = {
    "view": ("open the window", _view),
    "score": ("score files and folders, and store nothing", _score),
    "report": ("write one film's report, with what the register holds on it", _report),
    "calibrate": ("adapt to a site's own films and test results", _calibrate),
    "profile": ("list the profiles, or choose the active one", _profile),
    "evaluate": ("measure accuracy on labelled films", _evaluate),
    "train": ("rebuild every model (needs the 'train' extra)", _train),
}
COMMANDS = (*_COMMANDS, "register")


def parser() -> ArgumentParser:
    """The parser of every command."""
    main = ArgumentParser(
        "tbreader", description=ABOUT, epilog="`tbreader [PATH...]` and `tbreader --demo` open the window."
    )
    main.add_argument("--version", action="version", version=f"tbreader {__version__}")
    commands = main.add_subparsers(dest="command", required=True)
    for name, (summary, add_arguments) in _COMMANDS.items():
        add_arguments(commands.add_parser(name, help=summary, description=summary))
    add_register_command(commands)
    return main


def parse(words: list[str]) -> Namespace:
    """Words that name no command are for `view`."""
    if not words or words[0] not in (*COMMANDS, "-h", "--help", "--version"):
        words = ["view", *words]
    return parser().parse_args(words)
