"""Small oscillations about a balance."""

from collections.abc import Mapping

import numpy as np

from . import _native
from ._arguments import Numbers, Value
from ._progress import unseen
from ._scene import System, set_up
from ._table import Table


class Modes(Table):
    """A row for each normal mode: its `frequency`, and how far each coordinate swings."""

    balance: dict[str, float]
    """Each coordinate at the balance."""

    _shows_rows = True

    @property
    def frequencies(self) -> Numbers:
        """In Hz, lowest first. A free coordinate has 0."""
        return self["frequency"]

    @property
    def decays(self) -> Numbers | None:
        """If friction could not be left out, the rate in 1/s at which each mode dies away."""
        return list(self.values())[-1] if len(self) > 1 + len(self.balance) else None

    @property
    def shapes(self) -> Numbers:
        """A row for each mode and a column for each coordinate, with the largest swing as 1."""
        return np.column_stack(list(self.values())[1 : 1 + len(self.balance)])


def modes(
    system: System, /, *, preset: str | None = None, settings: Mapping[str, Value] | None = None, **named: Value
) -> Modes:
    """The small oscillations about the stable balance downhill from the start.

    Friction is left out, unless the balance is stable only with it or the model has variables that move.
    The options are those of `run`.

    >>> modes("double").frequencies.round(4)
    array([0.3815, 0.9211])
    """
    parts, balance = _native.modes(set_up(system, preset, settings, named, {}), unseen)
    found = Modes._of(parts)
    found.balance = dict(balance)
    return found
