"""Models that hit, stop, diverge or have their start moved."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import huygens

STONE = "coordinate y = 1m\nbody stone = 1 at (0, y)\n"
STOPS = STONE + "when y < 0: stop"
BLOWS_UP = "parameter k = 1\nvariable x = 1\nx' = k*x^2"
FALL = (2 / 9.81) ** 0.5


@pytest.fixture(params=[None, 3])
def sharing(request):
    with ThreadPoolExecutor(2) as executor:
        yield {"executor": executor, "tiles": request.param} if request.param else {}


def test_events_are_the_bounces_of_a_geometric_series():
    events = huygens.run(STONE + "limit y >= 0 bounce 0.5", duration=1.2, events=True)
    assert events["t"] == pytest.approx(FALL * np.array([1, 2, 2.5]), abs=1e-14)
    assert list(events["line"]) == [3, 3, 3]
    assert events.units["t"] == "s" and "<svg" in events.to_svg()
    assert "<svg" in huygens.run(STOPS, duration=0.1, events=True).to_svg()
    with pytest.raises(ValueError, match="one at a time"):
        huygens.run(STOPS, y=[1, 2], events=True)
    with pytest.raises(ValueError, match="no events"):
        huygens.run("double", events=True)


def test_a_stop_is_the_last_row(sharing):
    alone = huygens.run(STOPS, rate=10, **sharing)
    assert alone["t"] == pytest.approx([0, 0.1, 0.2, 0.3, 0.4, FALL], abs=1e-14)
    together = huygens.run(STOPS, y=[1, 1000], rate=10, **sharing)
    assert np.array_equal(together["y"][0, :6], alone["y"])
    assert np.isnan(together["y"]).sum(axis=1).tolist() == [95, 0]
    assert "NaN" not in together.to_svg()


def test_runs_that_diverge_are_counted_and_the_rest_are_kept(sharing):
    with pytest.warns(UserWarning, match="2 of 3 runs .* at x=2") as caught:
        runs = huygens.run(BLOWS_UP, x=[2, -1, 3], duration=1, **sharing)
    assert runs.warnings == [str(it.message) for it in caught]
    assert np.isnan(runs["x"][[0, 2]]).all()
    assert runs["x"][1] == pytest.approx(-1 / (1 + runs["t"][1]), abs=1e-12)
    with pytest.raises(ValueError, match="no run could be followed: at x=2"):
        huygens.run(BLOWS_UP, x=[2, 3, 4], duration=1, **sharing)


def test_a_moved_start_is_noted(sharing):
    rod = "coordinate x = 0m\ncoordinate y = -1m\nbody bob = 1 at (x, y)\nrod (0, 0) bob = 1"
    assert huygens.run(rod, **sharing).warnings == []
    with pytest.warns(UserWarning, match="was moved"):
        assert huygens.run(rod, y=[-1, -1, -2], **sharing)["y"][:, 0] == pytest.approx(-1)


def test_a_map_counts_its_lost_cells_but_not_those_that_never_stop(sharing):
    axes = {"x": ("x", -4, 4), "y": ("k", 1, 2), "size": (2, 3), "duration": 1}
    with pytest.warns(UserWarning, match="3 of 6 cells"):
        assert len(huygens.map(BLOWS_UP, measure="x", **axes, **sharing).warnings) == 1
    axes = {"x": ("y", 0, 12), "y": ("y_rate", -1, 1), "size": (2, 1), "duration": 1}
    stops = huygens.map(STOPS, measure="stop-time", **axes, **sharing)
    assert stops[0] == pytest.approx([3**0.5 * FALL, np.nan], nan_ok=True) and stops.warnings == []


def test_a_mode_that_needs_its_friction_has_a_decay():
    with pytest.warns(UserWarning, match="friction|goes round"):
        modes = huygens.modes("variable x = 1\nvariable y = 0\nx' = -0.5*x + y\ny' = -x - 0.5*y")
    assert modes.decays == pytest.approx([0.5]) and modes.frequencies == pytest.approx([0.5 / np.pi])
    assert huygens.modes("double").decays is None


def test_an_exponent_that_sticking_wipes_out_is_minus_infinity():
    spectrum = huygens.lyapunov("belt", duration=200)
    assert spectrum.exponents[1] == -np.inf and abs(spectrum.exponents[0]) < 0.02
    assert spectrum.convergence[-1, 1:].tolist() == spectrum.exponents.tolist()
    assert "NaN" not in spectrum.to_svg()
    resting = huygens.lyapunov(STONE + "limit y >= 0", duration=20)
    assert resting.convergence[-1, 1:].tolist() == [-np.inf] * 2 and "NaN" not in resting.to_svg()
    assert np.isfinite(spectrum.plot().get_ylim()).all()
