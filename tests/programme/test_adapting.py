import json
from dataclasses import replace
from datetime import date

import numpy as np
import pytest
from inline import inline_state
from screening import film, result, screen, screened_site, site_for

from tbreader.app.adapting import Adapting, needs_in_words
from tbreader.cli.main import main
from tbreader.engine.assessment import Assessment
from tbreader.engine.scoring import profiles
from tbreader.engine.scoring.calibration_needs import Tally
from tbreader.engine.scoring.population import NAMES
from tbreader.engine.scoring.profile_files import Aim, profile_path, read_stored
from tbreader.register.records import Source
from tbreader.research import site_films
from tbreader.research.site_results import films_of_results, site_results


@pytest.fixture
def analysed(profile, monkeypatch):
    """In place of an analysis, film N.png gets row N of a made-up population. Gives that population."""
    site = site_for(profile)

    def result_of(path, profile, spare_core):
        if not path.stem.isdecimal():
            return {"status": "refused", "reason": "It is gone."}
        row = site.rows([int(path.stem)])
        flagged = bool(row.scores(profile.combination)[0] >= profile.threshold)
        return {
            "status": "scored",
            "flagged": flagged,
            "subscores": dict(zip(NAMES, row.subscores[0], strict=True)),
        }

    monkeypatch.setattr(site_films, "result_of", result_of)
    monkeypatch.setattr(
        site_films, "run_batch", lambda job, paths: (job(path, spare_core=False) for path in paths)
    )
    return site


def write_labels(path, labels):
    rows = [f"{number}.png;MTB {'' if label else 'not '}detected" for number, label in enumerate(labels)]
    path.write_text("\n".join(["Our results", "File;TB", *rows, "gone.png;1"]))
    return path


def make_outdated(name):
    path = profile_path(name)
    path.write_text(json.dumps(json.loads(path.read_text()) | {"model": "0123456789ab"}))


def test_a_table_makes_a_profile_that_is_renewed_in_one_step(analysed, models, tmp_path, capsys):
    table = write_labels(tmp_path / "clinic.csv", analysed.labels)
    assert main(["calibrate", str(table), "--sensitivity", "80%", "--activate"]) == 0
    printed = capsys.readouterr().out
    assert "Tests per 1,000" in printed and "Left out gone.png" in printed
    first = profiles.load_profile(models)
    make_outdated("clinic")
    table.unlink()
    assert main(["profile", "--renew"]) == 0
    renewed = profiles.load_profile(models)
    assert (renewed.name, renewed.threshold) == ("clinic-2", first.threshold)
    assert profiles.profile_names() == ["default", "clinic", "clinic-2"]


def test_swapped_labels_save_nothing(analysed, tmp_path, capsys):
    assert main(["calibrate", str(write_labels(tmp_path / "t.csv", ~analysed.labels)), "--activate"]) == 2
    assert "look swapped" in capsys.readouterr().err
    assert (profiles.profile_names(), profiles.active_name()) == (["default"], "default")


def test_a_profile_without_its_films_is_renewed_from_a_table_or_the_register(
    analysed, register, profile, tmp_path
):
    profiles.save_profile(replace(profile, name="old", model="0123456789ab"))
    table = write_labels(tmp_path / "t.csv", analysed.labels)
    assert main(["profile", "old", "--renew", "--labels", str(table)]) == 0
    screened_site(register, profile)
    assert main(["profile", "old", "--renew"]) == 0
    from_table, from_register = (read_stored(profile_path(name)).origin for name in ("old-2", "old-3"))
    assert (len(from_table.films), from_register.films) == (len(analysed.labels) + 1, None)
    assert profiles.active_name() == "default"


def test_the_register_gives_one_film_for_each_adult(register, profile):
    born = date(1980, 1, 1)
    screen(
        register,
        film("1", date(2024, 5, 1), score=60.0, born=born),
        film("1", score=70.0, born=born, care=[result(True)]),
        film("2", age=9.0, score=90.0, care=[result(True)]),
        film("3", score=None, care=[result(False)]),
        film("4", care=[result(False)]),
        film("5"),
    )
    results = site_results(register)
    assert (sorted(each.score for each in results.tested), results.untested_flagged) == ([10, 70], [False])
    assert results.tally(profile) == Tally(1, 1, 1)
    assert "29 positive, 9 negative" in needs_in_words(Tally(1, 1, 1))[1]


def test_adapting_from_the_register_changes_nothing_until_it_is_accepted(register, profile, models):
    screened_site(register, profile)
    state = inline_state()
    adapting = Adapting(state)
    adapting.measure(Aim(0.8), name="ours")
    state.tasks.finish()
    assert adapting.tally.is_enough and profiles.profile_names() == ["default"]
    threshold = adapting.offer.calibration.profile.threshold
    adapting.accept()
    assert (state.profile.name, profiles.load_profile(models).threshold) == ("ours", threshold)


def test_a_register_of_tests_on_the_flagged_cannot_raise_the_threshold(register, profile, capsys):
    screened_site(register, profile, test_unflagged=False)
    assert main(["calibrate", "--sensitivity", "70%"]) == 2
    assert "30 more are needed" in capsys.readouterr().err


def test_films_that_other_models_scored_are_analysed_again(register, profile, png):
    case = register.films.add(png, Source.COMMAND)
    register.films.record_assessment(case.film.id, Assessment("older", "default", 50.0, 1.0))
    register.care.add(case.person.id, result(True, date.today()))
    screen(register, film("9", care=[result(False)]))
    films = films_of_results(register, site_results(register), profile, lambda done, total: None)
    assert (
        np.all(films.population.scores(profile.combination) >= profile.threshold) and len(films.tested) == 1
    )
    assert len(films.refusals) == 1 and register.film(case.film.id).film.assessment.score == 1
