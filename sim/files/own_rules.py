"""A designer's own rules: Python files in the folders that `--rules` names.

The folders are kept in the environment, which is how every worker process finds them too.
"""

import inspect
import os
import sys
import traceback
from dataclasses import dataclass
from functools import wraps
from hashlib import sha256
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

from sim.engine.battle import Step
from sim.engine.errors import BadInput
from sim.engine.events import Cue
from sim.engine.hooks import Hooks
from sim.engine.parts import Part
from sim.engine.rule import Rule
from sim.engine.saved import TAGS
from sim.engine.scoring import show_points
from sim.files.own_hooks import CheckedHooks
from sim.files.values import slug

VARIABLE = "BIRNAM_RULES"
_PREFIX = "birnam_rule_"


def folders() -> tuple[Path, ...]:
    return tuple(Path(name) for name in os.environ.get(VARIABLE, "").split(os.pathsep) if name)


def use(folder: Path) -> None:
    known = dict.fromkeys((*folders(), folder.expanduser().resolve()))
    os.environ[VARIABLE] = os.pathsep.join(map(str, known))


def files_in(folder: Path) -> list[Path]:
    return sorted(folder.glob("[!_.]*.py"))


def file_of(kind: type[Rule]) -> Path | None:
    """Where a designer's rule was written. None for one of Birnam's."""
    return Path(inspect.getfile(kind)) if kind.__module__.startswith(_PREFIX) else None


def load(folder: Path) -> list[tuple[Path, type[Rule]]]:
    if not folder.is_dir():
        raise BadInput(f"--rules {folder}: there is no such folder. Name one that holds .py files.")
    found = []
    for path in files_in(folder):
        module = _run(path)
        for kind in list(vars(module).values()):
            if not isinstance(kind, type) or kind.__module__ != module.__name__:
                continue
            if issubclass(kind, Rule) and "id" in vars(kind):
                found.append((path, _complete(path, kind)))
            elif issubclass(kind, Step | Part | Cue) and not (
                kind in TAGS or kind.__subclasses__()
            ):
                mend = f'Put @saved("my-{slug(kind.__name__)}") above it'
                raise BadInput(f"{path}: {kind.__name__} could not be saved. {mend}.")
    if not found:
        raise BadInput(
            f"--rules {folder}: it holds no rule. Add a .py file with a subclass of sim.Rule that "
            "has an id."
        )
    return found


def _run(path: Path) -> ModuleType:
    name = f"{_PREFIX}{sha256(bytes(path)).hexdigest()[:12]}"
    if name not in sys.modules:
        spec = spec_from_file_location(name, path)
        assert spec and spec.loader
        sys.modules[name] = module = module_from_spec(spec)
        try:
            spec.loader.exec_module(module)
        except Exception as error:
            del sys.modules[name]
            raise blame(error) or BadInput(f"{path}: {error}. Mend it there.") from None
    return sys.modules[name]


def _complete(path: Path, kind: type[Rule]) -> type[Rule]:
    """Spare the designer the decorator, the title and the clause that every rule needs."""
    if not isinstance(kind.id, str) or not kind.id or slug(kind.id) != kind.id:
        raise BadInput(f'{path}: {kind.__name__}.id: write it in lower case, as "hungry-forest".')
    if kind.install is Rule.install:
        raise BadInput(f"{path}: {kind.__name__} does nothing. Give it `install(self, hooks)`.")
    kind.title = getattr(kind, "title", kind.id.replace("-", " ").capitalize())
    kind.clauses = kind.clauses or {kind.id: " ".join((kind.__doc__ or kind.title).split())}
    if not hasattr(kind.install, "__wrapped__"):  # A folder may be loaded more than once.
        _check_hooks(path, kind)
    return kind if "__dataclass_fields__" in vars(kind) else dataclass(frozen=True)(kind)


def _check_hooks(path: Path, kind: type[Rule]) -> None:
    install = kind.install

    @wraps(install)
    def checked(rule: Rule, hooks: Hooks) -> None:
        install(rule, CheckedHooks(hooks, path))
        show_points(hooks, from_start=False)  # It may call `award`.

    kind.install = checked  # type: ignore[method-assign, assignment]


def blame(error: BaseException) -> BadInput | None:
    """An error that arose in a designer's file, as a message with its line."""
    places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    cause = str(error)
    if isinstance(error, SyntaxError):
        places = [(error.filename or "", error.lineno)]
        cause = error.msg
    for name, line in reversed(places):
        if Path(name).parent in folders():
            return BadInput(f"{name}: line {line}: {type(error).__name__}: {cause}. Mend it there.")
    return None
