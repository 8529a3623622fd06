import json
import shutil

import numpy as np
import pytest

from tbreader.app.teach.population import CLINICAL, RULE_TITLES, PopulationLab, ShippedFroc
from tbreader.app.teach.shelf import Shelf
from tbreader.engine.scoring.combination import RULES
from tbreader.register.records import Source


@pytest.fixture
def population(state):
    return PopulationLab(state)


def test_the_threshold_resets_and_leaves_the_profile_alone(state, population):
    screening, clinical = population.screening, state.profile.threshold
    screening.set_threshold(-3)
    assert (screening.threshold, screening.counts.sensitivity, screening.counts.specificity) == (0, 1, 0)
    assert screening.default == state.profile.threshold == clinical
    screening.reset_threshold()
    assert screening.threshold == clinical and len(screening.missed_rows) == screening.counts.missed


def test_rules_and_subscores_change_the_scores(state, population):
    assert set(RULE_TITLES) == {CLINICAL, *RULES}
    clinical = population.screening.scores
    population.keep("texture_upper", False)
    state.tasks.finish()
    assert population.screening.scores.mean() < clinical.mean()
    for name in population.usable:
        population.keep(name, False)
    state.tasks.finish()
    assert population.problem == "Keep at least one subscore."
    population.use_rule("maximum")
    state.tasks.finish()
    assert not population.problem and not np.array_equal(population.screening.scores, clinical)


def test_own_films_need_both_classes(state, population, warnings, png, tmp_path):
    shipped = len(population.screening.scores)
    shutil.copy(png, tmp_path / "a_0.png")
    population.load(tmp_path)
    state.tasks.finish()
    assert "both with and without TB" in warnings[0] and len(population.screening.scores) == shipped
    shutil.copy(png, tmp_path / "b_1.png")
    population.load(tmp_path)
    state.tasks.finish()
    assert [path.name for path in population.source.paths] == ["a_0.png", "b_1.png"]
    assert population.screening.labels.tolist() == [False, True] and not population.busy


def test_the_shipped_froc_has_its_counts():
    froc = ShippedFroc.load()
    assert froc.cavities > 0 and froc.films > 0 and 0 < froc.curve.found[-1] <= 1


def test_the_self_test_hides_every_answer_until_it_is_revealed(state):
    shelf = Shelf(state)
    shelf.open(0)
    state.tasks.finish()
    assert "SIMULATED" in shelf.caption and shelf.lab.contours
    shelf.set_testing(True)
    assert (shelf.title(0), shelf.caption, shelf.lab.charts, shelf.breakdown.evidence) == (
        "Film 1",
        "",
        {},
        None,
    )
    for outline in (shelf.truth.lesions[0], shelf.truth.spared[-1]):
        shelf.click(outline.mean(axis=0))
    assert shelf.comparison.found == shelf.comparison.missed == []
    shelf.reveal()
    assert (len(shelf.comparison.found), shelf.comparison.stray) == (1, [])


def test_own_films_take_their_outlines_and_stay_out_of_the_register(state, png, tmp_path):
    shutil.copy(png, tmp_path / "Secret.png")
    (tmp_path / "broken.png").write_text("not a film")
    line = {"file": "Secret.png", "label": "cavity", "shape": "box", "points": [[1, 1], [9, 9]]}
    (tmp_path / "findings.jsonl").write_text(json.dumps(line))
    shelf = Shelf(state)
    shelf.add([tmp_path])
    shelf.use_findings(tmp_path / "findings.jsonl")
    state.tasks.finish()
    assert shelf.title(shelf.index) == "Secret.png" and len(shelf.lab.missed) == 1
    state.set_preferences(hide_identity=True)
    assert "Secret" not in shelf.title(shelf.index)
    shelf.step(1)
    state.tasks.finish()
    assert shelf.specimen.refusal and shelf.lab.evidence is None and not state.register.exists()


def test_a_reader_who_saw_a_films_result_here_is_no_longer_blind_to_it(state, png):
    state.set_preferences(reader="Dr Example", reader_confirmed=True)
    shelf = Shelf(state)
    shelf.add([png])
    state.tasks.finish()
    assert state.register.films.add(png, Source.REVIEW).film.was_shown_to("Dr Example")
