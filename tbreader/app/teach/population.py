"""Free exploration of a population: the shipped table or the trainer's own films, under any rule."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from tbreader.app.events import Event
from tbreader.app.state import AppState
from tbreader.app.tasks import Job
from tbreader.app.teach.screening import Screening
from tbreader.app.teach.signs import scores_from
from tbreader.common.arrays import Array
from tbreader.common.errors import InputError
from tbreader.common.language import mark, tr
from tbreader.engine.cavities.tally import Froc
from tbreader.engine.networks import default_models
from tbreader.engine.scoring.combination import Combination
from tbreader.engine.scoring.population import NAMES, Population
from tbreader.engine.scoring.profiles import Profile

CLINICAL = ""  # the profile's own combination, which is not fitted again
RULE_TITLES = {
    CLINICAL: mark("As this clinic scores films"),
    "sum": mark("Add them up (sum)"),
    "product": mark("Multiply their chances (product)"),
    "maximum": mark("Take the highest (maximum)"),
    "lda": mark("Give each a weight (LDA)"),
    "knn": mark("Follow the most similar films (kNN)"),
    "gentleboost": mark("Add up many small rules (GentleBoost)"),
    "forest": mark("Let decision trees vote (random forest)"),
}


@dataclass(frozen=True)
class Source:
    """Labelled films, and where they came from in words."""

    films: Population
    description: str
    paths: list[Path] = field(default_factory=list)  # the shipped table has none


@dataclass(frozen=True)
class ShippedFroc:
    """The cavity detector's curve on the shipped films, and what it was counted on."""

    curve: Froc
    cavities: int
    films: int

    @classmethod
    def load(cls) -> "ShippedFroc":
        """From the models' folder."""
        stored = default_models().arrays("froc")
        curve = Froc.out_of_fold(default_models())
        cavities, films = stored["counts"].tolist()
        return cls(curve, cavities, films)


def shipped_source() -> Source:
    """The table that ships with the models."""
    films = Population.shipped(default_models())
    description = tr("{count} public films, {tb} of them with TB, scored by networks that never saw them.")
    return Source(films, description.format(count=len(films.labels), tb=int(films.labels.sum())))


class PopulationLab:
    """Scores the films again, in the background, whenever the rule or the subscores change."""

    def __init__(self, state: AppState) -> None:
        self.changed: Event[[]] = Event()
        self.source = shipped_source()
        self.rule = CLINICAL
        self.kept = set(NAMES)
        self.progress = ""  # while the trainer's films are being scored
        self.problem = ""  # why the chosen rule and subscores give no scores
        self._state = state
        self._loading: Job | None = None
        self._scoring: Job | None = None
        films = self.source.films
        self.screening = Screening(
            films.scores(state.profile.combination), films.labels, state.profile.threshold
        )
        state.profile_changed.connect(self._follow_profile)

    @property
    def busy(self) -> bool:
        """Whether the scores on show are about to be replaced."""
        return bool(self._loading or self._scoring)

    @property
    def usable(self) -> tuple[str, ...]:
        """The subscores that the chosen rule can use."""
        return self._state.profile.combination.names if self.rule == CLINICAL else NAMES

    def use_rule(self, rule: str) -> None:
        """One of RULE_TITLES."""
        self.rule = rule
        self._rescore()

    def keep(self, name: str, kept: bool) -> None:
        """Puts a subscore in or leaves it out."""
        self.kept = self.kept | {name} if kept else self.kept - {name}
        self._rescore()

    def use_shipped(self) -> None:
        """Back to the shipped table. It also stops the scoring of the trainer's films."""
        self._use(shipped_source())

    def load(self, path: Path) -> None:
        """Scores the films of a table of labels, or of a folder whose names end _0 or _1."""
        self._stop_loading()
        profile = self._state.profile
        self.progress = tr("Reading the labels…")
        self._loading = self._state.tasks.start(
            lambda job: self._scored(path.absolute(), profile, job), self._use, self._not_loaded
        )
        self.changed.emit()

    def _scored(self, path: Path, profile: Profile, job: Job) -> Source:
        from tbreader.research.labels.index import labelled_films  # these two are slow to import
        from tbreader.research.site_films import score_site

        cases = labelled_films(path)
        site = score_site(cases, profile, "tb", lambda *counts: job.tell(self._count, *counts))
        if not site.population.has_both_classes:
            raise InputError(tr("There must be readable films both with and without TB."))
        description = tr("Your films: {count}. Not readable: {refused}.")
        refused = {case.path for case, _ in site.refusals}
        paths = [case.path for case in cases if case.tb is not None and case.path not in refused]
        return Source(
            site.population, description.format(count=len(paths), refused=len(site.refusals)), paths
        )

    def _count(self, done: int, total: int) -> None:
        self.progress = tr("Scoring film {done} of {total}…").format(done=done, total=total)
        self.changed.emit()

    def _stop_loading(self) -> None:
        if self._loading:
            self._loading.cancel()
        self._loading = None
        self.progress = ""

    def _not_loaded(self, reason: str) -> None:
        self._stop_loading()
        self._state.warnings.show(reason)
        self.changed.emit()

    def _use(self, source: Source) -> None:
        self._stop_loading()
        self.source = source
        self.screening.show_scores(source.films.scores(self._state.profile.combination), source.films.labels)
        self._rescore()

    def _follow_profile(self) -> None:
        self.screening.default = self._state.profile.threshold
        self.screening.reset_threshold()
        self._rescore()

    def _rescore(self) -> None:
        if self._scoring:
            self._scoring.cancel()
        films, rule, clinical = self.source.films, self.rule, self._state.profile.combination
        names = [name for name in self.usable if name in self.kept]
        self._scoring = self._state.tasks.start(
            lambda job: _scores(films, names, rule, clinical), self._rescored, self._not_rescored
        )
        self.changed.emit()

    def _rescored(self, scores: Array) -> None:
        self._scoring = None
        self.problem = ""
        self.screening.show_scores(scores, self.source.films.labels)
        self.changed.emit()

    def _not_rescored(self, reason: str) -> None:
        self._scoring = None
        self.problem = reason
        self.changed.emit()


def _scores(films: Population, names: list[str], rule: str, clinical: Combination) -> Array:
    if not names:
        raise InputError(tr("Keep at least one subscore."))
    if rule == CLINICAL:
        return np.round(scores_from(names, films, clinical), 1)
    from tbreader.engine.scoring.fitting import cross_validated  # scikit-learn is slow to import

    return cross_validated(rule, names, films)
