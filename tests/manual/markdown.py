"""Takes a page of the manual apart."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent

FENCE = re.compile(r"^ *```(\w*)(?: file=(\S+))?\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class Block:
    line: int
    language: str
    file: str | None  # the name to save it under
    text: str


def blocks_of(page: str) -> Iterator[Block]:
    for fence in FENCE.finditer(page):
        yield Block(page.count("\n", 0, fence.start()) + 1, fence[1], fence[2], dedent(fence[3]))


def inline_code_of(page: str) -> list[str]:
    return re.findall(r"`([^`]+)`", FENCE.sub("", page))


def anchors_of(page: str) -> set[str]:
    """As GitHub makes them."""
    titles = re.findall(r"^#+ (.*)", FENCE.sub("", page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def broken_links(path: Path) -> Iterator[str]:
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", FENCE.sub("", path.read_text())):
        linked = path.parent / target if target else path
        if not linked.exists() or (anchor and anchor not in anchors_of(linked.read_text())):
            yield f"{target}#{anchor}"
