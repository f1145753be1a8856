"""From simple to chaotic: sections, bifurcations, exponents and resonance."""

from collections.abc import Mapping, Sequence

import numpy as np

from . import _native
from ._arguments import Axis, Numbers, Value, axis, optional_whole, thread_count, values
from ._progress import Progress, showing
from ._scene import System, set_up
from ._table import Table


class Spectrum(Table):
    """Lyapunov exponents, under the columns `exponent` and `uncertainty`. Its plot shows how they converge."""

    convergence: Numbers
    """The estimates on the way: rows of the time, then each exponent."""

    _shows_rows = True

    @property
    def exponents(self) -> Numbers:
        """In 1/s, largest first. It is -inf for a difference that sticking or an impact wipes out."""
        return self["exponent"]

    @property
    def uncertainties(self) -> Numbers:
        """Each one's standard error, from the scatter among 16 stretches of the run."""
        return self["uncertainty"]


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
    request = {"skip": optional_whole("skip", skip, 0), "count": optional_whole("count", count)}
    setup = set_up(system, preset, settings, named, {"tolerance": tolerance}, **request)
    with showing(progress) as show:
        parts = _native.poincare(setup, request, show)
    return Table._of(parts)


def bifurcation(
    system: System,
    /,
    *,
    x: Axis | None = None,
    size: int | None = None,
    skip: int | None = None,
    count: int | None = None,
    starts: int | None = None,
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
        size: How many values; by default 300.
        skip: Periods to wait at each value; by default 200, and more until it has settled.
        count: Periods to keep at each value; by default 100.
        starts: Follows this many starts, spread over all angles, to show attractors that coexist.
        start: Starts of your own to follow too, such as `[{"angle": 1, "angular_velocity": 1}]`.
        periods: Gives a row an orbit, with its `period` or NaN, instead of its points.
    """
    setup = set_up(system, preset, settings, named, {"tolerance": tolerance}, size=size, skip=skip, count=count)
    own = [start] if isinstance(start, Mapping) else start
    if not (isinstance(own, Sequence) and all(isinstance(it, Mapping) for it in own)):
        raise ValueError(
            'start must be a list of dicts\n  help: such as [{"angle": 1}]; for a number of them, use starts='
        )
    request = _sweep(x, size, skip, count)
    request |= {"starts": optional_whole("starts", starts), "start": [values(it) for it in own]}
    with showing(progress) as show:
        parts = _native.bifurcation(setup, request, bool(periods), thread_count(threads), show)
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
    setup = set_up(system, preset, settings, named, {"tolerance": tolerance, "duration": duration})
    with showing(progress) as show:
        parts, convergence = _native.lyapunov(setup, show)
    spectrum = Spectrum._of(parts)
    spectrum.convergence = np.array(convergence)
    return spectrum


def resonance(
    system: System,
    /,
    *,
    x: Axis | None = None,
    size: int | None = None,
    skip: int | None = None,
    count: int | None = None,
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
    setup = set_up(system, preset, settings, named, {"tolerance": tolerance}, size=size, skip=skip, count=count)
    with showing(progress) as show:
        parts = _native.resonance(setup, _sweep(x, size, skip, count), show)
    return Table._of(parts, is_line=True)


def _sweep(x: Axis | None, size: int | None, skip: int | None, count: int | None) -> dict[str, object]:
    return {
        "x": axis("x", x),
        "size": optional_whole("size", size),
        "skip": optional_whole("skip", skip, 0),
        "count": optional_whole("count", count),
    }
