"""How well readers agree with each other and with the model: Cohen's kappa."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations

from tbreader.register.reads import Label
from tbreader.register.summary import FilmSummary

Pair = tuple[str, str | None]  # two readers' names, or a reader's and None for the model


@dataclass(frozen=True)
class Agreement:
    """One pair's calls on the films that both judged. A kappa is None where it is undefined."""

    reader: str
    other: str | None  # None for the model
    films: int
    agreed: int  # on TB or not
    kappa: float | None  # on TB or not; for the model, flagged or not
    kappa_of_labels: float | None  # on normal, TB or other, which the model does not tell apart


def agreements(films: Iterable[FilmSummary], blind_only: bool = False) -> list[Agreement]:
    """Every pair of readers, then each reader with the model. Settling a film changes neither."""
    calls: dict[Pair, list[tuple[Label, Label]]] = defaultdict(list)
    for film in films:
        labels = {
            read.reader: read.label for read in film.labels if read.label and (read.blind or not blind_only)
        }
        for first, second in combinations(sorted(labels), 2):
            calls[first, second].append((labels[first], labels[second]))
        if film.score is not None:
            for reader, label in labels.items():
                calls[reader, None].append((label, Label.TB if film.flagged else Label.NORMAL))
    found = [_agreement(pair, labelled) for pair, labelled in calls.items()]
    return sorted(found, key=lambda pair: (pair.other is None, pair.reader, pair.other))


def _agreement(pair: Pair, labels: list[tuple[Label, Label]]) -> Agreement:
    reader, other = pair
    tb = [(first is Label.TB, second is Label.TB) for first, second in labels]
    agreed = sum(first == second for first, second in tb)
    return Agreement(
        reader, other, len(labels), agreed, _kappa(tb), None if other is None else _kappa(labels)
    )


def _kappa(calls: list[tuple[Label, Label]] | list[tuple[bool, bool]]) -> float | None:
    """Undefined when both gave one and the same call throughout: chance alone would agree as well."""
    from sklearn.metrics import cohen_kappa_score  # slow to import

    if len({call for pair in calls for call in pair}) < 2:
        return None
    return float(cohen_kappa_score(*zip(*calls, strict=True)))
