"""Times a Lyapunov spectrum and a bifurcation diagram of the driven pendulum, beside pynamicalsys and SciPy.

Each method gets the coarsest setting that meets the same bound on its error. The peers' equations are
compiled by numba, which is not timed.
"""

import math
import time
import warnings
from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any, NamedTuple

import numba
import numpy as np
from pynamicalsys import ContinuousDynamicalSystem
from pynamicalsys.continuous_time.step import evolve_system
from pynamicalsys.continuous_time.step_methods import rk45_step_wrapped
from scipy.integrate import ode, odeint

import huygens

REPEATS = 5
BOUNDS = (1e-4, 1e-8)
TOLERANCES = [10 ** (-quarter / 4) for quarter in range(10, 57)]
STEPS_A_PERIOD = [round(2 ** (quarter / 4)) for quarter in range(16, 56)]
NAMES = ("gravity", "damping", "drive_amplitude", "drive_frequency")

# Baker and Gollub's strange attractor. Its path is judged early, while there is a true one to compare with.
ATTRACTOR, ATTRACTOR_START = np.array([1, 0.5, 1.5, 2 / 3]), np.array([0.2, 0])
PERIODS, EARLY_PERIODS = 1000, 3

# Taylor's cascade of period doublings.
OMEGA = 3 * math.pi
CASCADE = [np.array([OMEGA**2, OMEGA / 2, it, 2 * math.pi]) for it in np.linspace(94.2, 96.5, 50)]
CASCADE_START, SKIP, COUNT = np.array([-math.pi / 2, 0]), 200, 100


def equation(t: float, state: np.ndarray, settings: np.ndarray) -> np.ndarray:
    """The pendulum, followed by any number of tangents."""
    gravity, damping, amplitude, frequency = settings[0], settings[1], settings[2], settings[3]
    rates = np.empty_like(state)
    rates[0] = state[1]
    rates[1] = -gravity * math.sin(state[0]) - damping * state[1] + amplitude * math.cos(frequency * t)
    for at in range(2, len(state), 2):
        rates[at] = state[at + 1]
        rates[at + 1] = -gravity * math.cos(state[0]) * state[at] - damping * state[at + 1]
    return rates


def slopes_of(_: float, state: np.ndarray, settings: np.ndarray) -> np.ndarray:
    slopes = np.empty((2, 2))
    slopes[0, 0], slopes[0, 1], slopes[1, 0], slopes[1, 1] = 0, 1, -settings[0] * math.cos(state[0]), -settings[1]
    return slopes


rate, jacobian = (numba.njit(it, fastmath=True) for it in (equation, slopes_of))


def period(settings: np.ndarray) -> float:
    return 2 * math.pi / settings[3]


class Huygens:
    name, ladder = "huygens", TOLERANCES

    def scene(self, fineness: float, settings: np.ndarray, start: np.ndarray) -> huygens.Scene:
        values = dict(zip([*NAMES, "angle", "angular_velocity"], [*settings, *start], strict=True))
        return huygens.Scene("driven", settings=values, tolerance=fineness)

    def section(self, fineness: float, settings: np.ndarray, start: np.ndarray, count: int) -> np.ndarray:
        return huygens.poincare(self.scene(fineness, settings, start), skip=0, count=count)["angular_velocity"]

    def diagram(self, fineness: float) -> np.ndarray:
        scene, x = self.scene(fineness, CASCADE[0], CASCADE_START), ("drive_amplitude", CASCADE[0][2], CASCADE[-1][2])
        table = huygens.bifurcation(scene, x=x, size=len(CASCADE), skip=SKIP, count=COUNT, threads=1)
        return table["angular_velocity"].reshape(-1, COUNT)

    def spectrum(self, fineness: float) -> np.ndarray:
        scene = self.scene(fineness, ATTRACTOR, ATTRACTOR_START)
        return huygens.lyapunov(scene, duration=PERIODS * period(ATTRACTOR)).exponents


class Peer:
    def section(self, fineness: float, settings: np.ndarray, start: np.ndarray, count: int) -> np.ndarray:
        """The speed at the end of each period."""
        raise NotImplementedError

    def diagram(self, fineness: float) -> np.ndarray:
        return np.array([self.section(fineness, it, CASCADE_START, SKIP + COUNT)[SKIP:] for it in CASCADE])


class Pynamicalsys(Peer):
    def __init__(self, method: str) -> None:
        self.name, self.method = f"pynamicalsys, {method}", method
        self.ladder = STEPS_A_PERIOD if method == "rk4" else TOLERANCES
        self.system = ContinuousDynamicalSystem(
            equations_of_motion=rate, jacobian=jacobian, system_dimension=2, number_of_parameters=4
        )

    def prepare(self, fineness: float, settings: np.ndarray) -> None:
        if self.method == "rk4":
            # Its section is interpolated in a straight line, so a step must end just after each period does.
            self.system.integrator("rk4", time_step=period(settings) / fineness * (1 + 1e-13))
        else:
            self.system.integrator("rk45", atol=fineness, rtol=fineness)

    def section(self, fineness: float, settings: np.ndarray, start: np.ndarray, count: int) -> np.ndarray:
        self.prepare(fineness, settings)
        if self.method == "rk4":
            return self.system.stroboscopic_map(start, count, period(settings), settings)[:, 2]
        speeds = np.empty(count)
        for index in range(count):
            # The method of this name goes one step past the time that it is given. The function under it does not.
            start = evolve_system(start, settings, period(settings), rate, 0.01, fineness, fineness, rk45_step_wrapped)
            start[0], speeds[index] = math.remainder(start[0], math.tau), start[1]
        return speeds

    def spectrum(self, fineness: float) -> np.ndarray:
        self.prepare(fineness, ATTRACTOR)
        duration = PERIODS * period(ATTRACTOR)
        return self.system.lyapunov(ATTRACTOR_START, duration, ATTRACTOR, transient_time=duration / 10)


