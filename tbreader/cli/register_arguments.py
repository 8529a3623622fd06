"""The options of `tbreader register`. Nothing heavy is imported here."""

from argparse import ArgumentParser, _SubParsersAction
from pathlib import Path

from tbreader.cli import results, summary

ABOUT = "keep the register of people, their films, reads and test results"


def add_register_command(commands: "_SubParsersAction[ArgumentParser]") -> None:
    """Adds `register`, whose own commands are named by `options.action`."""
    register = commands.add_parser("register", help=ABOUT, description=ABOUT)
    actions = register.add_subparsers(dest="action", required=True)

    def action(name: str, purpose: str) -> ArgumentParser:
        return actions.add_parser(name, help=purpose, description=purpose)

    add = action("add", "copy films into the register, and score them")
    add.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="films, folders or a DICOMDIR")
    add.add_argument("--profile", help="use this profile, not the active one")
    listing = action("list", "list the films, each with its person's next step")
    listing.add_argument("--search", metavar="TEXT", help="only people with this in their name, ID or phone")
    for command in (add, listing):
        command.add_argument("--json", action="store_true", help="print one JSON object a film")

    export = action("export", "write the films and records as one file, to carry to another laptop")
    importing = action("import", "take in a pack; doing so twice adds nothing")
    for command in (export, importing):
        command.add_argument("pack", type=Path, metavar="PACK")
        command.add_argument(
            "--passphrase-file", type=Path, metavar="FILE", help="its first line encrypts or opens the pack"
        )

    restore = action("restore", "replace a damaged register with a daily backup")
    restore.add_argument(
        "day",
        nargs="?",
        metavar="DAY",
        help="the backup's day, or 'none' to do without (default: the latest)",
    )
    results.add_arguments(action("results", "add test results from the lab's sheet"))
    summary.add_arguments(action("summary", "count the people screened, flagged, tested and treated"))
