"""Times `huygens map` beside heyoka at equal error, for built-in and typed models.

Usage: maps.py PATH/TO/huygens PATH/TO/rk4
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import heyoka as hy
import numpy as np
from racing import BATCHES, DURATION, GRAVITY, Trial, compare, grid, heyoka, program, race

MODELS = Path(__file__).parent.parent / "models"
TYPED_DOUBLE = """
coordinate angle1 = 0deg
coordinate angle2 = 0deg
body upper = 1 at (sin(angle1), -cos(angle1))
body lower = 1 at (sin(angle1) + sin(angle2), -cos(angle1) - cos(angle2))
"""


class Case(NamedTuple):
    """A system for both sides, each of which starts at rest and is judged by the same measure."""

    name: str
    arguments: list[str]
    system: list[Any]
    reach: float
    # The error of heyoka's last states, and of our last column, given the starts.
    their_error: Callable[[np.ndarray, np.ndarray], float]
    our_error: Callable[[np.ndarray, list[float]], float]


def chain(name: str, arguments: list[str], masses: list[float], lengths: list[float], zero: float) -> Case:
    """Bobs on rods, by Hamilton's equations. `zero` is our energy when they hang at rest."""
    n = len(masses)
    below = [sum(masses[i:]) for i in range(n)]
    torques = [GRAVITY * below[i] * lengths[i] for i in range(n)]
    level = sum(torques)

    def inertia(i: int, j: int) -> float:
        return below[max(i, j)] * lengths[i] * lengths[j]

    q, p = ([hy.expression(f"{letter}{i}") for i in range(n)] for letter in "qp")
    pairs = [(i, j) for i in range(n) for j in range(i + 1, n)]
    # Gaussian elimination on the symmetric mass matrix gives the speeds.
    matrix = {(i, j): inertia(i, j) * hy.cos(q[i] - q[j]) for i, j in pairs} | {(i, i): inertia(i, i) for i in range(n)}
    speeds = list(p)
    for k, i in pairs:
        factor = matrix[k, i] / matrix[k, k]
        speeds[i] -= factor * speeds[k]
        matrix |= {(i, j): matrix[i, j] - factor * matrix[k, j] for j in range(i, n)}
    for i in reversed(range(n)):
        speeds[i] = (speeds[i] - sum(matrix[i, j] * speeds[j] for j in range(i + 1, n))) / matrix[i, i]
    pulls = [-torques[i] * hy.sin(q[i]) for i in range(n)]
    for i, j in pairs:
        exchange = inertia(i, j) * (speeds[i] * speeds[j] * hy.sin(q[i] - q[j]))
        pulls[i], pulls[j] = pulls[i] - exchange, pulls[j] + exchange

    def energy(state: np.ndarray) -> np.ndarray:
        angles, momenta = state[:n], state[n:].T
        mass = np.array([[inertia(i, j) * np.cos(angles[i] - angles[j]) for j in range(n)] for i in range(n)])
        kinetic = (momenta * np.linalg.solve(mass.T, momenta[..., None])[..., 0]).sum(axis=1) / 2
        return kinetic + np.array(torques) @ (1 - np.cos(angles))

    return Case(
        name,
        [*arguments, "--x", "angle1=-pi..pi", "--y", "angle2=-pi..pi", "--measure", "energy"],
        list(zip(q + p, speeds + pulls, strict=True)),
        np.pi,
        lambda starts, ends: float(np.median(abs(energy(ends) - energy(starts)))) / level,
        lambda starts, values: float(np.median(abs(np.array(values) - zero - energy(starts)))) / level,
    )


