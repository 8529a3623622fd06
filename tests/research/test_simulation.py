import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tbreader.common.geometry import signed_distance
from tbreader.research.simulation import faint


@given(st.sampled_from([faint.haze, faint.cluster, faint.scar, faint.granuloma]), st.integers(0, 10**6))
def test_a_faint_lesion_only_brightens_and_lies_where_it_is_marked(paint, seed):
    image, lung = np.full((200, 200), 0.3, np.float32), np.ones((200, 200), bool)
    painted, marked = paint(np.random.default_rng(seed), image, lung, np.array([100.0, 100.0]))
    added = painted - image
    assert added.min() >= -1e-6 and added.max() > 0.01 and painted.max() <= 1
    assert signed_distance(marked).flat[added.argmax()] < 2
