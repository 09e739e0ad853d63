"""Values drawn from the types and limits that their fields declare, above all at the limits."""

from dataclasses import fields, is_dataclass
from enum import Enum
from types import NoneType, UnionType
from typing import Literal, Union, get_args, get_origin, get_type_hints

from sim.engine.amounts import Amount, Count
from sim.engine.books import Row
from sim.engine.rule import Inches
from sim.files.schema import LARGEST_NUMBER
from sim.files.values import LONGEST, WIDEST_BASE, slug
from sim.geometry.bases import Base

BASES = "20mm", "32mm", "60mm", "100mm", "20x20mm", "25x50mm", "50x100mm", "60x35mm oval"
ODD_BASES = "0.1in", f"{WIDEST_BASE}in", "0.1x4in", "6x0.1in", "170x105mm oval"
AMOUNTS = "0", "1", "0.5", "D3", "D6", "2D6+1", "D6-6", "D66", "100", "10D100", "1000"
COUNTS = "1", "2", "5", "1%", "25%", "100%"


def vary(rng, kind, data, share):
    """Draw about this share of a dataclass's fields afresh, and so on down through its tables."""
    hints = get_type_hints(kind, include_extras=True)
    for field in fields(kind):
        key = key_of(field)
        hint = _without_none(hints[field.name])
        inner = get_args(hint)[0] if get_origin(hint) is tuple else hint
        if is_dataclass(inner) and isinstance(data.get(key), list | dict):
            for entry in data[key] if inner is not hint else [data[key]]:
                if isinstance(entry, dict):
                    vary(rng, inner, entry, share)
        elif rng.random() < share and (value := _value(rng, hint, field)) is not None:
            data[key] = value
    return data


def _without_none(hint):
    if get_origin(hint) in (Union, UnionType):
        return next(choice for choice in get_args(hint) if choice is not NoneType)
    return hint


def _value(rng, hint, field):
    """None for a type that has no range to draw from, such as a name."""
    if hint is bool:
        return rng.random() < 0.5
    if hint in (int, float, Inches):
        return _number(rng, hint, field)
    if hint is Base:
        return draw_base(rng)
    if hint == Amount:
        return rng.choice(AMOUNTS)
    if hint == Count:
        return rng.choice(COUNTS)
    if names := _names(hint):
        return rng.choice(names)
    if get_origin(hint) is tuple and (names := _names(get_args(hint)[0])):
        return rng.choices(names, k=rng.randint(0, 4))
    return None


def _names(hint):
    if get_origin(hint) is Literal:
        return list(get_args(hint))
    if isinstance(hint, type) and issubclass(hint, Enum):
        return [member.value for member in hint]
    return []


def _number(rng, hint, field):
    limit = LONGEST if hint == Inches else LARGEST_NUMBER
    least = field.metadata.get("least")
    most = field.metadata.get("most")
    least = -limit if least is None else least
    most = limit if most is None else most
    near = min(most, least + 30)
    if hint is int:
        return rng.choice([least, most, rng.randint(least, near), rng.randint(least, near)])
    return rng.choice([least, most, least + 1e-6, round(rng.uniform(least, near), 2)])


def draw_base(rng):
    return rng.choice(ODD_BASES if rng.random() < 0.25 else BASES)


def name_things(rng, kind, data, share, known):
    """Fill about this share of the fields that name a place, a role or the like."""
    for field in fields(kind):
        if (names := known.get(field.metadata.get("picks"))) and rng.random() < share:
            two = rng.sample(names, min(2, len(names)))
            data[key_of(field)] = two if isinstance(field.default, tuple) else two[0]
    return data


def books_of(kind):
    """The keys of a roster entry that list weapons, rules or spells, with the book of each."""
    hints = get_type_hints(kind)
    books = {}
    for field in fields(kind):
        for inner in get_args(_without_none(hints[field.name]))[:1]:
            if isinstance(inner, type) and issubclass(inner, Row):
                books[key_of(field)] = inner
    return books


def key_of(field):
    return slug(field.name).strip("-")
