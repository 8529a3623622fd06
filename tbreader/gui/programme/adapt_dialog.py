"""Adapting to this site, and choosing or renewing a profile."""

from pathlib import Path

from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QSpinBox, QWidget

from tbreader.app.adapting import Adapting, needs_in_words
from tbreader.app.state import AppState
from tbreader.app.teach.population import RULE_TITLES
from tbreader.common.language import tr
from tbreader.engine.scoring.calibration_needs import SENSITIVITIES
from tbreader.engine.scoring.combination import RULES
from tbreader.engine.scoring.profile_files import LONGEST_NAME, Aim, dated_name
from tbreader.engine.scoring.profiles import Listed
from tbreader.gui.dialogs import TABLE_FILES, file_to_open
from tbreader.gui.programme.table import Table
from tbreader.gui.widgets import button, choice, column, label, panel, row, say, scrolling, tick

SIZE = (1240, 640)
LEFT_WIDTH = 470
PROFILES_HEIGHT = 130


class AdaptDialog(QDialog):
    """The controls on the left, and what a new profile would do on the right."""

    def __init__(self, parent: QWidget, state: AppState) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Adapt to this site"))
        self.resize(*SIZE)
        self.adapting = Adapting(state)
        self.status, self.problem, self.notes = (
            label(role="large"),
            label(role="caution"),
            label(role="muted"),
        )
        self.thresholds = Table(numbers=True)
        self.save = button(tr("Save and use"), self.adapting.accept, "primary")
        controls = column(self._new_profile_part(), self._profiles_part(), None)
        controls.setSpacing(18)
        left = scrolling(panel(controls))
        left.setFixedWidth(LEFT_WIDTH)
        buttons = row(None, self.save, button(tr("Close"), self.reject, "large"))
        right = column(self.status, self.problem, self.thresholds, self.notes, buttons, grow=self.thresholds)
        layout = row(left, right, margin=14, grow=right)
        layout.setSpacing(20)
        self.setLayout(layout)
        self.adapting.changed.connect(self._update)
        self.finished.connect(lambda: self.adapting.close())
        self._update()
        outdated = [number for number, listed in enumerate(self.adapting.profiles) if listed.needs_renewal]
        self.profiles.selectRow(outdated[-1] if outdated else 0)

    def _new_profile_part(self) -> QWidget:
        clear = self.adapting.clear
        lowest, highest = (round(100 * share) for share in SENSITIVITIES)
        self.needs = label()
        self.sensitivity = QSpinBox(minimum=lowest, maximum=highest, suffix=" %")
        self.sensitivity.setValue(round(100 * Aim().sensitivity))
        self.sensitivity.valueChanged.connect(lambda: clear())
        self.name = QLineEdit(placeholderText=dated_name(), maxLength=LONGEST_NAME)
        self.name.textEdited.connect(lambda: clear())
        self.rule = choice(((tr(RULE_TITLES[rule]), rule) for rule in RULES), clear)
        self.rule.setCurrentIndex(self.rule.findData(Aim().rule))
        self.reference = choice(
            [(tr("Test results (tb)"), "tb"), (tr("Readings (abnormal)"), "abnormal")], clear
        )
        self.measure = button(tr("Measure on our results"), self._measure, "large")
        more = QFormLayout()
        more.addRow(tr("Profile name"), self.name)
        more.addRow(tr("Way to combine subscores"), self.rule)
        more.addRow(tr("A table's column of labels"), self.reference)
        more.addRow(button(tr("Measure on a table of films…"), self._measure_table))
        hidden = panel(more)
        hidden.hide()
        layout = column(
            label(tr("A new profile"), "heading"),
            self.needs,
            row(label(tr("Of people with TB, flag (sensitivity)"), wrap=False), self.sensitivity, None),
            self.measure,
            tick(tr("More"), hidden.setVisible),
            hidden,
        )
        layout.setSpacing(9)
        return panel(layout)

    def _profiles_part(self) -> QWidget:
        self.profiles, self.about = Table(), label(role="muted")
        self.profiles.setFixedHeight(PROFILES_HEIGHT)
        self.profiles.selectionModel().selectionChanged.connect(lambda: self._update_chosen())
        self.use = button(tr("Use"), lambda: self.adapting.use(self._chosen().name))
        self.renew = button(tr("Renew"), lambda: self.adapting.renew(self._chosen().name))
        self.renew_from_table = button(tr("Renew from a table…"), self._renew_from_table)
        buttons = row(self.use, self.renew, self.renew_from_table, None)
        return panel(column(label(tr("Profiles"), "heading"), self.profiles, buttons, self.about))

    def _measure(self) -> None:
        aim = Aim(self.sensitivity.value() / 100, "tb", self.rule.currentData())
        self.adapting.measure(aim, name=self.name.text().strip())

    def _measure_table(self) -> None:
        if table := self._ask_for_table():
            aim = Aim(self.sensitivity.value() / 100, self.reference.currentData(), self.rule.currentData())
            self.adapting.measure(aim, table, self.name.text().strip())

    def _renew_from_table(self) -> None:
        if table := self._ask_for_table():
            self.adapting.renew(self._chosen().name, table)

    def _ask_for_table(self) -> Path | None:
        return file_to_open(self, tr("Choose a table of labelled films"), TABLE_FILES)

    def _chosen(self) -> Listed:
        """The selected profile, or else the one in use."""
        profiles = self.adapting.profiles
        if selected := self.profiles.selectionModel().selectedRows():
            return profiles[selected[0].row()]
        return next((listed for listed in profiles if listed.name == self.adapting.active), profiles[0])

    def _update(self) -> None:
        adapting = self.adapting
        tally, calibration = adapting.tally, adapting.offer.calibration if adapting.offer else None
        say(self.needs, "\n\n".join(needs_in_words(tally)) if tally else "")
        self.measure.setEnabled(bool(tally and tally.is_enough) and not adapting.progress)
        self.save.setEnabled(calibration is not None)
        say(self.problem, adapting.problem)
        if calibration:
            say(self.status, calibration.change_in_words())
            say(
                self.notes,
                " ".join([calibration.films_in_words(), calibration.check_in_words(), *calibration.notes]),
            )
            self.thresholds.show_rows(calibration.threshold_table(), strong=calibration.new_row)
        else:
            in_use = tr("The profile in use is '{name}'.").format(name=adapting.active)
            say(self.status, adapting.progress or in_use)
            say(
                self.notes,
                tr("Measuring changes nothing. It shows what each threshold would do here, and you decide."),
            )
            self.thresholds.show_rows([])
        rows = [self._profile_row(listed) for listed in adapting.profiles]
        self.profiles.show_rows([[tr("Name"), tr("Threshold"), ""], *rows])
        self._update_chosen()

    def _profile_row(self, listed: Listed) -> list[str]:
        if listed.stored is None:
            return [listed.name, "", tr("cannot be used")]
        state = tr("in use") if listed.name == self.adapting.active else ""
        return [
            listed.name,
            f"{listed.stored.threshold:.1f}",
            tr("needs renewing") if listed.needs_renewal else state,
        ]

    def _update_chosen(self) -> None:
        listed = self._chosen()
        self.use.setEnabled(listed.stored is not None and not listed.needs_renewal)
        self.renew.setEnabled(listed.needs_renewal)
        self.renew_from_table.setEnabled(listed.needs_renewal)
        say(self.about, _about(listed))


def _about(listed: Listed) -> str:
    stored = listed.stored
    if stored is None:
        return listed.problem
    facts = tr("Model {model}, rule '{rule}'.").format(model=stored.model, rule=stored.rule)
    if not listed.needs_renewal:
        return facts
    if stored.origin:
        advice = tr("It was made for other models. 'Renew' makes it again from its films.")
    else:
        advice = tr("It was made for other models. Renew it from the register's results, or from its table.")
    return f"{facts} {advice}"
