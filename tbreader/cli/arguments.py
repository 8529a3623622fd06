"""The commands and their options."""

import argparse
from pathlib import Path

from tbreader import __version__

COMMANDS = ("view", "score", "report", "calibrate", "profile", "evaluate", "train")
ABOUT = "A reading assistant for tuberculosis on chest X-rays. It is not a certified medical device."


def _share(text: str) -> float:
    value = float(text.removesuffix("%").replace(",", "."))
    return value / 100 if value > 1 else value


def _positive_integer(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number above 0")
    return int(text)


def _years(text: str) -> float:
    if not 0 <= float(text) <= 130:
        raise argparse.ArgumentTypeError(f"'{text}' is not an age in years")
    return float(text)


def parser() -> argparse.ArgumentParser:
    main = argparse.ArgumentParser(
        "tbreader", description=ABOUT, epilog="`tbreader [PATH...]` and `tbreader --demo` open the window."
    )
    main.add_argument("--version", action="version", version=f"tbreader {__version__}")
    commands = main.add_subparsers(dest="command", required=True)

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary)

    view = command("view", "open the window")
    view.add_argument("paths", nargs="*", type=Path, metavar="PATH", help="films, folders or a DICOMDIR")
    view.add_argument("--demo", action="store_true", help="open the demo film and the teaching cases")
    view.add_argument(
        "--mode", choices=("triage", "review", "teach"), help="the workspace (default: the last one used)"
    )
    view.add_argument(
        "--screenshot",
        type=Path,
        metavar="OUT.png",
        help="save the window once the analysis is shown, then exit",
    )

    score = command("score", "score files and folders")
    score.add_argument("paths", nargs="+", type=Path, metavar="PATH")
    score.add_argument("--json", action="store_true", help="print one JSON object a line")
    score.add_argument("--csv", type=Path, metavar="OUT", help="write a table")
    score.add_argument(
        "--resume", action="store_true", help="skip the files that the --csv table already has"
    )
    score.add_argument("--jobs", type=_positive_integer, help="cores to use (default: all)")
    score.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    score.add_argument(
        "--cavities", choices=("default", "published"), default="default", help="the cavity method"
    )

    report = command("report", "write one film's report")
    report.add_argument("film", type=Path, metavar="FILM")
    report.add_argument("--pdf", type=Path, metavar="OUT", help="a one-page PDF")
    report.add_argument(
        "--dicom", type=Path, metavar="FOLDER", help="a secondary capture and a structured report"
    )
    report.add_argument("--name", default="", help="the patient's name, for the PDF")
    report.add_argument(
        "--hide-identity", action="store_true", help="leave the patient's identity out of the PDF"
    )

    calibrate = command("calibrate", "adapt to a site's own films and test results")
    calibrate.add_argument("labels", type=Path, metavar="LABELS.csv")
    calibrate.add_argument("--name", help="of the new profile (default: the table's name)")
    calibrate.add_argument(
        "--sensitivity", type=_share, default=0.95, help="wanted, as 0.9 or 90%% (default: 95%%)"
    )
    calibrate.add_argument(
        "--rule",
        default="lda",
        choices=("sum", "product", "maximum", "lda", "knn", "gentleboost", "forest"),
        help="to refit (default: lda)",
    )
    calibrate.add_argument("--activate", action="store_true", help="use the new profile from now on")

    profile = command("profile", "list the profiles, or choose the active one")
    profile.add_argument(
        "name", nargs="?", help="the profile to use from now on; 'default' is the shipped one"
    )

    evaluate = command("evaluate", "measure accuracy on labelled films")
    evaluate.add_argument("index", type=Path, metavar="INDEX.csv")
    evaluate.add_argument(
        "--plots", type=Path, metavar="FOLDER", help="write ROC and FROC plots and the worst errors here"
    )
    evaluate.add_argument(
        "--out-of-fold",
        action="store_true",
        help="add the training films to the cavity tables, each with the models that left it out",
    )
    evaluate.add_argument("--stress", action="store_true", help="also measure altered copies of the films")

    train = command("train", "rebuild every model (needs the 'train' extra)")
    train.add_argument("index", type=Path, metavar="INDEX.csv")
    train.add_argument(
        "--work",
        type=Path,
        default=Path("training-work"),
        help="checkpoints and finished stages (default: %(default)s)",
    )
    train.add_argument("--out", type=Path, help="where the finished set goes (default: resources/)")
    train.add_argument(
        "--effort", type=float, default=1.0, help="scales how long the networks train (default: 1)"
    )
    train.add_argument("--redo", metavar="STAGE", help="build this stage and all later ones again")

    for each in (score, report, evaluate, calibrate):
        each.add_argument("--profile", help="use this profile, not the active one")
    for each in (score, report):
        each.add_argument("--age", type=_years, help="the patient's age in years, where the file has none")
    for each in (calibrate, evaluate):
        each.add_argument(
            "--reference", choices=("tb", "abnormal"), default="tb", help="the label column (default: tb)"
        )
    return main


def parse(words: list[str]) -> argparse.Namespace:
    if not words or words[0] not in (*COMMANDS, "-h", "--help", "--version"):
        words = ["view", *words]
    return parser().parse_args(words)
