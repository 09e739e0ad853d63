"""Types that go into saves. A tag is a promise: it outlives any renaming of its class."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar, dataclass_transform

from sim.geometry.bases import Base
from sim.geometry.outline import Outline
from sim.geometry.plane import Pose
from sim.geometry.prisms import Prism

_T = TypeVar("_T")

TYPES: dict[str, type] = {"base": Base, "outline": Outline, "pose": Pose, "prism": Prism}
TAGS: dict[type, str] = {kind: tag for tag, kind in TYPES.items()}


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def saved(tag: str) -> Callable[[type[_T]], type[_T]]:
    """Make a class a frozen dataclass that saves know by `tag`.

    A field added after a release needs a default, so that older saves still open. Any other
    change needs a line in `files/migrations.py`.
    """

    def register(cls: type[_T]) -> type[_T]:
        known = TYPES.get(tag)
        if known and (known.__module__, known.__name__) != (cls.__module__, cls.__name__):
            raise TypeError(f"{cls.__name__} and {known.__name__} both claim the tag {tag!r}")
        TYPES[tag] = cls
        TAGS[cls] = tag
        return dataclass(frozen=True)(cls)

    return register
