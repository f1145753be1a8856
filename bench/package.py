"""Times the Python package beside the program, whose path is the argument."""

import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial

import numpy as np

import huygens

REPEATS = 7


def cpu_time() -> float:
    return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def race(*trials: Callable[[], object]) -> list[float]:
    """Runs the trials in turn, so that they share any noise, and keeps each one's least CPU time in ms."""
    best = [float("inf")] * len(trials)
    for _ in range(REPEATS):
        for index, trial in enumerate(trials):
            start = cpu_time()
            trial()
            best[index] = min(best[index], 1e3 * (cpu_time() - start))
    return best


def row(work: str, ours: Callable[[], object], beside: str, other: Callable[[], object]) -> None:
    mine, theirs = race(ours, other)
    print(f"| {work} | {mine:,.0f} | {beside} | {theirs:,.0f} | {mine / theirs:.2f} |", flush=True)


def main(folder: str) -> None:
    def program(line: str) -> Callable[[], object]:
        return partial(subprocess.run, [sys.argv[1], *line.split()], cwd=folder, check=True)

    print("| From Python | CPU ms | Beside | CPU ms | Ratio |\n|---|--:|---|--:|--:|")
    for system, size in ("double", 256), ("triple", 64):
        line = f"map {system} --size {size} --bare -o map.png"
        ours = partial(huygens.map, system, size=size)
        row(f"A {size}×{size} map of `{system}`", ours, "the program, to a bare PNG", program(line))
    million = partial(huygens.run, "double", rate=100_000)
    row("A million rows of `double`", million, "the program, to CSV", program("run double --rate 1e5 -o run.csv"))
    for name in "angle1", "length2":
        values = np.linspace(1.5, 2.5, 1000)

        def one_by_one(name: str = name, values: np.ndarray = values) -> object:
            return [huygens.run("double", settings={name: it}) for it in values]

        together = partial(huygens.run, "double", settings={name: values})
        row(f"1,000 runs of `double`, by `{name}`", together, "a loop of single runs", one_by_one)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(name)
