"""The examples, against what each must come to."""

import re
from pathlib import Path

import numpy as np
import pytest


@pytest.fixture
def numbers_from(python, root):
    """Runs an example, and returns the numbers in each line that it prints."""

    def run(name):
        lines = python("-Werror::UserWarning", root / "examples/python" / name, MPLBACKEND="agg").stdout.splitlines()
        return [[float(number) for number in re.findall(r"\d+\.\d+", line)] for line in lines]

    return run


def test_calibration_finds_a_friction_that_gives_the_angle(numbers_from):
    (_, flattest), *_, (_, steepest), (_, checked) = numbers_from("calibrate_repose.py")
    assert steepest > flattest + 5
    assert checked == pytest.approx(30, abs=2.5)


def test_the_lid_carries_its_target_and_the_floor_the_weight_too(numbers_from):
    (lid,), (floor,), (weight,) = numbers_from("press.py")
    assert lid == pytest.approx(20, rel=0.01)
    assert floor - lid == pytest.approx(weight, rel=0.1)


# Percus and Yevick's g(r) is itself 10% too low at contact at the densest.
def test_the_gas_follows_theory(numbers_from):
    fraction, pressure, _, misfit = np.transpose(numbers_from("gas_structure.py"))
    assert pressure == pytest.approx((1 + fraction + fraction**2 - fraction**3) / (1 - fraction) ** 3, rel=0.02)
    assert (misfit < 0.05).all()
    assert Path("gas_structure.png").read_bytes().startswith(b"\x89PNG")
