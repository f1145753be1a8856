"""Bad input is a ValueError that names the cause and the cure."""

import re

import numpy as np
import pytest

import huygens
from huygens import Model, Scene, Tuning, bifurcation, fit, lyapunov, modes, poincare, resonance, run

BLOWING_UP = "parameter k = 1\ncoordinate x = 1\nx'' = k*x^3"
TIMES = np.arange(100) / 10


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: run("doubel"), "did you mean double?"),
        (lambda: run(3), "3 is not a system"),
        (lambda: run("missing.model"), "cannot read"),
        (lambda: run("double", angel1=1), "did you mean angle1?"),
        (lambda: run("double", angel1=[1.0, 2.0]), "did you mean angle1?"),
        (lambda: run("simple", angle=60), "write angle=60deg"),
        (lambda: run("simple", angle=[30, 60]), "write angle=30deg"),
        (lambda: run("simple", length=float("nan")), "length must be positive, not NaN"),
        (lambda: run("simple", length=[1.0, -1.0]), "length must be positive, not -1"),
        (lambda: run("simple", length=None), "length must be a number or text, not NoneType"),
        (lambda: run("simple", length=1j), "not complex"),
        (lambda: run("simple", length=[]), "length is empty"),
        (lambda: run("simple", length=[[1], [1, 2]]), "length is not an array"),
        (lambda: run("simple", length=[1, 2], mass=[1, 2, 3]), "length (2,) and mass (3,) do not broadcast"),
        (lambda: run("simple", length=1, settings={"length": 2}), "length is set twice"),
        (lambda: run("simple", duration=-1), "duration must be zero or more"),
        (lambda: run("simple", duration=1e7), "over the limit of 5e8"),
        (lambda: run("simple", length=np.ones((10**5, 1)), mass=np.ones(10**5)), "over the limit of 5e8"),
        (lambda: run("simple", threads=0), "threads must be from 1"),
        (lambda: run("simple", step=0.1), "chooses its own steps"),
        (lambda: run(BLOWING_UP, k=[2.0] * 20, threads=1), "at k=2: the motion"),
        (lambda: Model("coordinate a = 1\na'' = -2a"), "2 | a'' = -2a"),
        (lambda: Scene("simple", angle=[1, 2]), "only `run` takes an array"),
        (lambda: Scene.from_link("double?angle1"), "copy the whole link"),
        (lambda: huygens.map("double", x=0.5), 'write x=("NAME", A, B)'),
        (lambda: huygens.map("double", x=("angle1", 0.0, np.inf)), "needs a finite range"),
        (lambda: huygens.map("double", size=-4), "size must be from 1"),
        (lambda: huygens.map("double", size=2.5), "size must be a whole number"),
        (lambda: huygens.map("double", size=(2, 3, 4)), "cells across and up"),
        (lambda: huygens.map("double", size=10**9), "over the limit of 16384x16384"),
        (lambda: huygens.map("rope"), "has no map"),
        (lambda: huygens.map("double", executor="dask"), "client.get_executor()"),
        (lambda: huygens.map("double", tiles=4), "tiles is for an executor"),
        (lambda: poincare("driven", count=10**9), "limit of 1e8 points"),
        (lambda: bifurcation("driven", size=10**11), "limit of 1e8 points"),
        (lambda: bifurcation("driven", start=3), "use starts="),
        (lambda: run("simple", settings=[1]), "settings must be a dict"),
        (lambda: lyapunov("double", duration=0), "a duration above 0"),
        (lambda: resonance("double"), "no drive frequency"),
        (lambda: modes("rope"), "has no modes"),
        (lambda: Tuning(frequency=2, bounce=0.1), "from different tunings"),
        (lambda: Tuning(damping=0, stiffness=1).css(), "settle"),
        (lambda: fit("spring", (TIMES, 0 * TIMES)), "choose another column with value="),
        (lambda: fit("spring", (TIMES, TIMES[1:])), "columns of one length"),
        (lambda: fit("spring", np.sin(TIMES)), "the data have no headings"),
        (lambda: fit("spring", (TIMES, np.ones((100, 2)))), "has the shape (100, 2)"),
        (lambda: fit("spring", (TIMES, np.sin(TIMES)), from_=5, to=1), "from_= must be a time before to="),
        (lambda: fit("pendulm", (TIMES, np.sin(TIMES))), "or pendulum, periods or resonance"),
        (lambda: fit("pendulum", "missing.csv"), "check the path"),
        (lambda: run("simple").plot(y="angel"), "there is no column 'angel'"),
    ],
)
def test_it_is_refused_with_a_hint(call, words):
    with pytest.raises(ValueError, match=re.escape(words)):
        call()


def test_a_missing_column_lists_the_others():
    with pytest.raises(KeyError, match="the columns are t, angle"):
        run("simple")["x3"]


def test_a_doubt_is_a_warning_that_points_at_the_caller():
    with pytest.warns(UserWarning, match="raise skip=") as caught:
        table = poincare("driven", damping=0.01, drive_amplitude=0.1, skip=2, count=5)
    assert caught[0].filename == __file__
    assert table.warnings == [str(caught[0].message)]


def test_a_setting_called_as_an_option_is_can_be_told_from_it():
    model = "parameter rate = 1\ncoordinate x = 0\nx'' = rate"
    with pytest.warns(UserWarning, match='settings={"rate"'):
        assert run(model, rate=4, duration=1)["x"][-1] == pytest.approx(0.5)
    assert run(model, settings={"rate": 4}, rate=1, duration=1)["x"] == pytest.approx([0, 2])


def test_a_value_for_an_axis_is_not_dropped_in_silence():
    with pytest.warns(UserWarning, match="angle1 is an axis"):
        huygens.map("double", angle1=1, size=2)
