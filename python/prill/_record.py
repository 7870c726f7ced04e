"""Named results."""

from collections.abc import Iterator
from typing import Any


class Record(dict[str, Any]):
    """A dictionary whose entries can also be read as attributes. It is a copy, and does not follow its world."""

    __slots__ = ()

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"there is no {name!r}; there are: {', '.join(self) or 'none'}")
        return self[name]

    def __missing__(self, name: str) -> Any:
        raise KeyError(f"there is no {name!r}; there are: {', '.join(self) or 'none'}")

    def __dir__(self) -> Iterator[str]:
        yield from super().__dir__()
        yield from self
