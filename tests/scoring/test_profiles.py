import json
from dataclasses import replace
from pathlib import Path

import pytest

from tbreader.cli.main import main
from tbreader.common.codes import ProfileCode
from tbreader.common.errors import InputError
from tbreader.engine.scoring import profiles
from tbreader.engine.scoring.profile_files import free_name

RELEASED = Path(__file__).with_name("released-profile.json")


def test_profiles_are_saved_activated_and_tied_to_the_model(profile, models):
    profiles.save_profile(replace(profile, name="here", threshold=12.0))
    profiles.save_profile(replace(profile, name="stale", model="other"))
    assert profiles.starting_profile(models)[0].name == "default"
    profiles.activate(models, "here")
    assert profiles.load_profile(models).threshold == 12
    with pytest.raises(InputError, match="made for model other"):
        profiles.activate(models, "stale")
    assert profiles.active_name() == "here"
    assert (free_name("here"), free_name("there")) == ("here-2", "there")
    for name in ("here", "../out", "Default", ""):
        with pytest.raises(InputError):
            profiles.save_profile(replace(profile, name=name))


@pytest.mark.parametrize("change", [{"combination": {"rule": "eval"}}, {"threshold": 101}, {"model": 5}])
def test_a_damaged_profile_is_named(profile, models, change):
    path = profiles.save_profile(replace(profile, name="here"))
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(InputError, match=r"here\.json is damaged"):
        profiles.load_profile(models, "here")
    assert "damaged" in profiles.list_profiles(models)[1].problem


@pytest.mark.parametrize("content", [b"\xff\xfe\x00", b"", b"\0\0\0", b"gone", b"../x", b"x" * 5000])
def test_a_damaged_choice_is_told_and_left_until_the_user_chooses(content, data_folder, models):
    data_folder.mkdir()
    (data_folder / "active-profile").write_bytes(content)
    profile, problem = profiles.starting_profile(models)
    assert profile.name == "default" and problem.matches(ProfileCode.UNUSABLE)
    with pytest.raises(InputError):
        profiles.load_profile(models)
    assert main(["profile"]) == 2
    assert (data_folder / "active-profile").read_bytes() == content
    assert main(["profile", "default"]) == 0
    assert profiles.starting_profile(models)[1] is None


def test_a_profile_for_old_models_stays_listed_and_says_how_to_renew_it(data_folder, models, capsys):
    (data_folder / "profiles").mkdir(parents=True)
    (data_folder / "profiles/old clinic.json").write_bytes(RELEASED.read_bytes())
    (data_folder / "active-profile").write_text("old clinic")
    assert main(["profile"]) == 0
    listed = capsys.readouterr().out
    assert "* old clinic  threshold 31.5, rule sum, model 2e31d1072bff" in listed
    assert "tbreader profile 'old clinic' --renew" in listed
    assert profiles.starting_profile(models)[1] == ProfileCode.FOR_OTHER_MODELS(name="old clinic")
    assert main(["profile", "--renew"]) == 2
    assert "does not remember its films" in capsys.readouterr().err
