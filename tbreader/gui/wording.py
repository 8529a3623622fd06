"""The sentences that the workspaces and the report share."""

from PySide6.QtCore import QCoreApplication, QDate, QLocale, QObject

from tbreader.common.arrays import Side
from tbreader.engine.analysis import Evidence
from tbreader.engine.cavities.decision import SMALLEST_MM, Failure, Judgement
from tbreader.engine.decision import LIMITS, Decision, Verdict, places
from tbreader.records.reads import Label
from tbreader.records.worklist import Entry


def from_engine(text: str) -> str:
    """The engine has no Qt, so its sentences are translated here, as they are shown."""
    return QCoreApplication.translate("", text)


class Wording(QObject):
    def answer(self, verdict: Verdict) -> str:
        return {
            Verdict.ABNORMAL: self.tr("Abnormal"),
            Verdict.NO_SIGNS: self.tr("No signs of TB seen"),
            Verdict.CLINICIAN: self.tr("A clinician must read this"),
            Verdict.UNREADABLE: self.tr("Cannot read"),
        }[verdict]

    def advice(self, verdict: Verdict, reason: str) -> str:
        return {
            Verdict.ABNORMAL: self.tr("Test for TB, and have a clinician look at the film."),
            Verdict.NO_SIGNS: from_engine(LIMITS),
            Verdict.CLINICIAN: self.tr("TB is not ruled out.") + " " + from_engine(LIMITS),
            Verdict.UNREADABLE: from_engine(reason),
        }[verdict]

    def label(self, label: Label) -> str:
        return {Label.NORMAL: self.tr("Normal"), Label.TB: self.tr("TB"), Label.OTHER: self.tr("Other")}[
            label
        ]

    def lung(self, side: Side) -> str:
        return self.tr("Right lung") if side == "right" else self.tr("Left lung")

    def where(self, evidence: Evidence, decision: Decision) -> str:
        names = {
            ("right", "upper"): self.tr("the top of the right lung"),
            ("right", "middle"): self.tr("the middle of the right lung"),
            ("right", "lower"): self.tr("the bottom of the right lung"),
            ("left", "upper"): self.tr("the top of the left lung"),
            ("left", "middle"): self.tr("the middle of the left lung"),
            ("left", "lower"): self.tr("the bottom of the left lung"),
        }
        found = [names[place] for place in places(evidence.anatomy, decision.regions)]
        if not found:
            return self.tr("No single place stands out.") if decision.flagged else ""
        if not decision.flagged:
            return self.tr("A faint shadow is marked at {0}, too faint to flag.").format(found[0])
        first = self.tr("The clearest shadow is at {0}.").format(found[0])
        others = QLocale().createSeparatedList(found[1:3])
        return f"{first} {self.tr('There is more at {0}.').format(others)}" if others else first

    def notices(self, evidence: Evidence, decision: Decision) -> str:
        fixes = QLocale().createSeparatedList([from_engine(fix) for fix in evidence.orientation.corrections])
        corrected = [self.tr("The picture was put right: {0}.").format(fixes)] if fixes else []
        return "\n".join([*map(from_engine, decision.notices), *corrected])

    def particulars(self, entry: Entry, hide_identity: bool) -> str:
        """The ID, age, sex and date, on one line."""
        if hide_identity:
            return self.tr("Identity hidden")
        who = entry.identity
        parts = [
            who.patient_id and self.tr("ID {0}").format(who.patient_id),
            self.tr("age not known") if who.age is None else self.tr("age {0}").format(int(who.age)),
            who.sex,
            self.tr("taken {0}").format(QLocale().toString(QDate(*who.taken.timetuple()[:3]), "d MMM yyyy"))
            if who.taken
            else self.tr("date not known"),
        ]
        return " · ".join(filter(None, parts))

    def disclaimer(self) -> str:
        return self.tr("tbreader is not a certified medical device.")

    def judgement(self, judged: Judgement, least_confidence: float | None) -> str:
        """Why a contour passed or failed, and its estimated sizes."""
        candidate, failures = judged.candidate, judged.failures
        reasons = {
            Failure.SIZE: self.tr("not over {0:.0f} mm").format(SMALLEST_MM),
            Failure.GICOV: self.tr("edge too uneven (GICOV)"),
            Failure.CIRCULARITY: self.tr("not round enough"),
            Failure.CONFIDENCE: self.tr("confidence too low"),
            Failure.DUPLICATE: self.tr("another contour marks this cavity"),
            Failure.PHASE_NOT_RUN: self.tr("phase II already found a cavity by this clavicle"),
        }
        outcome = (
            self.tr("Rejected: {0}.").format(", ".join(reasons[f] for f in failures))
            if failures
            else self.tr("Accepted.")
        )
        measures = self.tr(
            "Phase {0}: GICOV {1:.1f} (needs > {2:.1f}), circularity {3:.2f} (< {4:.2f})"
        ).format(
            "I" * judged.phase,
            candidate.gicov,
            judged.least_gicov,
            candidate.circularity,
            judged.most_circularity,
        )
        if least_confidence is not None:
            measures += self.tr(", confidence {0:.3f} (≥ {1:.3f})").format(
                candidate.confidence, least_confidence
            )
        sizes = self.tr("Estimated {0:.0f} mm across, wall {1:.0f} mm.").format(
            candidate.diameter_mm, candidate.wall_mm
        )
        return f"{outcome} {measures}. {sizes}"


WORDS = Wording()
