"""A system's motion, from one set of settings or from arrays of them."""

import math
from collections.abc import Mapping
from concurrent.futures import Executor

import numpy as np
from numpy.typing import ArrayLike

from . import _native, _tiles
from ._arguments import Numbers, Value, thread_count, value, warn
from ._progress import Progress, showing, unseen
from ._scene import Scene, System, handle_of, merge, warn_of_namesakes
from ._table import Table


class Run(Table):
    """The rows of a motion. With arrays of settings, a column has their shape and then the rows."""

    varied: dict[str, Numbers]
    """The settings that were arrays, broadcast to one shape, in SI units and radians."""

    _is_line = True

    def flat(self) -> dict[str, Numbers]:
        """One long table for `pandas.DataFrame`: the varied settings, then the columns.

        A setting that shares a column's name, as a starting angle does, is called `initial_NAME`.
        """
        rows = self["t"].shape[-1]
        settings = {f"initial_{name}" if name in self else name: it.repeat(rows) for name, it in self.varied.items()}
        return settings | {name: values.ravel() for name, values in self.items()}


def run(
    system: System,
    /,
    *,
    preset: str | None = None,
    duration: Value | None = None,
    rate: Value | None = None,
    method: str | None = None,
    step: Value | None = None,
    tolerance: Value | None = None,
    events: bool = False,
    threads: int | None = None,
    executor: Executor | None = None,
    tiles: int | None = None,
    progress: Progress = None,
    settings: Mapping[str, ArrayLike] | None = None,
    **named: ArrayLike,
) -> Run:
    """The motion at t = k/rate, from 0 to the duration inclusive.

    Settings may be arrays, which broadcast. They are integrated together as SIMD lanes, and each run has
    the bits that it would have alone. One that cannot be followed is left as NaN, with a warning. If a `when`
    line stops a run, its last row is at that moment; among arrays, the rest of its values are NaN.

    Args:
        system: A name from `systems`, a `Model` or its text, a `Scene`, or a file.
        preset: One of the model's presets, to start from.
        duration: In seconds; by default 10, or the model's or the preset's.
        rate: Rows a second; by default 60. It never changes the motion.
        method: "auto", "adaptive", "rk4", "verlet", "semi-implicit-euler" or "euler".
        step: The step of a fixed-step method; by default 1/240 s.
        tolerance: The adaptive method's; by default 1e-12.
        events: For a row just after each impact, release, stick, slip and `when`, in place of rows at a rate.
            The column `line` has the number of the model's line that caused it.
        threads: By default all cores, or one for each tile. It never changes the result.
        executor: Any `concurrent.futures` executor, to share arrays of settings among.
        tiles: How many pieces to give the executor; by default up to 256.
        progress: True or False for a bar, or a function that is given the fraction done. By default a
            terminal or a notebook gets a bar.
        settings: Settings by name, for one that is called as an option is.
        **named: Settings: numbers in SI units and radians, text with a unit, or arrays of either.

    >>> run("simple", angle="60deg", length=[0.5, 1, 2], duration=1)["angle"].shape
    (3, 61)
    """
    _tiles.check(executor, tiles)
    handle, given, threads = handle_of(system), merge(settings, named), thread_count(threads)
    warn_of_namesakes(handle, settings, events=events or None, threads=threads, tiles=tiles, progress=progress)
    arrays = {name: _numbers(handle, name, it) for name, it in given.items()}
    shape = _broadcast(arrays)
    members = math.prod(shape)
    if not isinstance(events, bool | np.bool_):
        raise ValueError(
            f"events must be True or False, not {events!r}\n  help: for a setting of that name, use settings="
        )
    if events and shape:
        raise ValueError(
            "events=True takes no arrays, since each run has its own events\n  help: run them one at a time"
        )

    # The words of a dialect are read together, so each member is given all of them.
    known: dict[str, Value] | None = None if settings is None else {}
    base = Scene(
        Scene._of(handle),
        preset=preset,
        duration=duration,
        rate=rate,
        method=method,
        step=step,
        tolerance=tolerance,
        settings=known,
    )
    first = Scene(base, settings={name: it.flat[0] for name, it in arrays.items()})
    if events:
        with showing(progress) as show:
            columns, moved = _native.events(first._handle, show)
        table = Run((name, values) for name, _, values in columns)
        table._is_line = False
        return _finish(table, first, {name: unit for name, unit, _ in columns}, {}, [moved])

    size = _native.run_shape(base._handle, members)
    each = [(name, np.broadcast_to(it, shape).ravel()) for name, it in arrays.items()] if shape else []
    scene = base if shape else first
    with showing(progress) as show:
        if executor is None:
            values, mishap = _native.run(scene._handle, each, threads, show)
            values, mishaps = values.reshape(size), [mishap]
        else:
            values, spans = np.empty(size), _tiles.cut(members, tiles)
            work = [(scene, [(name, it[a:b]) for name, it in each], threads or 1) for a, b in spans]
            mishaps = _tiles.compute(executor, _tile, work, [values[a:b] for a, b in spans], show)

    counts, causes, notes = zip(*mishaps, strict=True)
    lost, cause, moved = sum(counts), next(filter(None, causes), None), next(filter(None, notes), None)
    if lost == members:
        raise ValueError(f"no run could be followed: {cause}")
    if not shape:
        values = values[..., : np.count_nonzero(~np.isnan(values[0, 1]))]
    units = base.model.columns
    table = Run((name, values[:, index].reshape(*shape, -1)) for index, name in enumerate(units))
    varied = {name: np.broadcast_to(it, shape) for name, it in arrays.items() if it.ndim}
    losses = cause and f"{lost} of {members} runs could not be followed, and are left empty. The first is {cause}"
    return _finish(table, first, units, varied, [moved, losses])


def _finish(
    table: Run, scene: Scene, units: dict[str, str], varied: dict[str, Numbers], notes: list[str | None]
) -> Run:
    table.title, table.units, table.varied = scene._handle.caption(list(varied)), units, varied
    table._across, table._up = "t", scene.model._handle.usual_plot()
    table.warnings = [note for note in notes if note]
    for note in table.warnings:
        warn(note)
    return table


def _tile(scene: Scene, settings: list[tuple[str, Numbers]], threads: int) -> tuple[Numbers, "_native._Mishaps"]:
    # An array that has crossed a network may lie at any address.
    return _native.run(scene._handle, [(name, it.copy()) for name, it in settings], threads, unseen)


def _numbers(handle: _native.Scene, name: str, given: ArrayLike) -> Numbers:
    try:
        array = np.asarray(given)
    except ValueError:
        raise ValueError(f"{name} is not an array\n  help: give its rows one length") from None
    if array.size == 0:
        raise ValueError(f"{name} is empty\n  help: give it at least one value")
    if array.dtype.kind in "iu":
        for extreme in array.min(), array.max():
            handle.read(name, value(name, extreme))
    if array.dtype.kind in "iuf":
        return array.astype(np.float64)
    items = np.asarray(given, dtype=object)
    return np.array([handle.read(name, value(name, it)) for it in items.flat]).reshape(array.shape)


def _broadcast(arrays: Mapping[str, Numbers]) -> tuple[int, ...]:
    try:
        return np.broadcast_shapes(*(it.shape for it in arrays.values()))
    except ValueError:
        shapes = " and ".join(f"{name} {it.shape}" for name, it in arrays.items() if it.ndim)
        raise ValueError(
            f"the shapes of {shapes} do not broadcast\n  help: give one length, or index one by [:, None] for a grid"
        ) from None
