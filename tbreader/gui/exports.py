"""Prints, saves and sends the result that a workspace shows."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING

from tbreader.app.results import ShownResult
from tbreader.common.language import tr
from tbreader.exchange.dicom_nodes import Node
from tbreader.gui.dialogs import ask_clinic_name, file_to_save, folder_to_open
from tbreader.gui.workspace import Workspace

if TYPE_CHECKING:
    from tbreader.reports.pages import Pages


def _of_shown_result(export: Callable[[Workspace, ShownResult], None]) -> Callable[[Workspace], None]:
    """Waits for what is being typed, then gives `export` the result on screen or says that there is none."""

    @wraps(export)
    def start(workspace: Workspace) -> None:
        def proceed() -> None:
            if shown := workspace.shown_result():
                export(workspace, shown)
            else:
                workspace.state.warnings.show(tr("There is no result on screen to print or save."))

        workspace.when_stored(proceed)

    return start


def _start(workspace: Workspace, work: Callable[[], object], done: str) -> None:
    state = workspace.state
    state.tasks.start(lambda job: work(), lambda _: state.told.emit(done), state.warnings.show)


def _may_identify(workspace: Workspace) -> bool:
    hidden = workspace.state.preferences.hide_identity
    if hidden:
        workspace.state.warnings.show(tr("This must identify the patient. Turn off Hide identity first."))
    return not hidden


def _print(workspace: Workspace, pages: Callable[[], "Pages"], done: str) -> None:
    """Straight to the default printer, if there is one."""
    from PySide6.QtPrintSupport import QPrintDialog, QPrinter, QPrinterInfo

    printer = QPrinter(QPrinter.PrinterMode.HighResolution)
    if QPrinterInfo.defaultPrinterName() or QPrintDialog(printer, workspace).exec():
        _start(workspace, lambda: pages().paint(printer), done)


def _report_pages(shown: ShownResult, hide_identity: bool) -> "Pages":
    from tbreader.reports.pdf import report_pages

    shown = shown.completed()
    report = shown.report.without_identity() if hide_identity else shown.report
    return report_pages(report, shown.picture, shown.loaded.evidence)


@_of_shown_result
def print_slip(workspace: Workspace, shown: ShownResult) -> None:
    """The slip that the patient takes to the lab. The first one asks for the clinic's name."""
    from tbreader.reports.slip import slip_pages

    if not _may_identify(workspace):
        return
    if not workspace.state.preferences.clinic_name and not ask_clinic_name(workspace, workspace.state):
        return
    clinic = workspace.state.preferences.clinic_name
    _print(workspace, lambda: slip_pages(shown.report, clinic), tr("The slip was sent to the printer."))


@_of_shown_result
def print_report(workspace: Workspace, shown: ShownResult) -> None:
    """The whole report, with the marked film."""
    hide = workspace.state.preferences.hide_identity
    _print(workspace, lambda: _report_pages(shown, hide), tr("The report was sent to the printer."))


@_of_shown_result
def save_report(workspace: Workspace, shown: ShownResult) -> None:
    """The whole report, as PDF."""
    hide = workspace.state.preferences.hide_identity
    if path := file_to_save(workspace, tr("Save the report"), "report.pdf"):
        _start(workspace, lambda: _report_pages(shown, hide).save(path), tr("The report is saved."))


@_of_shown_result
def save_dicom(workspace: Workspace, shown: ShownResult) -> None:
    """A marked picture and a structured report, for the film's study."""
    clinic = workspace.state.preferences.clinic_name

    def write(folder: Path) -> None:
        from tbreader.reports.dicom.results import write_results

        write_results(shown.completed().dicom_results(clinic), folder)

    if _may_identify(workspace) and (folder := folder_to_open(workspace, tr("Save DICOM results in"))):
        _start(workspace, lambda: write(folder), tr("The DICOM results are saved."))


@_of_shown_result
def send_dicom(workspace: Workspace, shown: ShownResult) -> None:
    """The same, to the destination in the network settings."""
    state, preferences = workspace.state, workspace.state.preferences

    def deliver() -> list[str]:
        from tbreader.exchange.dicom_network import send

        destination = Node.parse(preferences.destination, with_port=True)
        not_taken = send(
            shown.completed().dicom_results(preferences.clinic_name), preferences.own_title, destination
        )
        return [message.words() for message in not_taken]

    def delivered(not_taken: list[str]) -> None:
        if not_taken:
            state.warnings.show(" ".join(not_taken))
        else:
            state.told.emit(tr("The results were sent and stored."))

    if not preferences.destination:
        state.warnings.show(tr("Name a destination first, under Settings > DICOM network."))
    elif _may_identify(workspace):
        state.tasks.start(lambda job: deliver(), delivered, state.warnings.show)
