import numpy as np
import pytest
from scipy import stats

from tbreader.common.geometry import disc
from tbreader.engine.analysis import analyse
from tbreader.engine.subscores.patches import lung_patches, patch_moments
from tbreader.engine.subscores.peaks import marks
from tbreader.engine.subscores.registry import HOGEWEG_NAMES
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
    assert len(marks(picture, 0.1)) == 1
    first, second = marks(picture, 0.1, (0.5, 0.8))
    assert first.contour[:, 0].max() < second.contour[:, 0].min()


def test_a_spare_core_changes_nothing(chest, models, evidence):
    assert analyse(Film(chest), models, spare_core=True).values == evidence.values
