"""Checking what callers give, before the compiled module reads it."""

import numbers
import operator
import sys
import warnings
from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Numbers: TypeAlias = NDArray[np.float64]
Value: TypeAlias = float | str
Axis: TypeAlias = str | tuple[str, Value, Value]


def value(name: str, given: object) -> Value:
    """A whole number is read as the command line reads it, so that `angle=60` gets its hint."""
    if isinstance(given, np.ndarray) and given.ndim == 0:
        given = given.item()
    if isinstance(given, str):
        return given
    if isinstance(given, numbers.Real) and not isinstance(given, bool):
        return str(given) if isinstance(given, numbers.Integral) else float(given)
    hint = "only `run` takes an array" if hasattr(given, "__len__") else 'such as 0.5 or "50cm"'
    raise ValueError(f"{name} must be a number or text, not {type(given).__name__}\n  help: {hint}")


def values(settings: Mapping[str, object]) -> dict[str, Value]:
    return {name: value(name, given) for name, given in settings.items()}


def optional(name: str, given: object) -> Value | None:
    return None if given is None else value(name, given)


def whole(name: str, given: Any, least: int = 1, most: int = 10**12) -> int:
    try:
        count = operator.index(int(given) if isinstance(given, float) and given.is_integer() else given)
    except TypeError:
        raise ValueError(f"{name} must be a whole number, not {given!r}") from None
    if not least <= count <= most:
        raise ValueError(f"{name} must be from {least} to {most:,}, not {count}")
    return count


def optional_whole(name: str, given: object, least: int = 1) -> int | None:
    return None if given is None else whole(name, given, least)


def thread_count(given: object) -> int | None:
    return None if given is None else whole("threads", given, most=4096)


def axis(label: str, given: object) -> str | dict[str, object] | None:
    match given:
        case None | str():
            return given
        case [str(name), start, end]:
            return {"name": name, "range": [value(name, start), value(name, end)]}
    raise ValueError(
        f"{label} is an axis, and {given!r:.60} is not one\n"
        f'  help: write {label}=("NAME", A, B); for a setting called {label}, write settings={{"{label}": …}}'
    )


def warn(message: str) -> None:
    """Warns, and points at the line that called into this package."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, stacklevel=level)
