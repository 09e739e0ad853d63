"""Finds systems and rules by id, and bundled files by name."""

import pkgutil
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType

from sim.engine.errors import BadInput
from sim.engine.rule import Rule, System
from sim.engine.words import suggest
from sim.files import own_rules
from sim.files.disk import blaming, refuse_folder
from sim.files.values import slug
from sim.home import MISSIONS, SCENARIOS


def rules_in(module: ModuleType) -> list[type[Rule]]:
    found = (value for value in vars(module).values() if isinstance(value, type))
    return [kind for kind in found if issubclass(kind, Rule) and "id" in vars(kind)]


def _everything() -> dict[str, type[Rule]]:
    return _loaded(own_rules.folders())


@cache
def _loaded(folders: tuple[Path, ...]) -> dict[str, type[Rule]]:
    found: dict[str, type[Rule]] = {}
    for package in map(import_module, ("sim.systems", "sim.rules")):
        for entry in pkgutil.iter_modules(package.__path__, f"{package.__name__}."):
            found |= {kind.id: kind for kind in rules_in(import_module(entry.name))}
    for path, kind in (each for folder in folders for each in own_rules.load(folder)):
        if found.setdefault(kind.id, kind) is not kind:
            raise BadInput(f"{path}: another rule has the id {kind.id!r}. Give this one its own.")
    return found


def systems() -> dict[str, type[System]]:
    return {id: kind for id, kind in _everything().items() if issubclass(kind, System)}


def rules() -> dict[str, type[Rule]]:
    return {id: kind for id, kind in _everything().items() if not issubclass(kind, System)}


def bundled(folder: Path) -> dict[str, Path]:
    return {path.stem: path for path in sorted(folder.glob("*.toml"))}


def is_bundled(scenario: Path) -> bool:
    return scenario.resolve().parent in (SCENARIOS, MISSIONS)


def locate(name: str, folder: Path, what: str, beside: Path = Path()) -> Path:
    """A file of that name, or else the bundled one."""
    known = bundled(folder) | (bundled(MISSIONS) if folder == SCENARIOS else {})
    with suppress(OSError, RuntimeError, ValueError):  # No file could have such a name.
        if (path := beside / Path(name).expanduser()).is_file() or path.is_fifo():
            return path
    if slug(name) in known:
        return known[slug(name)]
    with blaming(name):
        refuse_folder(beside / name)
    raise BadInput(f"{name}: there is no such file, and no bundled {what}. {suggest(name, known)}")
