"""A progress bar on standard error, for work that turns out to be slow."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeAlias

Progress: TypeAlias = bool | Callable[[float], object] | None
Show: TypeAlias = Callable[[float | None], object]

PATIENCE = 0.5
STEPS = 1000


def unseen(_fraction: float | None) -> None:
    pass


class Bar:
    def __init__(self) -> None:
        self.started = time.monotonic()
        self.bar: Any = None

    def show(self, fraction: float | None) -> None:
        """With no fraction, as in a fit, it shows the time alone."""
        if time.monotonic() - self.started < PATIENCE:
            return
        done = int(STEPS * (fraction or 0.0))
        form = "working: {elapsed}" if fraction is None else "{bar:40} {percentage:3.0f} %  {remaining} to go"
        if self.bar is None:
            from tqdm import tqdm  # Quick work need not wait for the import.

            self.bar = tqdm(total=STEPS, initial=done, bar_format=form, leave=False, miniters=0)
        self.bar.bar_format = form
        self.bar.update(max(done - self.bar.n, 0))

    def close(self) -> None:
        if self.bar is not None:
            self.bar.close()


def is_watched() -> bool:
    """Whether standard error is a terminal or a notebook's cell."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return hasattr(shell, "kernel") or (sys.stderr is not None and sys.stderr.isatty())


@contextmanager
def showing(progress: Progress) -> Iterator[Show]:
    if callable(progress):
        yield lambda fraction: progress(fraction or 0.0)
        progress(1.0)
    elif is_watched() if progress is None else progress:
        bar = Bar()
        try:
            yield bar.show
        finally:
            bar.close()
    else:
        yield unseen
