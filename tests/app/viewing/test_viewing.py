from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tbreader.app.viewing.greys import Greys, Preset
from tbreader.app.viewing.measurements import Measure, Measurements
from tbreader.app.viewing.pose import Pose, upright_transform
from tbreader.app.viewing.viewport import Viewport
from tbreader.common.geometry import centroid, fill
from tbreader.films.film import Film

MOVES = st.lists(st.sampled_from(["rotate", "flip", "zoom", "pan"]), max_size=8)


def viewport_of(film, pose=None, size=(500, 400)):
    viewport = Viewport()
    viewport.size = np.array(size, float)
    viewport.place(film.size, upright_transform(film, pose))
    return viewport


def move(viewport, moves):
    steps = {
        "rotate": viewport.rotate,
        "flip": viewport.flip,
        "zoom": lambda: viewport.zoom_by(1.7, np.array([200.0, 150])),
        "pan": lambda: viewport.pan(np.array([30.0, -20])),
    }
    for name in moves:
        steps[name]()


@given(MOVES)
def test_the_side_markers_follow_the_lungs(chest, evidence, moves):
    viewport = viewport_of(Film(chest), Pose.of(evidence))
    move(viewport, moves)
    right, left = (viewport.to_widget(centroid(evidence.anatomy.lungs[side])) for side in ("right", "left"))
    across = (right - left) / np.linalg.norm(right - left)
    assert across @ viewport.side_direction("right") > 0.9 and across @ viewport.side_direction("left") < -0.9


@given(MOVES)
def test_a_pixel_is_drawn_where_its_outline_would_be(moves):
    pixels = np.zeros((1500, 1200), np.uint16)
    pixels[740:761, 590:611] = 4000
    film = Film(pixels, window=(0, 4000), aspect=1.2)
    viewport = viewport_of(film)
    move(viewport, [name for name in moves if name in ("rotate", "flip")] + moves[:2])
    screen = Greys(film, None).rendered(viewport.matrix, 500, 400).astype(float)
    rows, columns = np.indices(screen.shape) + 0.5
    centre = np.array([(columns * screen).sum(), (rows * screen).sum()]) / screen.sum()
    assert centre == pytest.approx(viewport.to_widget(np.array([600.0, 750])), abs=0.25)


def test_zoomed_in_every_pixel_of_the_file_shows():
    stripes = np.tile(np.array([[0, 60000]], np.uint16), (3000, 1500))
    film = Film(stripes, window=(0, 60000))
    viewport, greys = viewport_of(film), Greys(film, None)
    assert np.ptp(greys.rendered(viewport.matrix, 500, 400)[150:250, 200:300]) < 60
    viewport.zoom_by(60)
    assert np.ptp(greys.rendered(viewport.matrix, 500, 400)) > 220


@pytest.mark.parametrize("negative", [False, True])
def test_each_preset_gives_its_tissue_more_contrast(chest, evidence, negative):
    film = Film(chest.max() - chest if negative else chest)
    pose = replace(Pose.of(evidence), negative=negative)
    lungs = fill(pose.lungs[0], chest.shape) | fill(pose.lungs[1], chest.shape)
    between = fill(pose.chest, chest.shape) & ~lungs
    shown, greys = {}, Greys(film, pose)
    for preset in Preset:
        greys.use(preset)
        shown[preset] = greys.rendered(np.array([[1, 0, 0.5], [0, 1, 0.5], [0, 0, 1]]), *film.size)
    assert shown[Preset.LUNG][lungs].std() > shown[Preset.DEFAULT][lungs].std()
    assert shown[Preset.MEDIASTINUM][between].std() > shown[Preset.DEFAULT][between].std()
    assert shown[Preset.BONE][lungs].mean() < shown[Preset.LUNG][lungs].mean()
    assert all(screen[lungs].mean() < screen[between].mean() for screen in shown.values())


def test_a_thin_line_of_the_overlay_plane_shows_on_a_large_film():
    overlay = np.zeros((3000, 3000), bool)
    overlay[1001, 500:2500] = True
    film = Film(np.zeros((3000, 3000), np.uint16), overlay=overlay)
    screen = Greys(film, None).rendered(viewport_of(film).matrix, 500, 400)
    assert 250 < (screen == 255).sum() < 600


def test_lengths_are_in_millimetres_and_the_ratio_is_of_transverse_widths(evidence):
    pose = replace(Pose.of(evidence), upright=np.array([[0, 2.0, 0], [1, 0, 0], [0, 0, 1]]), mm_per_pixel=0.5)
    ruler = Measure("ruler", np.array([[0.0, 0], [30, 20]]))
    assert ruler.words(replace(pose, estimated=False)) == "25.0 mm"
    assert ruler.words(replace(pose, estimated=True)) == "about 25 mm (estimated)"
    assert Measure("ctr", np.array([[0.0, 0], [90, 45], [7, -20], [7, 80]])).words(pose) == "CTR 0.45"


def test_a_measurement_moves_by_its_end_or_its_line(chest):
    viewport, measurements = viewport_of(Film(chest)), Measurements()
    measurements.show([Measure("ruler", np.array([[100.0, y], [300, y]])) for y in (100, 300)])
    for held, expected in (
        ([100.0, 100], [[100, 110], [300, 100]]),
        ([200.0, 105], [[100, 120], [300, 110]]),
    ):
        assert measurements.grab(viewport.to_widget(np.array(held)), viewport)
        measurements.move(np.array([0, 10]))
        assert measurements.items[0].points.tolist() == expected
    measurements.delete()
    assert [measure.points[0, 1] for measure in measurements.items] == [300]
    assert not measurements.grab(viewport.to_widget(np.array([200.0, 200])), viewport)
