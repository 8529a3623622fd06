"""Everything that leaves the window: reports, tables and DICOM results."""

from collections.abc import Callable
from copy import copy
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from tbreader.common.errors import InputError
from tbreader.common.storage import write_whole
from tbreader.exchange.worklist_tables import labels_table, list_table
from tbreader.gui.report import Report
from tbreader.gui.session import Session
from tbreader.gui.widgets import file_to_save, folder_to_open

if TYPE_CHECKING:
    from pydicom import Dataset


class Exports(QObject):
    finished = Signal(str)

    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self._window, self._session = window, session

    def _start(self, work: Callable[[], object], done: str) -> None:
        self._session.workers.start(
            lambda job: work(), lambda _: self.finished.emit(done), self._session.warned.emit
        )

    def _has_result(self) -> bool:
        session = self._session
        if (
            session.current
            and session.opened(session.current).finished
            and not session.is_concealed(session.current)
        ):
            return True
        session.warned.emit(self.tr("There is no result on screen to export."))
        return False

    def _report(self) -> Report | None:
        session = self._session
        if focused := self._window.focusWidget():  # so that a name or age being typed is taken
            focused.clearFocus()
        if not self._has_result() or session.current is None:
            return None
        return Report(
            copy(session.current),
            session.opened(session.current),
            session.profile,
            session.preferences.hide_identity,
        )

    def save_report(self) -> None:
        if (report := self._report()) and (
            path := file_to_save(self._window, self.tr("Save the report"), "report.pdf")
        ):
            self._start(lambda: report.save(path), self.tr("The report is saved."))

    def print_report(self) -> None:
        """Straight to the default printer if there is one."""
        from PySide6.QtPrintSupport import QPrintDialog, QPrinter, QPrinterInfo

        if report := self._report():
            printer = QPrinter(QPrinter.PrinterMode.HighResolution)
            if QPrinterInfo.defaultPrinterName() or QPrintDialog(printer, self._window).exec():
                self._start(lambda: report.paint(printer), self.tr("The report was sent to the printer."))

    def _save_table(self, content: bytes, title: str, suggestion: str) -> None:
        if not content.partition(b"\n")[2]:
            self._session.warned.emit(self.tr("There is nothing to export yet."))
        elif path := file_to_save(self._window, title, suggestion):
            self._start(lambda: write_whole(path, content), self.tr("The table is saved."))

    def save_list(self) -> None:
        session = self._session
        table = list_table(
            session.order, session.profile, session.preferences.hide_identity, session.is_concealed
        )
        self._save_table(table, self.tr("Export the list"), "worklist.csv")

    def save_labels(self) -> None:
        if self._may_identify():
            self._save_table(
                labels_table(self._session.entries), self.tr("Export the reads as labels"), "labels.csv"
            )

    def _may_identify(self) -> bool:
        if self._session.preferences.hide_identity:
            self._session.warned.emit(
                self.tr("This export must identify each patient. Turn off Hide identity first.")
            )
        return not self._session.preferences.hide_identity

    def _dicom_results(self) -> "Callable[[], list[Dataset]] | None":
        session, entry = self._session, self._session.current
        if not self._has_result() or not self._may_identify() or entry is None:
            return None
        opened, decision, profile = session.opened(entry), session.decision(), session.profile

        def build() -> "list[Dataset]":
            from tbreader.exchange.dicom_results import dicom_results  # highdicom is slow to import

            if entry.teaching_case:
                raise InputError(self.tr("A simulated case cannot join a study."))
            return dicom_results(entry.path, opened, decision, profile)

        return build

    def save_dicom(self) -> None:
        def write(build: "Callable[[], list[Dataset]]", folder: Path) -> None:
            from tbreader.exchange.dicom_results import write_results

            write_results(build(), folder)

        if (build := self._dicom_results()) and (
            folder := folder_to_open(self._window, self.tr("Save DICOM results in"))
        ):
            self._start(lambda: write(build, folder), self.tr("The DICOM results are saved."))

    def send_dicom(self) -> None:
        preferences = self._session.preferences

        def deliver(build: "Callable[[], list[Dataset]]") -> None:
            from tbreader.exchange.dicom_network import Node, send

            send(build(), preferences.own_title, Node.parse(preferences.destination, with_port=True))

        if not preferences.destination:
            self._session.warned.emit(self.tr("Name a destination first, under Settings > DICOM network."))
        elif build := self._dicom_results():
            self._start(lambda: deliver(build), self.tr("The results were sent and stored."))
