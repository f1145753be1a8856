"""Arrays of settings."""

import sys

import numpy as np
import pandas as pd
import pytest

import huygens


def assert_each_is_its_own_run(system, arrays, **options):
    together = huygens.run(system, **arrays, **options)
    for index in np.ndindex(together["t"].shape[:-1]):
        alone = huygens.run(system, **{name: it[index] for name, it in together.varied.items()}, **options)
        for name, values in alone.items():
            assert together[name][index].tobytes() == values.tobytes(), (name, index)


@pytest.mark.filterwarnings("ignore:the start breaks a constraint")
@pytest.mark.parametrize("system", [name for name in huygens.systems if huygens.Model(name).text])
def test_a_lane_has_the_bits_of_a_run_alone(system):
    settings = [it for it in huygens.Model(system).settings.values() if it.default]
    # A shorter string would not reach its bob.
    shares = np.linspace(1.1 if system == "slack" else 0.9, 1, 12)
    arrays = {it.name: it.default * shares for it in [settings[0], settings[-1]]}
    assert_each_is_its_own_run(system, arrays, duration=1, method="adaptive", threads=1)


def test_lanes_are_refilled_and_shared_among_threads_with_no_change():
    # A length of 1 or a mass of 1 gives a shorter tape than the others do.
    grid = {"angle1": np.linspace(0.1, 3, 20)[:, None], "length2": [0.5, 0.7, 1, 1.3, 2]}
    for threads in 1, 3:
        assert_each_is_its_own_run("double", grid, duration=2, threads=threads)


def test_rows_far_apart_keep_the_turns_of_a_spring_pendulum():
    assert_each_is_its_own_run("elastic", {"angular_velocity": np.linspace(8, 12, 9)}, rate=0.5, threads=1)


@pytest.mark.parametrize(
    ("system", "arrays", "options"),
    [
        ("simple", {"angle": np.linspace(0.1, 3, 9)}, {}),
        ("simple", {"angle": np.linspace(0.1, 3, 9)}, {"method": "verlet"}),
        ("double", {"angle1": np.linspace(0.1, 3, 9)}, {"duration": 0, "threads": 1}),
        ("rope", {"links": [5, 10]}, {"duration": 0.2}),
        ("spring", {"frequency": [1, 2, 3]}, {"damping_ratio": 0.3}),
    ],
)
def test_closed_forms_fixed_steps_and_ropes_take_arrays_too(system, arrays, options):
    assert_each_is_its_own_run(system, arrays, **options)


def test_an_array_may_hold_units():
    table = huygens.run("simple", angle=["30deg", 0.25, "-90deg"], duration=0)
    np.testing.assert_allclose(table["angle"], [[np.pi / 6], [0.25], [-np.pi / 2]])


def test_pandas_takes_a_table():
    table = huygens.run("double", duration=1)
    frame = pd.DataFrame(table)
    assert list(frame) == list(table)
    np.testing.assert_array_equal(frame["x2"], table["x2"])


def test_many_runs_flatten_to_one_long_table():
    table = huygens.run("simple", angle=[[0.1], [0.2]], length=[1, 2, 3], duration=1)
    frame = pd.DataFrame(table.flat())
    assert len(frame) == 2 * 3 * 61
    np.testing.assert_array_equal(frame.query("initial_angle == 0.2 and length == 2")["angle"], table["angle"][1, 1])


def test_a_million_rows_have_no_python_object_each():
    huygens.run("spring")
    before = sys.getallocatedblocks()
    table = huygens.run("spring", duration=10, rate=100_000)
    assert sys.getallocatedblocks() - before < 1000
    assert all(it.shape == (1_000_001,) and it.dtype == np.float64 and it.flags.c_contiguous for it in table.values())
