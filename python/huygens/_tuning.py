"""A spring's tuning, in every vocabulary."""

from dataclasses import dataclass, field

from . import _native
from ._arguments import Value, values
from ._page import html_table


@dataclass(frozen=True, init=False, repr=False)
class Tuning:
    """How a spring moves, given in any one vocabulary and read in all, as by `huygens tune`.

    The vocabularies are: mass, damping and stiffness; frequency and damping_ratio; duration and bounce;
    smooth_time; half_life and damping_ratio; settle_time and overshoot. `preset` is one of the spring's.
    Units are SI, the frequencies are in Hz, and a time that never comes is infinite.

    >>> Tuning(mass=1, damping=4, stiffness=4).regime
    'critical'
    """

    mass: float
    damping: float
    stiffness: float
    frequency: float
    damping_ratio: float
    duration: float
    bounce: float
    smooth_time: float
    half_life: float
    overshoot: float
    settle_time: float
    damped_frequency: float
    regime: str
    _words: list[tuple[str, float, str]] = field(compare=False)
    _css: tuple[bool, str] = field(compare=False)

    def __init__(self, *, preset: str | None = None, **words: Value) -> None:
        found, damped_frequency, regime, css = _native.tune({"preset": preset, "settings": values(words)})
        vars(self).update({name: number for name, number, _ in found})
        vars(self).update(damped_frequency=damped_frequency, regime=regime, _words=found, _css=css)

    @property
    def settings(self) -> dict[str, float]:
        """Its mass, damping and stiffness, as in `run("spring", **tuning.settings)`."""
        return {"mass": self.mass, "damping": self.damping, "stiffness": self.stiffness}

    def css(self) -> str:
        """A duration and a `linear()` easing for CSS, if it settles soon enough to have them."""
        has_one, text = self._css
        if not has_one:
            raise ValueError(text)
        return text

    def __repr__(self) -> str:
        return f"Tuning(mass={self.mass!r}, damping={self.damping!r}, stiffness={self.stiffness!r})"

    def _repr_html_(self) -> str:
        rows = [[name, f"{number:.6g}", unit] for name, number, unit in self._words]
        return html_table(f"A spring's tuning: {self.regime}", ["word", "value", "unit"], rows)
