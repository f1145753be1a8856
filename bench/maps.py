"""Times `huygens map` beside heyoka on the double pendulum, at equal energy error.

Usage: maps.py PATH/TO/huygens PATH/TO/rk4
"""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from typing import NamedTuple

import heyoka as hy
import numpy as np

DURATION = 10.0
GRAVITY = 9.81
# A small map is over so soon that it needs more tries for a quiet one.
LEAST_TRIES, LEAST_CELLS = 5, 25 * 32 * 32


class Arms(NamedTuple):
    mass1: float
    mass2: float
    length1: float
    length2: float


class Timing(NamedTuple):
    microseconds: float
    error: float


# A trial returns the median energy error of its trajectories.
Trial = Callable[[], Callable[[], float]]


def race(trials: list[Trial], cells: int) -> list[Timing]:
    """Runs the trials in turn, so that they share any noise, and keeps each one's best time."""
    best, errors = [float("inf")] * len(trials), [0.0] * len(trials)
    for _ in range(max(LEAST_TRIES, LEAST_CELLS // cells)):
        for index, trial in enumerate(trials):
            start = time.perf_counter()
            error = trial()
            best[index] = min(best[index], time.perf_counter() - start)
            errors[index] = error()
    return [Timing(1e6 * seconds / cells, error) for seconds, error in zip(best, errors)]


def energy(arms: Arms, state: np.ndarray) -> np.ndarray:
    m1, m2, l1, l2 = arms
    a1, a2, w1, w2 = state
    kinetic = (m1 + m2) * (l1 * w1) ** 2 / 2 + m2 * (l2 * w2) ** 2 / 2
    kinetic += m2 * l1 * l2 * w1 * w2 * np.cos(a1 - a2)
    return kinetic - GRAVITY * ((m1 + m2) * l1 * np.cos(a1) + m2 * l2 * np.cos(a2))


def heyoka(arms: Arms, side: int, tolerance: float) -> Trial:
    """heyoka in batches of four. Compiling it is not timed."""
    m1, m2, l1, l2 = arms
    a1, a2, w1, w2 = hy.make_vars("a1", "a2", "w1", "w2")
    sin, cos = hy.sin(a1 - a2), hy.cos(a1 - a2)
    upper = -m2 * l2 * sin * w2**2 - (m1 + m2) * GRAVITY * hy.sin(a1)
    lower = l1 * sin * w1**2 - GRAVITY * hy.sin(a2)
    determinant = m1 + m2 * sin**2
    system = [
        (a1, w1),
        (a2, w2),
        (w1, (upper - m2 * cos * lower) / (l1 * determinant)),
        (w2, ((m1 + m2) * lower - cos * upper) / (l2 * determinant)),
    ]
    solver = hy.taylor_adaptive_batch(system, np.zeros((4, 4)), tol=tolerance)
    centres = np.pi * (2 * np.arange(side) + 1 - side) / side
    starts = np.zeros((4, side * side))
    starts[0], starts[1] = np.tile(centres, side), np.repeat(centres, side)
    level = GRAVITY * ((m1 + m2) * l1 + m2 * l2)

    def trial() -> Callable[[], float]:
        ends = np.empty_like(starts)
        for first in range(0, side * side, 4):
            solver.state[:] = starts[:, first : first + 4]
            solver.set_time(0.0)
            solver.propagate_until(DURATION)
            ends[:, first : first + 4] = solver.state
        return lambda: float(np.median(abs(energy(arms, ends) - energy(arms, starts))) / level)

    return trial


def program(command: list[str]) -> Trial:
    """A whole process, which prints a CSV whose last column is the energy error."""

    def trial() -> Callable[[], float]:
        # Leaving descriptors open lets Python spawn it without copying this large process.
        text = subprocess.run(command, capture_output=True, check=True, text=True, close_fds=False).stdout
        return lambda: statistics.median(float(row.split(",")[-1]) for row in text.split()[1:])

    return trial


def huygens(binary: str, arms: Arms, side: int, tolerance: float, threads: int = 1) -> Trial:
    settings = [f"{name}={value}" for name, value in arms._asdict().items()]
    grid = f"--x angle1=-pi..pi --y angle2=-pi..pi --size {side}x{side} --duration {DURATION}"
    options = f"--measure energy-error --tol {tolerance} --threads {threads}"
    return program([binary, "map", "double", *settings, *grid.split(), *options.split()])


def matching_tolerance(binary: str, arms: Arms, side: int, error: float) -> float:
    """The loosest tolerance, of four a decade, at which our median error is no more than this."""
    tolerances = (float(f"{10 ** (-quarter / 4):.1e}") for quarter in range(16, 61))
    return next((it for it in tolerances if huygens(binary, arms, side, it)()() <= error), 1e-15)


def main(binary: str, rk4: str) -> None:
    unit = Arms(1, 1, 1, 1)
    cases = [(unit, 32, 1e-9), (unit, 96, 1e-9), (unit, 96, 1e-6), (unit, 96, 1e-12)]
    cases += [(Arms(3, 0.5, 0.7, 1.3), 64, 1e-9), (Arms(0.4, 5, 1.5, 0.5), 64, 1e-9)]
    print("| m₁ m₂ L₁ L₂ | Cells | heyoka's tol | µs | Error | Our `--tol` | µs | Error | Speed |")
    print("|---|---|---|---|---|---|---|---|---|")
    for arms, side, tolerance in cases:
        peer = heyoka(arms, side, tolerance)
        matched = matching_tolerance(binary, arms, side, peer()())
        theirs, ours = race([peer, huygens(binary, arms, side, matched)], side * side)
        print(
            f"| {' '.join(map(str, arms))} | {side}×{side} | {tolerance:g}"
            f" | {theirs.microseconds:.1f} | {theirs.error:.1e} | {matched:g}"
            f" | {ours.microseconds:.1f} | {ours.error:.1e}"
            f" | {theirs.microseconds / ours.microseconds:.2f}× |",
            flush=True,
        )
    [scalar] = race([program([rk4])], 32 * 32)
    print(f"\nScalar RK4, step 0.001: {scalar.microseconds:.0f} µs at an error of {scalar.error:.1e}.")
    one, two = race([huygens(binary, unit, 192, 1e-12, threads) for threads in (1, 2)], 192 * 192)
    print(
        f"At the default tolerance on 192×192: {one.microseconds:.1f} µs at {one.error:.1e};"
        f" two threads are {one.microseconds / two.microseconds:.2f}× one."
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
