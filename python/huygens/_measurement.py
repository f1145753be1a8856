"""The forms in which a fit takes its data."""

import os
from collections.abc import Iterable
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arguments import Numbers


class Columns(Protocol):
    """A dict of arrays, or a pandas DataFrame."""

    def items(self) -> Iterable[tuple[Any, Any]]: ...


Data: TypeAlias = str | os.PathLike[str] | bytes | Columns | tuple[ArrayLike, ArrayLike]
Measurement: TypeAlias = str | bytes | list[tuple[str, Numbers]]


def read_all(data: Any, signal: str | None) -> list[Measurement]:
    """One measurement, or a list of files or tables."""

    def is_whole(it: Any) -> bool:
        is_table = hasattr(it, "items") and getattr(it, "ndim", 2) == 2
        return is_table or isinstance(it, str | bytes | bytearray | os.PathLike)

    is_several = isinstance(data, tuple | list) and len(data) > 0 and all(map(is_whole, data))
    return [_read(it, signal) for it in (data if is_several else [data])]


def _read(data: Any, signal: str | None) -> Measurement:
    """A file, or else columns under headings. `signal` heads the values of a bare pair, if one will do."""
    if isinstance(data, bytes | bytearray):
        return bytes(data)
    if isinstance(data, str | os.PathLike):
        return os.fsdecode(data)
    if isinstance(data, tuple | list) and len(data) == 2 and signal:
        return [_column(*it) for it in zip(["t", signal], data, strict=True)]
    if not hasattr(data, "items") or getattr(data, "ndim", 2) != 2:
        forms = f'{{"t": times, "{signal}": values}}' if signal else '{"length (m)": lengths, "period (s)": periods}'
        raise ValueError(f"the data have no headings\n  help: give a file, a DataFrame, or a dict such as {forms}")
    items, units = list(data.items()), getattr(data, "units", None)
    if isinstance(units, dict):
        items = [(f"{name} ({units[name]})" if units.get(name) else name, values) for name, values in items]
    # A DataFrame often keeps its times as its index.
    index = getattr(data, "index", None)
    if index is not None and (index.name or index.dtype.kind in "fmM"):
        items.insert(0, (index.name or "t", index))
    return [_column(str(name), values, may_be_words=True) for name, values in items]


def _column(name: str, values: Any, *, may_be_words: bool = False) -> tuple[str, Numbers]:
    """What is masked, or is no number, is a blank, as in a file."""
    is_dated = getattr(getattr(values, "dtype", None), "kind", "") == "M"
    array = np.ma.asarray(np.asarray(values, "datetime64[ns]") if is_dated else values)
    if array.ndim != 1:
        raise ValueError(f"{name!r} has the shape {array.shape}\n  help: give each column as one array of numbers")
    if array.dtype.kind in "mM":
        times = np.asarray(array)
        start = times[~np.isnat(times)][:1] if is_dated else 0
        return f"{name} (s)", (times - start) / np.timedelta64(1, "s")
    if array.dtype.kind in "biuf":
        return name, np.array(np.ma.filled(array.astype(np.float64), np.nan))
    cells = array.tolist()
    numbers = np.array([_number(it) for it in cells], np.float64)
    if np.isnan(numbers).any():
        # Dates, times of day and numbers with units or commas are read as a file's are.
        read, unit = _native.read_cells([str(it) for it in cells])
        numbers = np.where(np.isnan(numbers), read, numbers)
        name = f"{name} ({unit})" if unit else name
    if not may_be_words and np.isnan(numbers).all():
        raise ValueError(f"{name!r} holds no real numbers")
    return name, numbers


def _number(cell: Any) -> float:
    try:
        return float(cell)
    except (TypeError, ValueError):
        return np.nan
