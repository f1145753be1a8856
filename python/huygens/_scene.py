"""A whole set-up: a system, its settings, and how to run it."""

import os
from collections.abc import Callable, Mapping
from typing import Any, Self, TypeAlias, TypeVar, Union

from . import _native
from ._arguments import Value, optional, values, warn
from ._model import Model, open_system
from ._page import html_table

System: TypeAlias = Union[str, os.PathLike[str], Model, "Scene"]

T = TypeVar("T")


class Scene:
    """A system with a value for each setting, a duration, an output rate and a method. It never changes.

    It starts from `system`, which may be another scene; then takes the `preset`, the settings and the
    options, which are those of `run`.

    >>> Scene("simple", angle="90deg", length=2).settings["length"]
    2.0
    """

    def __init__(
        self,
        system: System,
        /,
        *,
        preset: str | None = None,
        duration: Value | None = None,
        rate: Value | None = None,
        method: str | None = None,
        step: Value | None = None,
        tolerance: Value | None = None,
        settings: Mapping[str, Value] | None = None,
        **named: Value,
    ) -> None:
        timing = {"duration": duration, "rate": rate, "method": method, "step": step, "tolerance": tolerance}
        handle, options = set_up(system, preset, settings, named, timing)
        self._handle = handle.with_options(options)

    @classmethod
    def _of(cls, handle: _native.Scene) -> Self:
        scene = cls.__new__(cls)
        scene._handle = handle
        return scene

    @classmethod
    def from_toml(cls, text: str | bytes) -> Self:
        """Reads the text of a scene file. To open one by its path, write `Scene(path)`."""
        return cls._of(_native.Scene.from_toml(text.encode() if isinstance(text, str) else text))

    @classmethod
    def from_link(cls, link: str) -> Self:
        """Opens a laboratory link: the whole address, or the part after `#`."""
        return cls._of(_native.Scene.from_link(link.split("#", 1)[-1]))

    def to_toml(self) -> str:
        """The scene as a file for the command line or the laboratory."""
        return self._handle.to_toml()

    def to_link(self) -> str:
        """The scene as the part of a laboratory link after `#`."""
        return self._handle.to_link()

    @property
    def model(self) -> Model:
        """The system that it sets up."""
        return Model._of(self._handle.model())

    @property
    def settings(self) -> dict[str, float]:
        """The value of each setting, in SI units and radians."""
        return dict(zip(self.model.settings, self._handle.memory()[0], strict=False))

    @property
    def duration(self) -> float:
        """How long it runs, in seconds."""
        return self._handle.timing()["duration"]

    @property
    def rate(self) -> float:
        """How many rows a second it gives."""
        return self._handle.timing()["rate"]

    @property
    def method(self) -> str:
        """How it is integrated."""
        return self._handle.timing()["method"]

    @property
    def step(self) -> float | None:
        """The step, if the method has a fixed one."""
        return self._handle.timing()["step"]

    @property
    def tolerance(self) -> float | None:
        """The tolerance, if the method chooses its own steps."""
        return self._handle.timing()["tolerance"]

    def __reduce__(self) -> tuple[Callable[..., "Scene"], tuple[Any, ...]]:
        return _unpickle, (self.model, self._handle.memory(), self._handle.timing())

    def _identity(self) -> tuple[object, ...]:
        return self.model, tuple(self.settings.values()), tuple(self._handle.timing().values())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Scene) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def __repr__(self) -> str:
        return f"<Scene: {self._handle.caption([])}, for {self.duration:g} s>"

    def _repr_html_(self) -> str:
        model, values = self.model, self.settings
        rows = [[it.name, f"{values[it.name]:.6g}", it.unit, it.help] for it in model.settings.values()]
        return html_table(f"{model.title}, for {self.duration:g} s", ["setting", "value", "unit", ""], rows)


def _unpickle(model: Model, memory: Any, options: Any) -> Scene:
    return Scene._of(model._handle.scene().with_memory(memory).with_options(options))


def handle_of(system: System) -> _native.Scene:
    if isinstance(system, Scene):
        return system._handle
    return system._handle.scene() if isinstance(system, Model) else open_system(system)


def merge(settings: Mapping[str, T] | None, named: Mapping[str, T]) -> dict[str, T]:
    if not isinstance(settings, Mapping | None):
        raise ValueError('settings must be a dict\n  help: such as {"length": 2}')
    if twice := [name for name in settings or {} if name in named]:
        raise ValueError(f"{twice[0]} is set twice\n  help: keep one")
    return {**(settings or {}), **named}


def warn_of_namesakes(handle: _native.Scene, settings: Mapping[str, object] | None, **options: object) -> None:
    """A model may call a setting `rate`. A caller who gives `settings` knows which is which."""
    for name, *_ in handle.model().settings() if settings is None else []:
        if options.get(name) is not None:
            warn(f'{name}= is an option, not the setting of that name; for that, write settings={{"{name}": …}}')


def set_up(
    system: System,
    preset: str | None,
    settings: Mapping[str, Value] | None,
    named: Mapping[str, Value],
    timing: Mapping[str, Value | None],
    **own: object,
) -> "_native._Setup":
    """A system and its options, as each tool takes them. `own` are the tool's other keywords."""
    handle = handle_of(system)
    warn_of_namesakes(handle, settings, preset=preset, **timing, **own)
    options = {name: optional(name, given) for name, given in timing.items()}
    return handle, {"preset": preset, "settings": values(merge(settings, named)), **options}
