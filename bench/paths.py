"""Times one path, a Lyapunov spectrum and a map with a stop beside their peers, at equal error.

Usage: paths.py PATH/TO/huygens [path] [spectrum] [stop] [kinks] [row]
"""

import math
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import heyoka as hy
import numpy as np
from maps import MODELS, TYPED_DOUBLE, Case, chain
from racing import BATCHES, DURATION, GRAVITY, Trial, grid, matched, program, race
from scipy.integrate import solve_ivp

PATH_SECONDS, SPECTRUM_SECONDS, READINGS, START = 5000, 2000, 500, 2.0
STOP, BOUNCE = -0.3, 0.9
STOPPED = f"""
coordinate angle = 0rad, speed = 0
angle'' = -{GRAVITY}*sin(angle)
limit angle >= {STOP} bounce {BOUNCE}
"""


def row(label: str, peer: str, peers: list[Trial], ours: Callable[[float], Trial], cells: int = 1000) -> None:
    """In µs for each of so many cells, and so by default in ms."""
    tolerance = matched(peers, ours)
    *timings, mine = race([*peers, ours(tolerance)], cells)
    best = min(timings)
    print(
        f"| {label} | {peer} | {best.microseconds:.1f} | {best.error:.1e} | {tolerance:g}"
        f" | {mine.microseconds:.1f} | {mine.error:.1e} | {best.microseconds / mine.microseconds:.2f}× |",
        flush=True,
    )


def start_of(case: Case) -> tuple[np.ndarray, list[str]]:
    n = len(case.system) // 2
    return np.array([START] * n + [0.0] * n), [case.arguments[0], *(f"angle{i + 1}={START}" for i in range(n))]


def path(binary: str, case: Case, tolerance: float) -> None:
    """The error is the median drift of the energy over the readings, from each side's own first."""
    (start, arguments), times = start_of(case), np.linspace(0, PATH_SECONDS, READINGS + 1)
    solver = hy.taylor_adaptive(case.system, start, tol=tolerance)

    def theirs() -> Callable[[], float]:
        solver.state[:], solver.time = start, 0.0
        states = solver.propagate_grid(times)[-1]
        return lambda: case.their_error(start[:, None], states.T)

    def ours(tolerance: float) -> Trial:
        options = f"--duration {PATH_SECONDS} --rate {READINGS / PATH_SECONDS} --tol {tolerance}"
        return program([binary, "run", *arguments, *options.split()], lambda it: case.our_error(start[:, None], it))

    row(f"One path, {case.name}, ms", f"heyoka, {tolerance:g}", [theirs], ours)


def spectrum(binary: str, case: Case, tolerance: float) -> None:
    """Both have one tolerance, since an exponent's error is the scatter of chaos and not the method's.

    heyoka's frame is made orthonormal only once a second, by NumPy.
    """
    (start, arguments), n = start_of(case), len(case.system)
    variational = hy.var_ode_sys(case.system, hy.var_args.vars)
    solvers = [hy.taylor_adaptive(variational, start, tol=tolerance, compact_mode=it) for it in (False, True)]

    def theirs(solver: hy.taylor_adaptive_dbl) -> Trial:
        def trial() -> Callable[[], float]:
            solver.state[:], solver.time, growth = [*start, *np.eye(n).ravel()], 0.0, np.zeros(n)
            for second in range(SPECTRUM_SECONDS):
                solver.propagate_until(second + 1.0)
                frame, stretch = np.linalg.qr(solver.state[n:].reshape(n, n))
                solver.state[n:] = frame.ravel()
                growth += np.log(abs(stretch.diagonal()))
            return lambda: float(growth[0]) / SPECTRUM_SECONDS

        return trial

    command = [binary, "lyapunov", *arguments, "--duration", str(SPECTRUM_SECONDS), "--tol", str(tolerance)]

    def ours() -> Callable[[], float]:
        text = subprocess.run(command, capture_output=True, check=True, text=True, close_fds=False).stdout
        return lambda: float(text.split()[1].split(",")[0])

    *timings, mine = race([*map(theirs, solvers), ours], 1000)
    best = min(timings)
    print(
        f"| Spectrum, {case.name}, ms | heyoka, {tolerance:g} | {best.microseconds:.1f} | λ = {best.error:.2f}"
        f" | {tolerance:g} | {mine.microseconds:.1f} | λ = {mine.error:.2f}"
        f" | {best.microseconds / mine.microseconds:.2f}× |"
    )


