"""What a form knows about one field of a rule's or a roster's dataclass."""

import dataclasses
import types
from contextlib import suppress
from dataclasses import MISSING, dataclass
from enum import Enum
from functools import cache, cached_property
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from sim.app.keyboard import with_decimal_points
from sim.engine.amounts import Amount, Count
from sim.engine.books import Row
from sim.engine.errors import BadInput, Refused
from sim.engine.rule import Inches
from sim.engine.words import capital
from sim.files import values
from sim.files.disk import parse_toml
from sim.files.rewriting import Data, spelt_out
from sim.files.schema import read_as
from sim.files.templates import plain
from sim.geometry.bases import Base
from sim.geometry.outline import Outline


def spoken(name: object) -> str:
    return capital(str(name).replace("-", " ").replace("_", " "))


def choices_of(hint: Any) -> dict[Any, str]:
    """What a file may say, and the label for each."""
    if hint is bool:
        return {False: "No", True: "Yes"}
    if isinstance(hint, type) and issubclass(hint, Enum):
        return {each.value: spoken(each.value) for each in hint}
    return {each: spoken(each) for each in get_args(hint)} if get_origin(hint) is Literal else {}


def is_row(hint: Any) -> bool:
    return isinstance(hint, type) and issubclass(hint, Row)


def is_table(hint: Any) -> bool:
    return dataclasses.is_dataclass(hint) and hint not in (Base, Outline)


@dataclass(frozen=True, eq=False)
class Slot:
    """`hint` is without its `| None`, and `default` is as a file would give it."""

    key: str
    hint: Any
    default: Any = None
    required: bool = False
    about: str = ""
    least: float | None = None
    most: float | None = None
    picks: str = ""
    """The kind of thing in the scenario that it names, if it names one."""

    @property
    def label(self) -> str:
        return spoken(self.key).replace(" vp", " VP")

    @property
    def item(self) -> Any:
        """What it is a list of, if it is one."""
        inside = get_args(self.hint)
        return inside[0] if get_origin(self.hint) is tuple and inside[-1] is ... else None

    @property
    def numeric(self) -> bool:
        return self.hint in (int, float, Inches)

    @property
    def step(self) -> float:
        return 0.05 if self.hint is float and self.most is not None and self.most <= 1 else 1

    @property
    def _between(self) -> str:
        """What parts the texts of a list. Reminders are sentences, which have commas."""
        return ";" if self.key == "reminders" else ","

    def shown(self, value: Any) -> str:
        if value is None or isinstance(value, str):
            return value or ""
        if self.item is str and isinstance(value, list):
            return f"{self._between} ".join(map(str, value))
        return f"{value:.6g}" if isinstance(value, float) else spelt_out(value)

    def parsed(self, text: str) -> Any:
        """What to write for typed text, or None for the default. Refuses what no file may say."""
        value: Any = text.strip()
        if not value and not self.required:
            return None
        if self.numeric or self.hint in (Base, Amount):
            value = with_decimal_points(value)
        if self.item is str:
            value = [word.strip() for word in value.split(self._between) if word.strip()]
        elif self.hint not in (str, Base, Amount, Count):
            with suppress(BadInput):  # Such as 25mm, which the reader takes as text.
                value = values.tidy_keys(parse_toml(f"v = {value.replace('−', '-')}"))["v"]
        self.read(value)
        return value

    def read(self, value: Any) -> Any:
        try:
            return read_as(self._alone, {"value": value}).value
        except BadInput as error:
            raise Refused(f"{self.label}{str(error).removeprefix('value')}") from None

    @cached_property
    def _alone(self) -> type[Any]:
        spec = dataclasses.field(metadata={"key": self.key, "least": self.least, "most": self.most})
        return dataclasses.make_dataclass("Alone", [("value", self.hint, spec)])

    def starter(self) -> Any:
        """A value to begin with, which is not one that means nothing."""
        if is_table(self.hint):
            return starter(self.hint)
        if is_row(self.item):
            return list(self.item.book())[:1]
        if self.item is str:
            return self.default or ["New"]
        if self.item:
            return [starter(self.item)] if is_table(self.item) else list(choices_of(self.item))[:1]
        if self.hint is bool or self.default:
            return not self.default if self.hint is bool else self.default
        if self.numeric:
            wanted = round(self.most / 2) if self.hint is float and self.most else 1
            return plain(min(max(wanted, self.least or 0), 1e9 if self.most is None else self.most))
        if get_origin(self.hint) is Annotated and self.hint not in (
            Amount,
            Count,
        ):  # A game's own figure.
            return 1
        known: dict[Any, Any] = {str: "New", Base: "25mm", Amount: "D6", Count: "2"}
        return next(iter(choices_of(self.hint)), known.get(self.hint, {}))


@cache
def slots(kind: Any) -> dict[str, Slot]:
    """By key, with the name first."""
    hints = get_type_hints(kind, include_extras=True)
    found = {}
    for field in sorted(dataclasses.fields(kind), key=lambda field: field.name != "name"):
        hint = hints[field.name]
        key = values.slug(field.name).strip("-")
        if get_origin(hint) in (Union, types.UnionType):
            others = [each for each in get_args(hint) if each is not type(None)]
            hint = others[0] if len(others) == 1 else hint
        found[key] = Slot(
            key,
            hint,
            None if field.default is MISSING else plain(field.default),
            field.default is field.default_factory is MISSING,
            field.metadata.get("about", ""),
            field.metadata.get("least"),
            field.metadata.get("most"),
            field.metadata.get("picks", ""),
        )
    return found


def starter(kind: Any) -> Data:
    """The least that a file must say for one of these."""
    return {key: slot.starter() for key, slot in slots(kind).items() if slot.required}
