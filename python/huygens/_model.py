"""Systems, from the catalogue or from text."""

import os
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

from . import _native

systems: tuple[str, ...] = tuple(_native.systems())
"""The name of every built-in system."""

# Each tile of a map brings its model's text again.
_parse = lru_cache(maxsize=16)(_native.Model.parse)


def is_text(source: str) -> bool:
    """A model's text, unlike a name or a usual path, has an `=` or several lines."""
    return any(mark in source for mark in "=\n\r") and not os.path.isfile(source)


def open_system(source: object) -> _native.Scene:
    """The scene that a name, a model's text or a file stands for."""
    if isinstance(source, os.PathLike):
        return _native.Scene.open(os.path.join(".", os.fsdecode(source)))
    if isinstance(source, str):
        return _parse(source).scene() if is_text(source) else _native.Scene.open(source)
    raise ValueError(
        f"{source!r:.60} is not a system\n"
        '  help: give a name such as "double", a Model or its text, a Scene, or a .model or .toml file'
    )


@dataclass(frozen=True)
class Setting:
    """A parameter or a starting value, in SI units and radians. `range` is its slider's, and no limit."""

    name: str
    unit: str
    default: float
    range: tuple[float, float]
    is_start: bool
    help: str


class Model:
    r"""A system and its equations of motion, from a model's text, a .model file or a name in `systems`.

    >>> Model("coordinate a = 1rad\nbody bob = 2 at (sin(a), -cos(a))").equations
    ['a″ = −gravity·sin(a)']
    """

    def __init__(self, source: "str | os.PathLike[str] | Model") -> None:
        self._handle: _native.Model = source._handle if isinstance(source, Model) else open_system(source).model()

    @classmethod
    def _of(cls, handle: _native.Model) -> Self:
        model = cls.__new__(cls)
        model._handle = handle
        return model

    @property
    def name(self) -> str:
        """Its name in `systems`, or else "model"."""
        return self._handle.name()

    @property
    def title(self) -> str:
        """Its name in a heading."""
        return self._handle.title()

    @property
    def summary(self) -> str:
        """What it is, in a line."""
        return self._handle.summary()

    @property
    def text(self) -> str | None:
        """The text that it was read from. A system with a solver of its own, such as a rope, has none."""
        return self._handle.text()

    @property
    def equations(self) -> list[str]:
        """Its equations of motion, as plain text."""
        return self._handle.equations()

    @property
    def tex(self) -> list[str]:
        """Its equations of motion, as TeX."""
        return self._handle.tex()

    @property
    def settings(self) -> dict[str, Setting]:
        """Its parameters, then its starting values."""
        return {parts[0]: Setting(*parts) for parts in self._handle.settings()}

    @property
    def columns(self) -> dict[str, str]:
        """The columns of a run, each with its unit."""
        return dict(self._handle.columns())

    @property
    def presets(self) -> dict[str, str]:
        """Set-ups worth seeing, each with what it shows."""
        return dict(self._handle.presets())

    def _source(self) -> str:
        return self.name if self.name in systems else self.text or ""

    def __reduce__(self) -> tuple[type[Self], tuple[str]]:
        return type(self), (self._source(),)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Model) and self._source() == other._source()

    def __hash__(self) -> int:
        return hash(self._source())

    def __repr__(self) -> str:
        return f"Model({self._source()!r})"

    def __str__(self) -> str:
        return "\n  ".join([self.title, *self.equations])

    def _repr_latex_(self) -> str:
        return r"$$\begin{gathered}" + r" \\ ".join(f"{{{line}}}" for line in self.tex) + r"\end{gathered}$$"