def stop(binary: str, file: Path, tolerance: float) -> None:
    """The error is the median of the last angle's, against 80-bit floats."""
    file.write_text(STOPPED)
    side = 64
    starts = grid(side, 1, 2) + np.array([[1.5], [0]])
    angle, speed = hy.make_vars("angle", "speed")
    system, falling = [(angle, speed), (speed, -GRAVITY * hy.sin(angle))], hy.event_direction.negative

    def bounce(solver: hy.taylor_adaptive_dbl, _: int, *lane: int) -> bool:
        solver.state[(1, *lane)] *= -BOUNCE
        return True

    def singly(kind: type, tolerance: float) -> Callable[[], np.ndarray]:
        event = hy.t_event(angle - STOP, callback=bounce, direction=falling, fp_type=kind)
        solver = hy.taylor_adaptive(system, np.zeros(2, kind), tol=kind(tolerance), t_events=[event], fp_type=kind)

        def last(start: np.ndarray) -> float:
            solver.state[:], solver.time = start, kind(0)
            solver.reset_cooldowns()
            solver.propagate_until(kind(DURATION))
            return float(solver.state[0])

        return lambda: np.array([last(start) for start in starts.T])

    def batched(batch: int) -> Callable[[], np.ndarray]:
        event = hy.t_event_batch(angle - STOP, callback=bounce, direction=falling)
        solver = hy.taylor_adaptive_batch(system, np.zeros((2, batch)), tol=tolerance, t_events=[event])

        def last(first: int) -> np.ndarray:
            solver.state[:] = starts[:, first : first + batch]
            solver.set_time(0.0)
            solver.reset_cooldowns()
            solver.propagate_until(DURATION)
            return np.array(solver.state[0])

        return lambda: np.concatenate([last(first) for first in range(0, side * side, batch)])

    def gap(_: float, state: np.ndarray) -> float:
        return float(state[0] - STOP)

    def rate(_: float, state: np.ndarray) -> tuple[float, float]:
        return state[1], -GRAVITY * math.sin(state[0])

    def scipy_last(state: np.ndarray, t: float = 0.0) -> float:
        while True:
            found = solve_ivp(rate, (t, DURATION), state, "DOP853", events=gap, rtol=tolerance, atol=tolerance)
            t, state = found.t[-1], found.y[:, -1] * [1, -BOUNCE]
            if found.status == 0:
                return float(state[0])

    vars(gap).update(terminal=True, direction=-1)
    truth = singly(np.longdouble, 1e-19)()

    def judged(work: Callable[[], np.ndarray], stride: int = 1) -> Trial:
        def trial() -> Callable[[], float]:
            values = work()
            return lambda: float(np.median(abs(values - truth[::stride])))

        return trial

    def ours(tolerance: float) -> Trial:
        options = f"--x angle=0.5..2.5 --y speed=-1..1 --size {side} --measure angle --tol {tolerance} --threads 1"
        return program([binary, "map", str(file), *options.split()], lambda it: float(np.median(abs(it - truth))))

    peers = [judged(it) for it in [singly(float, tolerance), *map(batched, BATCHES)]]
    row("A cell with a stop, µs", f"heyoka, {tolerance:g}", peers, ours, side * side)
    # SciPy does every 67th cell.
    some = starts.T[::67]
    scipy = judged(lambda: np.array([scipy_last(start) for start in some]), 67)
    loose = matched([scipy], ours)
    theirs, mine = race([scipy, ours(loose)], 10_000)
    each, own = theirs.microseconds * 10_000 / len(some), mine.microseconds * 10_000 / side**2
    print(
        f"| A cell with a stop, µs | SciPy, {tolerance:g} | {each:.0f} | {theirs.error:.1e} | {loose:g}"
        f" | {own:.1f} | {mine.error:.1e} | {each / own:.0f}× |"
    )


def costs(binary: str, folder: Path, label: str, texts: list[str], command: str) -> None:
    """Our time for the second model, over that for the first."""
    files = [folder / f"{index}.model" for index in range(2)]
    for file, text in zip(files, texts, strict=True):
        file.write_text(text.replace("; ", "\n"))
    tool, *options = command.split()
    first, second = race([program([binary, tool, str(file), *options]) for file in files], 1000)
    slow, quick = second.microseconds, first.microseconds
    print(f"{label}: {slow:.0f} ms over {quick:.0f}, {slow / quick:.2f}×.")


def main(binary: str, folder: Path, wanted: list[str]) -> None:
    (folder / "double.model").write_text(TYPED_DOUBLE)
    cases = [
        chain("typed double", [str(folder / "double.model")], [1, 1], [1, 1], -3 * GRAVITY),
        chain("typed triple", [str(MODELS / "triple.model")], [1, 1, 1], [1, 1, 1], -6 * GRAVITY),
    ]
    print("| Work | Peer, tol | Time | Error | Our `--tol` | Time | Error | Speed |")
    print("|---|---|---|---|---|---|---|---|")
    # Our tangents are never held to less than 1e-9, so a finer spectrum would be no fair race.
    for name, contest, tolerances in [("path", path, (1e-9, 1e-12)), ("spectrum", spectrum, (1e-9,))]:
        for case in cases if name in wanted else []:
            for tolerance in tolerances:
                contest(binary, case, tolerance)
    if "stop" in wanted:
        stop(binary, folder / "stop.model", 1e-12)
    print()
    grid_of = "map --size 96 --threads 1 --measure energy --x {0}=-3..3 --y {1}=-3..3"
    if "kinks" in wanted:
        walls = [f"{TYPED_DOUBLE}potential 5*{it}^2" for it in ("angle2", "max(0, angle2)")]
        costs(
            binary, folder, "A double pendulum's map with a one-sided spring", walls, grid_of.format("angle1", "angle2")
        )
        drag = "coordinate x = 0, v = 0; kinetic v^2/2; potential -9.81*cos(x); force x = sin(2*t) - 0.1*v*{}"
        costs(
            binary,
            folder,
            "A driven pendulum's with v·|v| for v³",
            [drag.format(it) for it in ("v^2", "abs(v)")],
            grid_of.format("x", "v"),
        )
    if "row" in wanted:
        masses = (
            "for i in 1..{0}: coordinate x[i] = 0.1*sin(i*i); let x0 = 0; let x[{0}+1] = 0;"
            " for i in 1..{0}: kinetic x[i]'^2/2; for i in 0..{0}: potential (x[i+1] - x[i])^2/2 + (x[i+1] - x[i])^4/4"
        )
        costs(
            binary,
            folder,
            "A row of 64 masses over one of 8",
            [masses.format(it) for it in (8, 64)],
            "run --duration 20000 --rate 0.001",
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(sys.argv[1], Path(temporary), sys.argv[2:] or ["path", "spectrum", "stop", "kinks", "row"])
