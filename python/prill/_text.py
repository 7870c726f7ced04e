"""Python's values as the text that the library reads. JSON is YAML, so scenes need no keys of their own here."""

import json
import os
from collections.abc import Mapping
from ctypes import Array, c_char_p

import numpy as np

from prill._errors import InputError

PathLike = str | os.PathLike[str]


def encoded(text: PathLike, what: str) -> bytes:
    if not isinstance(text, str | os.PathLike):
        raise InputError(f"{what} must be text or a path, not {type(text).__name__}")
    raw = os.fsencode(text)
    if b"\0" in raw:
        raise InputError(f"{what} has a null character in it")
    return raw


def anchored(path: PathLike, what: str) -> bytes:
    """For a path that is opened again later, when the current folder may be another."""
    raw = encoded(path, what)
    if not raw:
        raise InputError(f"{what} is empty")
    return os.path.join(os.getcwdb(), raw)


def _plain(value: object) -> object:
    if isinstance(value, np.ndarray | np.generic) and value.dtype.kind in "biufUO":
        return value.astype(float).tolist() if value.dtype.kind == "f" else value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    raise TypeError(f"a scene cannot hold a {type(value).__name__}")


def as_yaml(value: object, indent: int | None = None) -> str:
    try:
        return json.dumps(value, default=_plain, ensure_ascii=False, indent=indent)
    except (TypeError, ValueError) as cause:
        raise InputError(str(cause)) from None


def settings_of(changes: Mapping[str, object]) -> list[str]:
    """Each as PATH=VALUE."""
    if not isinstance(changes, Mapping):
        raise InputError('settings are a dictionary of paths and values, such as {"materials.grain.friction": 0.3}')
    for path in changes:
        if not isinstance(path, str) or "=" in path:
            raise InputError(f'{path!r} is not a path, such as "materials.grain.friction"')
    return [f"{path}={as_yaml(value)}" for path, value in changes.items()]


def text_array(texts: list[str]) -> "Array[c_char_p]":
    return (c_char_p * len(texts))(*(encoded(text, "a setting") for text in texts))
