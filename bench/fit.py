"""Times `huygens fit pendulum` beside SciPy's least_squares, at ten times the rows, and a system's fit.

Usage: fit.py PATH/TO/huygens
"""

import json
import math
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import coupled
import numpy as np
from scipy.integrate import odeint
from scipy.optimize import approx_fprime, least_squares

REPEATS = 9
NOISE = 0.005
TOLERANCE = 1e-8  # as huygens integrates its last stage

# ω², linear, quadratic and dry friction, angle, angular velocity, offset.
TRUTH = np.array([9.81, 0.02, 0.005, 0.002, 1.2, 0.0, 0.02])
LOWER_BOUNDS = [0.0, 0.0, 0.0, 0.0, -np.inf, -np.inf, -np.inf]

# A child starts with its parent's peak memory, so a bare interpreter starts the one measured.
LAUNCHER = """
import os, sys
_, _, usage = os.wait4(os.spawnvp(os.P_NOWAIT, sys.argv[1], sys.argv[1:]), 0)
print(usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10), file=sys.stderr)
"""


class Result(NamedTuple):
    seconds: float
    period: float
    residual: float


def model(parameters: np.ndarray, times: np.ndarray) -> np.ndarray:
    """The angles, by odeint: with a Python equation it is several times faster than solve_ivp."""
    square, linear, quadratic, dry, angle, speed, offset = parameters.tolist()

    def rate(state: np.ndarray, _: float) -> tuple[float, float]:
        theta, omega = state.tolist()
        friction = (linear + quadratic * abs(omega)) * omega + dry * math.tanh(omega / 0.01)
        return omega, -square * math.sin(theta) - friction

    return odeint(rate, [angle, speed], times, rtol=TOLERANCE, atol=TOLERANCE)[:, 0] + offset


def write_record(folder: Path, rows: int, duration: float) -> Path:
    """A 69° swing that loses the same share of its energy, however long it is."""
    parameters = TRUTH.copy()
    parameters[1:4] *= 100.0 / duration
    times = np.arange(rows) * duration / rows
    angles = model(parameters, times) + np.random.default_rng(1).normal(0.0, NOISE, rows)
    path = folder / f"{rows}-{duration:g}.csv"
    table = np.column_stack([times, angles])
    np.savetxt(path, table, "%.6f", ",", header="t (s),angle (rad)", comments="")
    return path


def fit_with_scipy(path: Path, start: np.ndarray | None) -> Result:
    """With no start, it takes one from the spectrum and fits a growing window, as huygens does."""
    began = time.process_time()
    times, angles = np.loadtxt(path, delimiter=",", skiprows=1, unpack=True)
    rows = len(times)
    if start is None:
        peak = 1 + int(np.argmax(np.abs(np.fft.rfft(angles))[1:]))
        start = np.array([(2 * np.pi * peak / times[-1]) ** 2, 0.01, 0.01, 0.01, angles[0], 0, 0])
        rows = int(2.5 * len(times) / peak)

    def residuals(parameters: np.ndarray) -> np.ndarray:
        return model(parameters, times[:rows]) - angles[:rows]

    def slopes(parameters: np.ndarray) -> np.ndarray:
        """The default step drowns in the integrator's error, and the fit stalls."""
        return approx_fprime(parameters, residuals, 1e-5)

    while True:
        bounds, ftol = (LOWER_BOUNDS, np.inf), 1e-6 if rows >= len(times) else 1e-3
        fit = least_squares(residuals, start, slopes, bounds, x_scale="jac", ftol=ftol)
        if rows >= len(times):
            seconds = time.process_time() - began
            return Result(seconds, 2 * np.pi / np.sqrt(fit.x[0]), np.sqrt(np.mean(fit.fun**2)))
        start, rows = fit.x, int(2.5 * rows)


def command(huygens: str, path: Path) -> list[str]:
    return [huygens, "fit", "pendulum", str(path), "--json"]


def fit_with_huygens(huygens: str, path: Path) -> Result:
    """The whole process is timed: starting, reading the file, fitting and finding the errors."""
    began = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    printed = subprocess.run(command(huygens, path), check=True, capture_output=True).stdout
    seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - began
    report = json.loads(printed)
    return Result(seconds, report["period"], report["residual"])


def peak_megabytes(huygens: str, path: Path) -> float:
    launch = [sys.executable, "-I", "-S", "-c", LAUNCHER, *command(huygens, path)]
    return float(subprocess.run(launch, check=True, capture_output=True).stderr.split()[-1])


def compare(huygens: str, path: Path) -> None:
    ours = min(fit_with_huygens(huygens, path) for _ in range(REPEATS))
    results = {"huygens, no guess": ours}
    for name, start in [("no guess", None), ("started at the true values", TRUTH)]:
        results[f"SciPy, {name}"] = min(fit_with_scipy(path, start) for _ in range(3))
    print("| 5,000 rows | CPU time, ms | Times huygens's | Period, s | Residual, rad |")
    print("|---|--:|--:|--:|--:|")
    for name, (seconds, period, residual) in results.items():
        ratio = seconds / ours.seconds
        print(f"| {name} | {1e3 * seconds:,.0f} | {ratio:.1f} | {period:.6f} | {residual:.6f} |")


def scale(huygens: str, folder: Path) -> None:
    print("| Rows | Record, s | CPU time, ms | Time ratio | Peak memory, MB | Memory ratio |")
    print("|--:|--:|--:|--:|--:|--:|")
    measured: dict[int, tuple[float, float]] = {}
    for rows, duration in [(5_000, 100), (50_000, 100), (50_000, 1_000), (500_000, 1_000)]:
        path = write_record(folder, rows, duration)
        best = min(fit_with_huygens(huygens, path) for _ in range(REPEATS))
        if best.residual > 1.05 * NOISE:
            sys.exit(f"the fit of {rows} rows left a residual of {best.residual}")
        seconds, memory = measured[rows] = best.seconds, peak_megabytes(huygens, path)
        tenth = measured.get(rows // 10)
        ratios = [f"{seconds / tenth[0]:.1f}", f"{memory / tenth[1]:.1f}"] if tenth else ["", ""]
        cells = [f"{rows:,}", f"{duration:,}", f"{1e3 * seconds:,.0f}", ratios[0], f"{memory:.1f}"]
        print("|", " | ".join([*cells, ratios[1]]), "|")
    print("\nEach ratio is to the last record above it with a tenth of the rows.")


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as name:
        compare(sys.argv[1], write_record(Path(name), 5_000, 100))
        print()
        scale(sys.argv[1], Path(name))
        print()
        coupled.compare(sys.argv[1], Path(name))


if __name__ == "__main__":
    main()