class SciPy(Peer):
    """Its two compiled solvers. solve_ivp steps in Python, and is far slower."""

    ladder = TOLERANCES

    def __init__(self, method: str) -> None:
        self.name, self.method = f"SciPy, {method}", method

    def follow(self, fineness: float, settings: np.ndarray, start: np.ndarray, count: int) -> np.ndarray:
        times = period(settings) * np.arange(count + 1)
        if self.method == "odeint":
            return odeint(rate, start, times, (settings,), rtol=fineness, atol=fineness, mxstep=10**6, tfirst=True)[1:]
        solver = ode(rate).set_integrator("dop853", rtol=fineness, atol=fineness, nsteps=10**6)
        solver.set_f_params(settings).set_initial_value(start)
        return np.array([solver.integrate(t).copy() for t in times[1:]])

    def section(self, fineness: float, settings: np.ndarray, start: np.ndarray, count: int) -> np.ndarray:
        return self.follow(fineness, settings, start, count)[:, 1]

    def spectrum(self, fineness: float) -> np.ndarray:
        """Benettin's method, with the tangents made orthonormal once a period."""
        state, sums = np.array([*ATTRACTOR_START, 1, 0, 0, 1]), np.zeros(2)
        for index in range(PERIODS):
            angle, speed, a, b, c, d = self.follow(fineness, ATTRACTOR, state, 1)[0].tolist()
            length = math.hypot(a, b)
            a, b = a / length, b / length
            if index >= PERIODS // 10:
                sums += math.log(length), math.log(abs(a * d - b * c))
            state = np.array([math.remainder(angle, math.tau), speed, a, b, -b, a])
        return sums / (0.9 * PERIODS * period(ATTRACTOR))


class Entry(NamedTuple):
    name: str
    fineness: float
    error: float
    work: Callable[[], np.ndarray]


def coarsest(ladder: Sequence[float], error: Callable[[float], float], bound: float) -> tuple[float, float] | None:
    """By bisection, since the finest settings are slow to try."""
    error = cache(error)
    low, high = 0, 0
    while high < len(ladder) and not error(ladder[high]) <= bound:
        low, high = high + 1, high + 8
    index = bisect_left(ladder, True, low, min(high, len(ladder)), key=lambda it: error(it) <= bound)
    return (ladder[index], error(ladder[index])) if index < len(ladder) else None


def compare(task: str, methods: list[Any], error: Callable[[Any, float], float]) -> None:
    for bound in BOUNDS:
        entries = []
        for method in methods:
            if found := coarsest(method.ladder, partial(error, method), bound):
                entries.append(Entry(method.name, *found, partial(getattr(method, task), found[0])))
                method.ladder = method.ladder[method.ladder.index(found[0]) :]
            else:
                print(f"| {task} | {bound:.0e} | {method.name} | none meets the bound | | | |")
        best = [math.inf] * len(entries)
        for _ in range(REPEATS):
            for index, entry in enumerate(entries):
                start = time.process_time()
                entry.work()
                best[index] = min(best[index], time.process_time() - start)
        for (name, fineness, found_error, _), seconds in zip(entries, best, strict=True):
            setting = f"{fineness} steps a period" if fineness > 1 else f"{fineness:.1e}"
            cells = [task, f"{bound:.0e}", name, setting, f"{found_error:.1e}", f"{1e3 * seconds:,.0f}"]
            print("|", " | ".join(cells), f"| {seconds / best[0]:.1f} |", flush=True)


def main() -> None:
    # At a fixed skip, a few orbits near a doubling have not settled. That is so for every method.
    warnings.filterwarnings("ignore", "at .* had not settled")
    early = SciPy("dop853").section(1e-14, ATTRACTOR, ATTRACTOR_START, EARLY_PERIODS)
    diagram = SciPy("dop853").diagram(1e-14)

    def spectrum_error(method: Any, fineness: float) -> float:
        """In the early path, and in the exponents' sum, which must be −damping."""
        path = np.abs(method.section(fineness, ATTRACTOR, ATTRACTOR_START, EARLY_PERIODS) - early).max()
        return max(path, abs(method.spectrum(fineness).sum() + ATTRACTOR[1])) if path <= max(BOUNDS) else path

    def diagram_error(method: Any, fineness: float) -> float:
        """The median of each value's worst point, since the chaotic values have no true points."""
        return float(np.median(np.abs(method.diagram(fineness) - diagram).max(axis=1)))

    print("| Task | Bound | Method | Setting | Error | CPU ms | Times huygens's |\n|---|---|---|---|---|--:|--:|")
    for task, error in ("spectrum", spectrum_error), ("diagram", diagram_error):
        compare(task, [Huygens(), Pynamicalsys("rk4"), Pynamicalsys("rk45"), SciPy("odeint"), SciPy("dop853")], error)


if __name__ == "__main__":
    main()
