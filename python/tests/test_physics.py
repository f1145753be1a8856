"""Results against closed forms."""

import numpy as np
import pandas as pd
import pytest

import huygens

TIMES = np.arange(400) / 50
RINGING = 0.3 + 0.05 * np.exp(-0.2 * TIMES) * np.cos(8 * TIMES)


def test_typed_oscillators_in_lanes_follow_their_cosines():
    stiffness = np.linspace(1.5, 40, 50)
    table = huygens.run("parameter k = 1\ncoordinate x = 1\nx'' = -k*x", k=stiffness)
    np.testing.assert_allclose(table["x"], np.cos(np.sqrt(stiffness)[:, None] * table["t"]), rtol=0, atol=1e-10)


def test_a_map_has_x_across_and_y_up():
    model = "coordinate q = 1\nq'' = -4*q"
    cells = huygens.map(model, x=("q", 0, 3), y=("q_rate", -2, 2), size=(6, 4), duration=1, measure="q")
    np.testing.assert_allclose(cells.x, [0.25, 0.75, 1.25, 1.75, 2.25, 2.75])
    np.testing.assert_allclose(cells, cells.x * np.cos(2) + cells.y[:, None] / 2 * np.sin(2), rtol=0, atol=1e-10)


def test_a_double_pendulum_has_the_textbook_modes():
    found = huygens.modes("double")
    signs = np.array([-1, 1])
    np.testing.assert_allclose(found.frequencies, np.sqrt(9.81 * (2 + signs * np.sqrt(2))) / (2 * np.pi), rtol=1e-13)
    np.testing.assert_allclose(found.shapes[:, 1] / found.shapes[:, 0], -signs * np.sqrt(2), rtol=1e-12)
    assert found.balance == pytest.approx({"angle1": 0, "angle2": 0}, abs=1e-12)


def test_an_overdamped_springs_exponents_are_its_roots():
    spectrum = huygens.lyapunov("coordinate x = 1\nx'' = -3*x' - 2*x", duration=200)
    np.testing.assert_allclose(spectrum.exponents, [-1, -2], atol=1e-6)
    np.testing.assert_array_equal(spectrum.convergence[-1], [200, *spectrum.exponents])


def test_a_linear_resonance_is_lorentzian():
    model = "parameter w = 1\ncoordinate x = 0\nx'' = -x - 0.5*x' + cos(w*t)\nperiod 2*pi/w"
    curve = huygens.resonance(model, x=("w", 0.5, 1.5), size=5, count=2)
    for sweep in "amplitude_up", "amplitude_down":
        np.testing.assert_allclose(curve[sweep], 1 / np.hypot(1 - curve["w"] ** 2, 0.5 * curve["w"]), rtol=1e-7)


def test_a_tuning_converts_its_words():
    tuning = huygens.Tuning(frequency=2, damping_ratio=0.5, mass="3kg")
    assert (tuning.stiffness, tuning.damping) == pytest.approx((3 * (4 * np.pi) ** 2, 12 * np.pi))
    assert huygens.Tuning(**tuning.settings) == tuning
    assert huygens.Tuning(damping=0, stiffness=1).settle_time == np.inf


@pytest.mark.parametrize(
    "data",
    [
        (TIMES, RINGING),
        [list(TIMES), list(RINGING)],
        (TIMES, np.ma.masked_greater(np.where(TIMES == 1, 99, RINGING), 9)),
        pd.DataFrame({"time (ms)": 1000 * TIMES, "note": "fine", "height (m)": RINGING}),
        pd.DataFrame({"height": RINGING}, index=TIMES),
        pd.DataFrame({"time": pd.to_timedelta(TIMES, "s"), "height": RINGING}),
        pd.DataFrame({"time": pd.Timestamp("2020-01-01", tz="UTC") + pd.to_timedelta(TIMES, "s"), "height": RINGING}),
    ],
)
def test_a_spring_is_found_in_any_form_of_data(data):
    found = huygens.fit("spring", data)
    assert float(found["stiffness"]) == pytest.approx(8**2 + 0.2**2, rel=1e-6)
    assert float(found["damping"]) == pytest.approx(0.4, rel=1e-5)
    np.testing.assert_allclose(found.curves[0].fit, found.curves[0].data, atol=1e-7)


def test_a_typed_model_is_fitted_and_replayed():
    model = huygens.Model("parameter k = 55\nparameter c = 0.3\ncoordinate x = 1\nx'' = -k*x - c*x'")
    found = huygens.fit(model, (TIMES, RINGING - 0.3), free="k, c")
    assert (found["k"].value, found["c"].value) == pytest.approx((64.04, 0.4), rel=1e-5)
    replay = huygens.run(found.scene, rate=50, duration=TIMES[-1])
    np.testing.assert_allclose(replay["x"], RINGING - 0.3, atol=1e-6)


def test_a_table_of_periods_gives_gravity():
    lengths = np.linspace(0.2, 1.2, 8)
    periods = 2 * np.pi * np.sqrt(lengths / 9.8) + 1e-4 * (-1) ** np.arange(8)
    found = huygens.fit("periods", {"length (m)": lengths, "period (s)": periods})
    assert found["gravity"].value == pytest.approx(9.8, abs=0.005)
