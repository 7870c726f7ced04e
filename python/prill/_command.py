"""Runs the program that comes with the package."""

import os
import signal
import sys
from typing import NoReturn

from prill import _drivers, _native

SYSTEM_FAILURE = 3  # the program's own exit code for such a thing


def command_line(*arguments: str) -> tuple[list[str], dict[str, str]]:
    """The argv and the environment with which the program sees the same devices as the package."""
    return [str(_native.FOLDER / "prill"), *arguments], {**os.environ, **_drivers.settings()}


def main() -> NoReturn:
    """Becomes the program, so that signals and exit codes are its own."""
    argv, environment = command_line(*sys.argv[1:])
    # Python ignores these two, and an ignored signal stays ignored in the next program.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    try:
        os.execve(argv[0], argv, environment)
    except OSError as error:
        print(f"prill: cannot run {argv[0]}: {error.strerror}", file=sys.stderr)
        sys.exit(SYSTEM_FAILURE)
