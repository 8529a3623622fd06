"""`tbreader register results`."""

import json
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from tbreader.common.errors import InputError
from tbreader.exchange.lab_dates import DateOrder

if TYPE_CHECKING:
    from tbreader.exchange.lab_import import OrderNeeded, Plan

SOME_ROWS_UNREADABLE = 1  # the exit status


def add_arguments(parser: ArgumentParser) -> None:
    """Every command imports this module to parse its options, so `run` loads the rest."""
    parser.add_argument("sheet", type=Path, metavar="SHEET", help="the lab's CSV or Excel file")
    parser.add_argument(
        "--dates",
        type=DateOrder,
        choices=list(DateOrder),
        help="how to read 07/05/2024, where neither the other rows nor the films' dates tell",
    )
    parser.add_argument("--dry-run", action="store_true", help="show what would be added, and add nothing")
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(options: Namespace) -> int:
    """Adds the sheet's results to the register, and lists the rows that were left out."""
    from tbreader.common.codes import LabCode
    from tbreader.exchange.lab_import import OrderNeeded, carry_out, plan_import
    from tbreader.register.register import Register

    register = Register()
    try:
        plan = plan_import(register, options.sheet, options.dates)
    except OrderNeeded as question:
        plan = plan_import(register, options.sheet, _ask(question))
    added = len(plan.new) if options.dry_run else carry_out(register, plan)
    if options.json:
        print(json.dumps(_as_json(plan, added)))
    else:
        _print(plan, added, options.dry_run)
    unmatched_only = all(reason.matches(LabCode.NOBODY, LabCode.SEVERAL) for _, reason in plan.left_out)
    return 0 if unmatched_only else SOME_ROWS_UNREADABLE


def _ask(question: "OrderNeeded") -> DateOrder:
    if sys.stdin and sys.stdin.isatty():
        print(question, "Which comes first? Type d for the day, or m for the month:", file=sys.stderr)
        orders = {"d": DateOrder.DAY_FIRST, "m": DateOrder.MONTH_FIRST}
        if order := orders.get(sys.stdin.readline().strip().lower()[:1]):
            return order
    raise InputError(
        f"{question} Nothing was added. Run it again with --dates day-first or --dates month-first."
    ) from question


def _as_json(plan: "Plan", added: int) -> dict[str, object]:
    left_out = [
        {"place": row.place, "patient_id": row.patient_id, "result": row.result, "reason": reason.words()}
        for row, reason in plan.left_out
    ]
    counts = {"added": added, "known": len(plan.known), "blank": len(plan.blank)}
    return {**counts, "dates": plan.order, "left_out": left_out}


def _print(plan: "Plan", added: int, dry_run: bool) -> None:
    print(
        f"{'Would add' if dry_run else 'Added'}: {added}, of which positive: {plan.positives}. "
        f"Already in the register: {len(plan.known)}. "
        f"Without a result: {len(plan.blank)}. Left out: {len(plan.left_out)}."
    )
    if plan.order:
        print(f"Dates were read {plan.order}.")
    if note := plan.note_on_dates():
        print(note)
    for row, reason in plan.left_out:
        print(f"{row.place}: ID {row.patient_id!r}, {row.result!r}: {reason.words()}")
