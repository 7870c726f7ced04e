"""Taking many steps in batches, so that Ctrl-C is heard and progress is shown."""

import sys
from collections.abc import Callable
from functools import partial
from time import monotonic
from typing import Any

from prill._handle import interruptibly

BATCH_SECONDS = 0.2
BATCH_GROWTH = 4
BRIEF_SECONDS = 0.01  # a batch that is expected to take less is not worth a thread
SECONDS_BEFORE_BAR = 1.0

Stepper = Callable[[int], int]  # returns how many steps it took, which are fewer only where stages end a run


class Progress:
    """A bar, which appears once a run has taken a second. If `wanted` is None, only in a terminal or a notebook."""

    def __init__(self, total: int, wanted: bool | None) -> None:
        self._total, self._done, self._wanted = total, 0, wanted
        self._began = monotonic()
        self._bar: Any = None

    def advance(self, steps: int) -> None:
        self._done += steps
        if self._bar is not None:
            self._bar.update(steps)
        elif self._done < self._total and monotonic() - self._began > SECONDS_BEFORE_BAR and self._is_wanted():
            from tqdm.auto import tqdm

            self._bar = tqdm(total=self._total, initial=self._done, unit="step", leave=False)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()

    def _is_wanted(self) -> bool:
        if self._wanted is None:
            self._wanted = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
        return self._wanted


class Pace:
    """How fast a world has been stepping. Results do not depend on how its steps are divided."""

    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        """Call it after a change that may make steps far slower."""
        self._step_seconds = BATCH_SECONDS
        self._longest = 1

    def is_brief(self, steps: int) -> bool:
        return 0 < steps <= self._longest and steps * self._step_seconds < BRIEF_SECONDS

    def take_batch(self, steps: int, stepper: Stepper) -> int:
        began = monotonic()
        if taken := stepper(steps):
            self._step_seconds = (monotonic() - began + 1e-9) / taken
            self._longest = max(self._longest, taken * BATCH_GROWTH)
        return taken

    def take(self, steps: int, stepper: Stepper, progress: Progress) -> None:
        while steps:
            batch = min(steps, self._longest, max(int(BATCH_SECONDS / self._step_seconds), 1))
            take = partial(self.take_batch, batch, stepper)
            taken = take() if self.is_brief(batch) else interruptibly(take)
            steps = steps - batch if taken == batch else 0
            progress.advance(taken)
