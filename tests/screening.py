"""Fills a register with made-up people, without any film being analysed."""

import hashlib
from datetime import date
from itertools import count

import numpy as np

from tbreader.engine.assessment import Assessment
from tbreader.engine.scoring.population import NAMES, Population
from tbreader.films.film import Identity
from tbreader.register.care import LabResult, Result
from tbreader.register.events import Arrived, Assessed, CareAdded
from tbreader.register.ids import film_id_of
from tbreader.register.records import Source

MAY_6 = date(2024, 5, 6)
_serial = count()


def film(
    patient_id,
    taken=MAY_6,
    score=10.0,
    care=(),
    unit="Van",
    model="m1",
    subscores=None,
    threshold=50.0,
    **who,
):
    """The changes that register one film. `who` are the other fields of its Identity."""
    digest = hashlib.sha256(str(next(_serial)).encode()).hexdigest()
    who = {"name": f"Test Person{patient_id}", "age": 40.0, "sex": "F", **who}
    arrival = Arrived(
        digest, Source.COMMAND, Identity(patient_id=patient_id, taken=taken, **who), "a.dcm", unit
    )
    assessment = Assessment(model, "default", threshold, score, subscores=subscores or {})
    return [arrival, Assessed(assessment), *map(CareAdded, care)]


def screen(register, *films):
    """Registers them, and returns their IDs."""
    ids = [film_id_of(changes[0].digest) for changes in films]
    with register.store.writing() as journal:
        for film_id, changes in zip(ids, films, strict=True):
            journal.add(film_id, *changes)
    return ids


def site_for(profile):
    """Whatever the profile: it flags all 40 people with TB, by a margin, and 20 of the 80 without."""
    combination = profile.combination
    steps = np.linspace(-4, 4, 2000)
    ladder = np.zeros((len(steps), len(NAMES)))
    ladder[:, [NAMES.index(name) for name in combination.names]] = combination.mean + np.outer(
        steps, combination.deviation
    )
    rungs = Population(ladder, steps > 0, steps)
    threshold = profile.threshold
    wanted = np.r_[
        np.linspace(threshold + 10, 95, 40),
        np.linspace(0, threshold - 1, 60),
        np.linspace(threshold + 1, threshold + 15, 20),
    ]
    rows = np.searchsorted(rungs.scores(combination), wanted).clip(max=len(steps) - 1)
    return Population(ladder[rows], np.arange(120) < 40, np.arange(120))


def screened_site(register, profile, test_unflagged=True):
    """Registers `site_for(profile)` as a site's own people, with their results."""
    site = site_for(profile)
    films = []
    for number, score in enumerate(site.scores(profile.combination).tolist()):
        is_tested = test_unflagged or score >= profile.threshold
        films.append(
            film(
                f"S{number}",
                score=score,
                care=[result(site.labels[number])] if is_tested else [],
                model=profile.model,
                subscores=dict(zip(NAMES, site.subscores[number].tolist(), strict=True)),
                threshold=profile.threshold,
            )
        )
    screen(register, *films)


def result(positive, day=MAY_6):
    return LabResult(day, Result.POSITIVE if positive else Result.NEGATIVE)


def population(positives, negatives, gap=1.0, seed=0):
    """Every subscore is higher in TB by `gap`, under noise that they share and noise of their own."""
    rng = np.random.default_rng(seed)
    labels = np.arange(positives + negatives) < positives
    shared = rng.normal(0, 0.35, (len(labels), 1)) + gap * labels[:, None]
    return Population(shared + rng.normal(0, 0.3, (len(labels), len(NAMES))), labels, np.arange(len(labels)))
