"""What the map benchmarks share: timing rivals in turn, and heyoka at its best."""

import statistics
import subprocess
import time
from collections.abc import Callable
from typing import Any, NamedTuple

import heyoka as hy
import numpy as np

DURATION = 10.0
GRAVITY = 9.81
BATCHES = (4, 8, 16)
# A small map is over so soon that it needs more tries for a quiet one.
LEAST_TRIES, LEAST_CELLS = 5, 25 * 32 * 32


class Timing(NamedTuple):
    microseconds: float
    error: float


# A trial does the timed work, and returns a way to get its median error.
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
    return [Timing(1e6 * seconds / cells, error) for seconds, error in zip(best, errors, strict=True)]


def grid(side: int, reach: float, variables: int) -> np.ndarray:
    """Starts at rest, with the first two variables at the centres of a map's cells."""
    centres = reach * (2 * np.arange(side) + 1 - side) / side
    starts = np.zeros((variables, side * side))
    starts[0], starts[1] = np.tile(centres, side), np.repeat(centres, side)
    return starts


def heyoka(
    system: list[Any], starts: np.ndarray, tolerance: float, batch: int, error: Callable[[np.ndarray], float]
) -> Trial:
    """heyoka's batch integrator. Compiling it is not timed."""
    solver = hy.taylor_adaptive_batch(system, np.zeros((len(system), batch)), tol=tolerance)

    def trial() -> Callable[[], float]:
        ends = np.empty_like(starts)
        for first in range(0, starts.shape[1], batch):
            solver.state[:] = starts[:, first : first + batch]
            solver.set_time(0.0)
            solver.propagate_until(DURATION)
            ends[:, first : first + batch] = solver.state
        return lambda: error(ends)

    return trial


def program(command: list[str], error: Callable[[list[float]], float] = statistics.median) -> Trial:
    """A whole process, which prints a CSV whose last column gives the error."""

    def trial() -> Callable[[], float]:
        # Leaving descriptors open lets Python spawn it without copying this large process.
        text = subprocess.run(command, capture_output=True, check=True, text=True, close_fds=False).stdout
        return lambda: error([float(row.split(",")[-1]) for row in text.split()[1:]])

    return trial


def matched(peers: list[Trial], ours: Callable[[float], Trial]) -> float:
    """The loosest tolerance of ours that is as accurate as the best of the peers."""
    error = min(peer()() for peer in peers)
    tolerances = (float(f"{10 ** (-quarter / 4):.1e}") for quarter in range(16, 61))
    return next((it for it in tolerances if ours(it)()() <= error), 1e-15)


def compare(label: str, peers: list[Trial], ours: Callable[[float], Trial], cells: int) -> None:
    """Prints a row: the quickest peer, beside the loosest tolerance of ours that is as accurate."""
    tolerance = matched(peers, ours)
    *timings, mine = race([*peers, ours(tolerance)], cells)
    best = min(timings)
    print(
        f"| {label} | {BATCHES[timings.index(best) % len(BATCHES)]}"
        f" | {best.microseconds:.1f} | {best.error:.1e} | {tolerance:g}"
        f" | {mine.microseconds:.1f} | {mine.error:.1e} | {best.microseconds / mine.microseconds:.2f}× |",
        flush=True,
    )
