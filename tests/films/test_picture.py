import cv2
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tbreader.common.geometry import Box
from tbreader.films.film import Film
from tbreader.films.picture import Picture, working_picture


@given(st.integers(0, 3), st.integers(0, 20), st.integers(0, 20), st.sampled_from([20, 40, 80]))
def test_a_pixel_keeps_its_place_in_the_file(turns, left, top, width):
    y, x = np.indices((100, 120), np.float32)
    views = [
        Picture(axis, np.eye(3)).cropped(Box(left, top, left + 80, top + 60)).resized(width).turned(turns)
        for axis in (x, y)
    ]
    point = np.array([7.0, 9.0])
    assert np.allclose([view.pixels[9, 7] for view in views], views[0].to_file(point), atol=1e-3)
    assert np.allclose(views[0].from_file(views[0].to_file(point)), point)


@given(st.integers(0, 4095), st.integers(0, 200), st.integers(0, 200))
def test_a_canvas_of_any_grey_leaves_the_working_picture_as_it_is(chest, grey, before, after):
    on_canvas = np.pad(chest, (before, after), constant_values=grey)
    assert np.array_equal(working_picture(Film(on_canvas)).pixels, working_picture(Film(chest)).pixels)


def test_a_film_enlarged_five_times_is_as_sharp(chest):
    small = cv2.resize(chest, (512, 512), interpolation=cv2.INTER_AREA)
    large = cv2.resize(small, None, fx=5, fy=5, interpolation=cv2.INTER_LANCZOS4)
    fine, enlarged = (
        cv2.Laplacian(working_picture(Film(pixels)).pixels, -1).std() for pixels in (small, large)
    )
    assert 0.9 < enlarged / fine < 1.1
