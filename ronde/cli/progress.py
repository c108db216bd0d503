"""Progress bars on standard error."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Self

from engine.text import Text
from ronde.cli.console import language

if TYPE_CHECKING:
    from tqdm import tqdm


class ProgressBars:
    """One bar for each step of a long job. A bar shows once its step begins, and ends when the next does."""

    def __init__(self) -> None:
        self._label: Text | None = None
        self._bar: tqdm[Any] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def step(self, label: Text) -> Callable[[int, int], None]:
        from tqdm import tqdm

        def advance(done: int, total: int) -> None:
            if self._bar is None or self._label is not label:
                self.__exit__()
                layout = "{desc:<15}{percentage:3.0f}% |{bar:30}| {elapsed}"
                self._label, self._bar = label, tqdm(desc=label.render(language()), bar_format=layout, mininterval=0.5)
            self._bar.total = max(total, done, 1)
            self._bar.update(done - self._bar.n)

        return advance
