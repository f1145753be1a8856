"""One measure of a system, over a grid of two of its settings."""

import math
from collections.abc import Mapping
from concurrent.futures import Executor
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _native, _tiles
from ._arguments import Axis, Numbers, Value, axis, optional_whole, thread_count, warn, whole
from ._page import label
from ._picture import new_axes, plain
from ._progress import Progress, showing, unseen
from ._scene import Scene, System, set_up

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# A notebook is shown a sample of a larger map, since it keeps its pictures in its file.
SHOWN_SIDE = 1024


class Map:
    """A value for each cell. `numpy.asarray` gives `values`."""

    values: Numbers
    """A row for each of `y` and a column for each of `x`. A cell that never flips or stops is NaN, as is a lost one."""
    x: Numbers
    """The setting across, at the centre of each cell."""
    y: Numbers
    """The setting upwards, at the centre of each cell."""
    title: str
    """The system, its settings and the duration."""
    units: dict[str, str]
    """The names of x, y and the measure, each with its SI unit."""
    warnings: list[str]
    """What has been issued as warnings, such as how many cells could not be followed."""

    def __init__(self, plan: _native.Map, values: Numbers) -> None:
        """Use `map` to make one."""
        self.x, self.y = plan.centres()
        self.values = values.reshape(len(self.y), len(self.x))
        self.title, self.units, self._ranges = plan.title(), dict(plan.headings()), plan.ranges()
        self.warnings = plan.warnings()
        if losses := plan.losses(values):
            self.warnings.append(losses)
            warn(losses)

    @property
    def shape(self) -> tuple[int, ...]:
        """Cells up, then across."""
        return self.values.shape

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.values, dtype) if copy else np.asarray(self.values, dtype)

    def __getitem__(self, index: Any) -> Any:
        return self.values[index]

    def __len__(self) -> int:
        return len(self.values)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draws it with matplotlib, on `ax` or a new figure, with a colour bar. Returns the axes."""
        ax = new_axes(1)[0] if ax is None else ax
        from matplotlib.colors import ListedColormap, LogNorm, Normalize

        across, up, measure = (plain(label(*heading)) for heading in self.units.items())
        palette, ends, is_logarithmic = _native.map_colours(list(self.units)[2], self.values.ravel())
        colours = ListedColormap(np.array(palette) / 255).with_extremes(bad="black")
        norm = (LogNorm if is_logarithmic else Normalize)(ends[0], ends[1])
        # Zero has no logarithm, but is no empty cell.
        values = np.maximum(self.values, ends[0]) if is_logarithmic else self.values
        (left, right), (bottom, top) = ((a, b) if a != b else (a - 0.5, b + 0.5) for a, b in self._ranges)
        image = ax.imshow(values, colours, norm, aspect="auto", origin="lower", extent=(left, right, bottom, top))
        ax.figure.colorbar(image, ax=ax, label=measure)
        ax.set(xlabel=across, ylabel=up)
        ax.set_title(plain(self.title), fontsize="medium", wrap=True)
        return ax

    def to_svg(self) -> str:
        """The command line's picture, as SVG. It needs no matplotlib."""
        return self._draw(self.values)

    def _draw(self, values: Numbers) -> str:
        return _native.draw_map(self.title, list(self.units.items()), self._ranges, values.shape[::-1], values.ravel())

    def _repr_svg_(self) -> str:
        up, across = (math.ceil(side / SHOWN_SIDE) for side in self.shape)
        return self._draw(self.values[up // 2 :: up, across // 2 :: across])

    def __repr__(self) -> str:
        across, up, measure = self.units
        return f"<Map of {measure}, at {len(self.x)} of {across} by {len(self.y)} of {up}: {self.title}>"


def map(
    system: System,
    /,
    *,
    x: Axis | None = None,
    y: Axis | None = None,
    size: int | tuple[int, int] | None = None,
    measure: str | None = None,
    preset: str | None = None,
    duration: Value | None = None,
    tolerance: Value | None = None,
    threads: int | None = None,
    executor: Executor | None = None,
    tiles: int | None = None,
    progress: Progress = None,
    settings: Mapping[str, Value] | None = None,
    **named: Value,
) -> Map:
    """A measure at the centre of each cell of a grid of two settings.

    The bits are the same for any threads, tiles and machines. Options not listed here are those of `run`.

    Args:
        x: The setting across: `("angle1", -3, 3)`, `"angle1=-90..90deg"`, or a name alone for its slider's
            range. By default the model's choice, or the first starting value.
        y: The setting upwards, likewise.
        size: Cells across and up, or one number for both; by default 256.
        measure: "flip-time", "energy-error", "lyapunov", "stop-time", or a column for its last value.
        duration: How long to follow each cell; by default 10 s, or the model's; 300 s for "lyapunov".
        executor: Any `concurrent.futures` executor, such as a Dask client's `get_executor()`.

    >>> map("double", size=(24, 16)).shape
    (16, 24)
    """
    _tiles.check(executor, tiles)
    request = {"x": axis("x", x), "y": axis("y", y), "size": _sides(size), "measure": measure}
    timing, threads = {"tolerance": tolerance, "duration": duration}, thread_count(threads)
    handle, options = set_up(system, preset, settings, named, timing, size=size, measure=measure, tiles=tiles)
    with showing(progress) as show:
        plan = _native.Map((handle, options), request, show)
        for message in plan.warnings():
            warn(message)
        if executor is None:
            return Map(plan, plan.compute(None, threads, show))
        values, distinct = np.empty(math.prod(len(it) for it in plan.centres())), plan.distinct_cells()
        cuts = _tiles.cut(distinct, tiles)
        work = [(Scene._of(handle), options, request, cells, threads or 1) for cells in cuts]
        _tiles.compute(executor, _tile, work, [values[a:b] for a, b in cuts], show)
        values[distinct:] = values[: len(values) - distinct][::-1]
        return Map(plan, values)


def _sides(size: object) -> int | list[int] | None:
    if not isinstance(size, tuple | list | np.ndarray):
        return optional_whole("size", size)
    if len(size) != 2:
        raise ValueError(f"size has {len(size)} numbers\n  help: give cells across and up, such as (512, 256)")
    return [whole("size", side) for side in size]


def _tile(
    scene: Scene, options: "_native._Request", request: "_native._Request", cells: tuple[int, int], threads: int
) -> tuple[Numbers, None]:
    return _native.Map((scene._handle, options), request, unseen).compute(cells, threads, unseen), None
