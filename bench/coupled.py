"""Times a fit of two coupled pendulums, to both angles, beside SciPy with a compiled equation."""

import json
import math
import resource
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numba
import numpy as np
from scipy.integrate import odeint
from scipy.optimize import approx_fprime, least_squares

REPEATS = 7
NOISE = 0.005
TOLERANCE = 1e-8  # as huygens integrates its last stage
DURATION, RATE = 40, 60

# Length and stiffness; the angles and their rates; the offsets.
TRUTH = np.array([0.8, 1.7, 0.35, 0.0, 0.0, 0.0, 0.02, -0.01])
GUESS = np.array([1.0, 1.0])  # the defaults of models/coupled.model


class Result(NamedTuple):
    seconds: float
    length: float
    stiffness: float
    residual: float


def equation(state: np.ndarray, _: float, length: float, stiffness: float) -> np.ndarray:
    """Bobs of 1 kg on pivots 1 m apart, joined by a spring that rests at 1 m."""
    sin1, cos1, sin2, cos2 = math.sin(state[0]), math.cos(state[0]), math.sin(state[1]), math.cos(state[1])
    across, up = 1.0 + length * (sin2 - sin1), length * (cos1 - cos2)
    pull = stiffness * (1.0 - 1.0 / math.sqrt(across * across + up * up))
    first = pull * (across * cos1 + up * sin1) - 9.81 * sin1
    second = -pull * (across * cos2 + up * sin2) - 9.81 * sin2
    return np.array([state[2], state[3], first / length, second / length])


rate = numba.njit(equation, fastmath=True)


def model(unknowns: np.ndarray, times: np.ndarray, tolerance: float = TOLERANCE) -> np.ndarray:
    """By odeint, which calls the compiled equation with no Python between; solve_ivp does not."""
    states = odeint(rate, unknowns[2:6], times, tuple(unknowns[:2]), rtol=tolerance, atol=tolerance)
    return np.asarray(states[:, :2] + unknowns[6:])


def write_record(path: Path) -> None:
    times = np.arange(DURATION * RATE) / RATE
    angles = model(TRUTH, times, 1e-12) + np.random.default_rng(1).normal(0.0, NOISE, (len(times), 2))
    header = "t (s),angle1 (rad),angle2 (rad)"
    np.savetxt(path, np.column_stack([times, angles]), "%.6f", ",", header=header, comments="")


def fit_with_scipy(path: Path, start: np.ndarray | None, growth: float) -> Result:
    """From the guess it fits a growing window, since a fit of the whole slips cycles."""
    began = time.process_time()
    table = np.loadtxt(path, delimiter=",", skiprows=1)
    times, angles, rows, tolerance = table[:, 0], table[:, 1:], len(table), TOLERANCE
    if start is None:
        start, rows = np.concatenate([GUESS, angles[0], np.zeros(4)]), 3 * RATE

    def residuals(unknowns: np.ndarray) -> np.ndarray:
        return (model(unknowns, times[:rows], tolerance) - angles[:rows]).ravel()

    def slopes(unknowns: np.ndarray) -> np.ndarray:
        """The default step drowns in the integrator's error."""
        return np.asarray(approx_fprime(unknowns, residuals, 0.1 * math.sqrt(tolerance)))

    while True:
        is_last = rows >= len(times)
        tolerance, ftol = (TOLERANCE, 1e-6) if is_last else (1e-6, 1e-2)
        fit = least_squares(residuals, start, slopes, method="lm", x_scale="jac", ftol=ftol)
        if is_last:
            return Result(time.process_time() - began, fit.x[0], fit.x[1], np.sqrt(np.mean(fit.fun**2)))
        start, rows = fit.x, int(growth * rows)


def fit_with_huygens(huygens: str, path: Path) -> Result:
    """The whole process is timed: starting, deriving the equations, fitting and finding the errors."""
    command = [huygens, "fit", "coupled", str(path), "--free", "length,stiffness", "--json"]
    began = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    report = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - began
    residual = math.hypot(report["angle1_residual"], report["angle2_residual"]) / math.sqrt(2)
    return Result(seconds, report["length"], report["stiffness"], residual)


def compare(huygens: str, folder: Path) -> None:
    """Each is run in turn, and keeps its least CPU time among the fits that reach the noise."""
    path = folder / "coupled.csv"
    write_record(path)
    rivals: dict[str, list[Callable[[], Result]]] = {
        "huygens, from the defaults": [lambda: fit_with_huygens(huygens, path)],
        "SciPy, from the defaults": [
            lambda: fit_with_scipy(path, None, 4),
            lambda: fit_with_scipy(path, None, 14),
        ],
        "SciPy, started at the true values": [lambda: fit_with_scipy(path, TRUTH, 1)],
    }
    results: dict[str, list[Result]] = {name: [] for name in rivals}
    for _ in range(REPEATS):
        for name, ways in rivals.items():
            results[name] += [result for way in ways if (result := way()).residual < 1.05 * NOISE]
    best = {name: min(found) for name, found in results.items()}
    ours = next(iter(best.values())).seconds
    print("| Two angles, 2,400 rows | CPU time, ms | Times huygens's | Length, m | Stiffness, N/m |")
    print("|---|--:|--:|--:|--:|")
    for name, (seconds, length, stiffness, _) in best.items():
        print(f"| {name} | {1e3 * seconds:,.0f} | {seconds / ours:.1f} | {length:.6f} | {stiffness:.5f} |")
