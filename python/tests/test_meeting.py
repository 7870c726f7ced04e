"""Meeting queries, against closed forms and brute force."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import prill


def test_one_pair_gives_plain_values(backend):
    found = prill.meet(r1=1, a1=[2, 0, 0], r2=1, x2=[11, 0, 0], backend=backend)
    assert found.meets is np.True_
    assert found.time == pytest.approx(3, rel=1e-5)


def test_arguments_broadcast(backend):
    offsets, speeds, ends = np.array([0, 1.2, 2.5]), np.array([1.0, 2, 4, 8]), np.array([3.0, 100])
    x2 = np.stack([np.full(3, 10), offsets, np.zeros(3)], axis=-1)
    v1 = np.outer(speeds, [1, 0, 0]).astype(np.float32)
    found = prill.meet(r1=0.5, v1=v1[:, None], r2=1.5, x2=x2, until=ends[:, None, None], backend=backend)
    with np.errstate(invalid="ignore"):
        touch = (10 - np.sqrt(4 - offsets**2)) / speeds[:, None]
    assert_array_equal(found.meets, touch <= ends[:, None, None])
    assert_allclose(found.time, np.where(found.meets, touch, np.nan), rtol=1e-5)
    assert_allclose(found.closest_gap[1, :, 2], 0.5, atol=1e-4)
    assert_allclose(found.closest_time[1, :, 2], 10 / speeds, rtol=1e-5)


def test_any_layout_gives_the_same(backend):
    x, v = np.random.default_rng(1).normal(size=(2, 3000, 3))
    expected = prill.meet(r1=0.3, r2=0.3, x1=x, v1=v, backend=backend)
    assert 100 < expected.meets.sum() < 1000
    for form in np.asfortranarray, np.ndarray.tolist, lambda a: a[::-1].copy()[::-1], lambda a: a.astype(">f8"):
        assert_array_equal(prill.meet(r1=0.3, r2=0.3, x1=form(x), v1=form(v), backend=backend).time, expected.time)
    assert prill.meet(r1=[], r2=1, backend=backend).meets.shape == (0,)


def test_a_crowd_is_all_its_pairs(backend):
    rng = np.random.default_rng(2)
    x, v, r = rng.uniform(0, 20, (200, 3)), rng.normal(size=(200, 3)), rng.uniform(0.2, 0.6, 200)
    found = prill.meet_crowd(position=x, radius=r, velocity=v, until=3, backend=backend)
    apart, closing = x[:, None] - x, v[:, None] - v
    nearest = np.clip(-(apart * closing).sum(-1) / np.maximum((closing**2).sum(-1), 1e-300), 0, 3)
    touch = np.linalg.norm(apart + closing * nearest[..., None], axis=-1) <= r[:, None] + r
    assert sorted(zip(found.first, found.second, strict=True)) == list(map(tuple, np.argwhere(np.triu(touch, 1))))
    assert len(found) > 20 and (np.diff(found.time) >= 0).all()
    assert len(prill.meet_crowd(position=np.empty((0, 3)), radius=1, until=1, backend=backend)) == 0


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"x1": np.ones((4, 2))}, "last axis"),
        ({"x1": np.ones((4, 3)), "r2": np.ones(5)}, r"r2 \(5,\), x1 \(4, 3\)"),
        ({"v2": [[0, 0, 0], [0, np.nan, 0]]}, "finite"),
        ({"r1": -1}, "negative"),
        ({"until": [1, np.nan]}, "until"),
        ({"r1": "one"}, "real numbers"),
    ],
)
def test_a_bad_query_is_refused(backend, given, message):
    with pytest.raises(prill.InputError, match=message):
        prill.meet(**{"r1": 1, "r2": 1, **given}, backend=backend)


def test_a_bad_crowd_is_refused():
    for given, message in [({"position": [0, 0, 0]}, "row"), ({"until": np.inf}, "finite"), ({"radius": [1]}, "shape")]:
        with pytest.raises(prill.InputError, match=message):
            prill.meet_crowd(**{"position": np.eye(3), "radius": 1, "until": 1, **given})
