"""Reads scenes as an editor does."""

import re
from pathlib import Path
from typing import Any

import yaml

ROOT = Path(__file__).resolve().parents[2]

Scene = dict[str, Any]


class Loader(yaml.SafeLoader):
    """PyYAML follows YAML 1.1, in which 1e7 is text and the key `on` is true. Editors follow 1.2."""


Loader.yaml_implicit_resolvers = {
    letter: list(resolvers) for letter, resolvers in Loader.yaml_implicit_resolvers.items() if letter != "o"
}
Loader.add_implicit_resolver("tag:yaml.org,2002:float", re.compile(r"^[-+]?[0-9.]+e[-+]?[0-9]+$"), list("-+0123456789"))


def read_scene(text: str) -> Scene:
    scene: Scene = yaml.load(text, Loader)
    return scene


def shipped_scenes() -> list[Path]:
    return sorted([*ROOT.glob("examples/*.yaml"), *ROOT.glob("scenes/*.yaml")])
