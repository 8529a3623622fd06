import numpy as np
import pytest
from scipy import stats

from tbreader.common.geometry import disc
from tbreader.engine.analysis import analyse
from tbreader.engine.findings.marks import marks
from tbreader.engine.subscores.classic.patches import lung_patches, patch_moments
from tbreader.engine.subscores.measuring import NOTHING
from tbreader.engine.subscores.names import HOGEWEG_NAMES, HOLDERS
from tbreader.engine.subscores.published import published_subscores
from tbreader.films.film import Film
from tbreader.films.picture import Picture


def test_patch_moments_equal_those_of_the_patchs_pixels():
    image = (50 + np.random.default_rng(0).gamma(2, 1, (80, 80))).astype(np.float32)
    wanted, blocks = np.zeros((2, 20, 20), bool)
    wanted[10, 9], blocks[6:15, 5:14] = True, disc(4)
    pixels = image[np.kron(blocks, np.ones((4, 4), bool))].astype(float)
    expected = [pixels.mean(), pixels.std(), stats.skew(pixels), stats.kurtosis(pixels, fisher=False)]
    assert patch_moments(image, wanted)[:, 0] == pytest.approx(expected, rel=1e-3)


def test_there_are_107_features_and_14_subscores(evidence):
    features = lung_patches(evidence.anatomy, 512).features
    assert features.shape[1] == 107 and np.isfinite(features).all()
    assert len(HOGEWEG_NAMES) == 14
    assert set(evidence.values) == {*HOGEWEG_NAMES, "network", "cavity"}


def test_the_classic_systems_give_the_papers_subscores(evidence, models):
    subscores = published_subscores(evidence.anatomy, evidence.maps, models)
    assert set(subscores) == set(HOGEWEG_NAMES)
    assert subscores["texture_middle"].value > subscores["texture_upper"].value


def test_each_lesion_is_shown_by_one_holder_with_its_value(evidence):
    strongest = evidence.lesions[0]
    holders = [
        name for name in HOLDERS if any(mark is strongest.region for mark in evidence.subscores[name].marks)
    ]
    assert holders == [strongest.holder]
    assert evidence.values[strongest.holder] == evidence.values["network"] == strongest.region.strength
    assert all(evidence.subscores[name].marks for name in HOLDERS if evidence.values[name] > NOTHING)


@pytest.mark.parametrize("holder", HOLDERS)
def test_a_lone_lesion_flags_the_film_through_its_holder_alone(holder, profile):
    explanation = profile.combination.explain(dict.fromkeys(HOLDERS, NOTHING) | {holder: 1.0})
    assert explanation.without[holder] < profile.threshold < explanation.score
    assert max(explanation.points, key=explanation.points.get) == holder


def test_peaks_come_strongest_first_and_shoulders_are_dropped():
    y, x = np.indices((60, 60), np.float32)
    hills = [(10, 10, 0.5), (40, 40, 0.9), (48, 40, 0.6)]
    values = np.max([height * np.exp(-((x - a) ** 2 + (y - b) ** 2) / 40) for a, b, height in hills], axis=0)
    assert [mark.peak.tolist() for mark in marks(Picture(values, np.eye(3)), 0.1)] == [[40, 40], [10, 10]]


def test_a_peak_joined_to_a_stronger_one_is_outlined_higher_up():
    y, x = np.indices((40, 60), np.float32)
    values = np.maximum(
        *(height * np.exp(-((x - a) ** 2 + (y - 20) ** 2) / 150) for a, height in ((20, 0.9), (40, 0.7)))
    )
    picture = Picture(values, np.eye(3))
    first, second = marks(picture, 0.1)
    assert first.contour[:, 0].max() < second.contour[:, 0].min()


def test_a_spare_core_changes_nothing(chest, models, evidence):
    assert analyse(Film(chest), models, spare_core=True).values == evidence.values
