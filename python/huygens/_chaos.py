"""From simple to chaotic: sections, bifurcations, exponents and resonance."""

from collections.abc import Mapping, Sequence

import numpy as np

from . import _native
from ._arguments import Axis, Numbers, Value, axis, optional_whole, thread_count, whole
from ._progress import Progress, showing
from ._scene import System, for_study, lasting, pairs, warn_if_set
from ._table import Table

SIZE, COUNT = 300, 100


class Spectrum(Table):
    """Lyapunov exponents, under the columns `exponent` and `uncertainty`. Its plot shows how they converge."""

    _shows_rows = True

    @property
    def exponents(self) -> Numbers:
        """In 1/s, largest first."""
        return self["exponent"]

    @property
    def uncertainties(self) -> Numbers:
        """Each one's standard error, from the scatter among 16 stretches of the run."""
        return self["uncertainty"]

    @property
    def convergence(self) -> Numbers:
        """The estimates on the way: rows of the time, then each exponent."""
        series = self._draw(None, None)[2][0][1]
        return np.column_stack([series[0][2], *(y for *_, y in series)])


def poincare(
    system: System,
    /,
    *,
    skip: int | None = None,
    count: int | None = None,
    preset: str | None = None,
    tolerance: Value | None = None,
    progress: Progress = None,
    settings: Mapping[str, Value] | None = None,
    **named: Value,
) -> Table:
    """Cuts a motion once a drive period, or else where its first angle rises through 0.

    The columns are `t` and the state, with angles wrapped to (−π, π]. Options not listed are those of `run`.

    Args:
        skip: Points to drop at the start; if it is driven, by default 100 and more until it has settled.
        count: Points to keep; by default 5000, or as many as there are.
    """
    handle = for_study(system, preset, tolerance, settings, named, skip=skip, count=count)
    with showing(progress) as show:
        parts = _native.poincare(handle, optional_whole("skip", skip, 0), optional_whole("count", count), show)
    return Table._of(parts)


def bifurcation(
    system: System,
    /,
    *,
    x: Axis | None = None,
    size: int = SIZE,
    skip: int | None = None,
    count: int = COUNT,
    starts: int = 1,
    start: Sequence[Mapping[str, Value]] = (),
    periods: bool = False,
    preset: str | None = None,
    tolerance: Value | None = None,
    threads: int | None = None,
    progress: Progress = None,
    settings: Mapping[str, Value] | None = None,
    **named: Value,
) -> Table:
    """Follows the section along one setting.

    The columns are the setting, a section's, and `start` if there are several. Options not listed are
    those of `run`.

    Args:
        x: The setting to vary, ends included, written as for `map`; by default about the drive's amplitude.
        size: How many values.
        skip: Periods to wait at each value; by default 200, and more until it has settled.
        count: Periods to keep at each value.
        starts: Follows this many starts, spread over all angles, to show attractors that coexist.
        start: Starts of your own to follow too, such as `[{"angle": 1, "angular_velocity": 1}]`.
        periods: Gives a row an orbit, with its `period` or NaN, instead of its points.
    """
    handle = for_study(system, preset, tolerance, settings, named, **_changed(size, skip, count))
    own = [start] if isinstance(start, Mapping) else start
    if not (isinstance(own, Sequence) and all(isinstance(it, Mapping) for it in own)):
        raise ValueError(
            'start must be a list of dicts\n  help: such as [{"angle": 1}]; for a number of them, use starts='
        )
    others = [handle.with_settings(None, pairs(it)) for it in own]
    sweep, spread = _sweep(x, size, skip, count), whole("starts", starts, most=1000)
    with showing(progress) as show:
        parts = _native.bifurcation(handle, sweep, (spread, others), bool(periods), thread_count(threads), show)
    warn_if_set(parts[0][0][0], settings, named)
    return Table._of(parts)


def lyapunov(
    system: System,
    /,
    *,
    duration: Value | None = None,
    preset: str | None = None,
    tolerance: Value | None = None,
    progress: Progress = None,
    settings: Mapping[str, Value] | None = None,
    **named: Value,
) -> Spectrum:
    """Measures the spectrum of Lyapunov exponents, by the model's tangent equations.

    Options not listed are those of `run`.

    Args:
        duration: How long to follow it; by default 5000 s, or a scene's if that is longer. The first tenth
            is left out.
    """
    handle = for_study(system, preset, tolerance, settings, named, duration=duration)
    handle = lasting(handle, handle.lyapunov_duration() if duration is None else duration)
    with showing(progress) as show:
        return Spectrum._of(_native.lyapunov(handle, show))


def resonance(
    system: System,
    /,
    *,
    x: Axis | None = None,
    size: int = SIZE,
    skip: int | None = None,
    count: int = COUNT,
    preset: str | None = None,
    tolerance: Value | None = None,
    progress: Progress = None,
    settings: Mapping[str, Value] | None = None,
    **named: Value,
) -> Table:
    """Sweeps the drive's frequency up and then down, and measures the steady amplitude.

    The columns are the setting, `amplitude_up` and `amplitude_down`. The options are those of
    `bifurcation`, and `x` is by default about the drive's frequency.
    """
    handle = for_study(system, preset, tolerance, settings, named, **_changed(size, skip, count))
    with showing(progress) as show:
        parts = _native.resonance(handle, _sweep(x, size, skip, count), show)
    return Table._of(parts, is_line=True)


def _sweep(x: Axis | None, size: int, skip: int | None, count: int) -> "_native._Sweep":
    return axis("x", x), whole("size", size), optional_whole("skip", skip, 0), whole("count", count)


def _changed(size: int, skip: int | None, count: int) -> dict[str, int | None]:
    return {"size": None if size == SIZE else size, "skip": skip, "count": None if count == COUNT else count}
