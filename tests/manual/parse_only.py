"""Runs a Python script only as far as the parsing of its options: SCRIPT OPTION..."""

import argparse
import runpy
import sys
from pathlib import Path
from unittest import mock

parse = argparse.ArgumentParser.parse_args


def parse_and_stop(parser: argparse.ArgumentParser) -> None:
    parse(parser)
    sys.exit()


if __name__ == "__main__":
    del sys.argv[0]
    sys.path[0] = str(Path(sys.argv[0]).parent)
    sys.modules["warp"] = mock.MagicMock()  # a peer that only pip has
    with mock.patch.object(argparse.ArgumentParser, "parse_args", parse_and_stop):
        runpy.run_path(sys.argv[0], run_name="__main__")
    sys.exit("it parses no options")