def magnetic() -> Case:
    """The gallery's model. It has friction, so its error is in the last x, against 80-bit floats."""
    x, z, u, w = hy.make_vars("x", "z", "u", "w")
    side = np.sqrt(3) / 2
    offsets = [(x - a, z - b) for a, b in [(0.0, -1.0), (-side, 0.5), (side, 0.5)]]
    weights = [(a**2 + b**2 + 0.25**2) ** -1.5 for a, b in offsets]
    pulls = [
        hy.sum([offset[axis] * weight for offset, weight in zip(offsets, weights, strict=True)]) for axis in (0, 1)
    ]
    system = [(x, u), (z, w), (u, -0.5 * x - 0.2 * u - pulls[0]), (w, -0.5 * z - 0.2 * w - pulls[1])]
    fine = hy.taylor_adaptive(system, np.zeros(4, np.longdouble), fp_type=np.longdouble)
    truths: dict[int, np.ndarray] = {}

    def last_x(start: np.ndarray) -> float:
        fine.state[:], fine.time = start, np.longdouble(0)
        fine.propagate_until(np.longdouble(DURATION))
        return float(fine.state[0])

    def error(starts: np.ndarray, values: Any) -> float:
        if starts.size not in truths:
            truths[starts.size] = np.array([last_x(start) for start in starts.T])
        return float(np.median(abs(values - truths[starts.size])))

    arguments = [str(MODELS / "magnetic.model"), "--measure", "x"]
    return Case("typed magnetic", arguments, system, 2.5, lambda starts, ends: error(starts, ends[0]), error)


def ours(binary: str, case: Case, side: int, tolerance: float, threads: int = 1) -> Trial:
    options = f"--size {side} --duration {DURATION} --tol {tolerance} --threads {threads}"
    starts = grid(side, case.reach, len(case.system))
    return program([binary, "map", *case.arguments, *options.split()], lambda it: case.our_error(starts, it))


def contest(binary: str, case: Case, side: int, tolerance: float) -> None:
    starts = grid(side, case.reach, len(case.system))
    peers = [
        heyoka(case.system, starts, tolerance, batch, lambda it: case.their_error(starts, it)) for batch in BATCHES
    ]
    compare(f"{case.name} | {tolerance:g}", peers, lambda it: ours(binary, case, side, it), side * side)


def first_result(binary: str, case: Case) -> None:
    """From the model's text, or heyoka's expressions, to one trajectory."""

    def seconds(work: Callable[[], object]) -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    def theirs() -> None:
        hy.llvm_state.clear_memcache()
        hy.taylor_adaptive(case.system, [1.0] * len(case.system), tol=1e-12).propagate_until(DURATION)

    command = [binary, "map", *case.arguments, "--size", "2"]
    mine = min(
        seconds(lambda: subprocess.run(command, capture_output=True, check=True, close_fds=False)) for _ in range(9)
    )
    print(f"| {case.name} | {1e3 * min(seconds(theirs) for _ in range(3)):.0f} | {1e3 * mine:.1f} |", flush=True)


def main(binary: str, rk4: str, folder: Path) -> None:
    # heyoka would otherwise keep compiled code on disk, and a first result would not be the first.
    hy.llvm_state.set_diskcache_enabled(False)
    (folder / "double.model").write_text(TYPED_DOUBLE)
    double = chain("built-in double", ["double"], [1, 1], [1, 1], 0)
    uneven = ["double", "mass1=3", "mass2=0.5", "length1=0.7", "length2=1.3"]
    typed = [
        chain("typed double", [str(folder / "double.model")], [1, 1], [1, 1], -3 * GRAVITY),
        chain("typed triple", [str(MODELS / "triple.model"), "angle3=0"], [1, 1, 1], [1, 1, 1], -6 * GRAVITY),
        magnetic(),
    ]
    print("| System | heyoka's tol | Batch | µs | Error | Our `--tol` | µs | Error | Speed |")
    print("|---|---|---|---|---|---|---|---|---|")
    for case in [*typed, double]:
        for tolerance in (1e-6, 1e-9, 1e-12):
            contest(binary, case, 64, tolerance)
    contest(binary, chain("built-in, uneven arms", uneven, [3, 0.5], [0.7, 1.3], 0), 64, 1e-9)
    print("\n| From text to a first result, ms | heyoka | huygens |\n|---|---|---|")
    for case in typed:
        first_result(binary, case)
    [scalar] = race([program([rk4])], 32 * 32)
    print(f"\nScalar RK4, step 0.001: {scalar.microseconds:.0f} µs at an error of {scalar.error:.1e}.")
    for case in (double, typed[1]):
        one, two = race([ours(binary, case, 128, 1e-12, threads) for threads in (1, 2)], 128 * 128)
        print(f"On the {case.name}, two threads are {one.microseconds / two.microseconds:.2f}× one.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(sys.argv[1], sys.argv[2], Path(temporary))
