"""The forms of data that only Python has, and what a lab report needs."""

import datetime

import numpy as np
import pandas as pd
import pytest

import huygens

RUN = huygens.run("damped", length=0.8, duration=10, rate=50)
TIMES, ANGLES = np.asarray(RUN["t"]), np.asarray(RUN["angle"])
MOMENTS = [datetime.datetime(2024, 5, 6, 23, 59, 55) + datetime.timedelta(seconds=it) for it in TIMES]


@pytest.mark.parametrize(
    "times",
    [
        pd.to_datetime(MOMENTS),
        pd.to_timedelta(TIMES, unit="s"),
        [it.isoformat() for it in MOMENTS],
        [it.time() for it in MOMENTS],
        [it.strftime("%d/%m/%Y %H:%M:%S.%f") for it in MOMENTS],
    ],
)
def test_dates_and_times_are_seconds_whatever_their_heading_says(times):
    found = huygens.fit("pendulum", pd.DataFrame({"Time (ms)": times, "angle (rad)": ANGLES}), length=0.8)
    assert found["gravity"].value == pytest.approx(9.81, abs=1e-4)


def test_tables_are_combined_and_a_rulers_error_is_carried():
    table = {"t": TIMES, "angle (rad)": ANGLES}
    found = huygens.fit("pendulum", [table, pd.DataFrame(table)], length="80+-0.2cm")
    assert [name for name, _ in found.runs] == ["data 1", "data 2"]
    assert found["gravity"].shares["length"] == pytest.approx(9.81 / 400, rel=1e-3)
    assert found.runs[0][1]["gravity"].error == pytest.approx(9.81 / 400, rel=1e-3)


def test_a_question_names_the_keyword_that_settles_it():
    with pytest.raises(ValueError, match='length="80cm"'):
        huygens.fit("pendulum", (TIMES, ANGLES), length=80)
    drives = np.linspace(2, 8, 13)
    curve = {"ω (rad/s)": drives, "amplitude": 1 / np.hypot(4.8**2 - drives**2, 0.7 * drives)}
    assert huygens.fit("resonance", curve)["damping"].value == pytest.approx(0.7)
