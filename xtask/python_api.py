"""Prints the Python package's public interface, with a line for each parameter, so that adding one removes none."""

import dataclasses
import inspect
from collections.abc import Callable, Iterator

import huygens

PROTOCOLS = {"__array__", "__eq__", "__float__", "__getitem__", "__hash__", "__iter__", "__len__"}


def parameters(owner: str, function: Callable[..., object]) -> Iterator[str]:
    for place, it in enumerate(inspect.signature(function).parameters.values()):
        default = "" if it.default is it.empty else f"={it.default!r}"
        if it.kind is it.KEYWORD_ONLY:
            yield f"{owner}(*, {it.name}{default})"
        elif it.kind is it.VAR_KEYWORD:
            yield f"{owner}(**)"
        elif it.name != "self":
            yield f"{owner}({place}: {'' if it.kind is it.POSITIONAL_ONLY else it.name}{default})"


def members(name: str, kind: type) -> Iterator[str]:
    yield from (f"{name} is a {base.__name__}" for base in kind.__mro__[1:-1] if base.__name__ in BASES)
    if name in MADE_BY_USERS:
        yield from parameters(name, kind)
    if dataclasses.is_dataclass(kind):
        yield from (f"{name}.{it.name}" for it in dataclasses.fields(kind) if not it.name.startswith("_"))
    for base in (it for it in kind.__mro__ if it.__module__.startswith("huygens")):
        for member in {*vars(base), *inspect.get_annotations(base)}:
            if not member.startswith("_") or (member in PROTOCOLS and getattr(kind, member)):
                yield f"{name}.{member}"
                if not member.startswith("_") and inspect.isroutine(method := getattr(kind, member, None)):
                    yield from parameters(f"{name}.{member}", method)


BASES = {"dict", "Mapping", *huygens.__all__}
MADE_BY_USERS = {"Model", "Scene", "Tuning"}

for name in huygens.__all__:
    item = getattr(huygens, name)
    lines = members(name, item) if isinstance(item, type) else parameters(name, item) if callable(item) else []
    print(name, *lines, sep="\n")
