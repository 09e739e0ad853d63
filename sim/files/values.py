"""Names, lengths, bases and outlines as people type them. Each raises ValueError with the cause."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Literal
from unicodedata import normalize

import shapely

from sim.engine.amounts import formula
from sim.engine.errors import BadInput
from sim.geometry.bases import Base
from sim.geometry.outline import Outline
from sim.geometry.plane import MM, Point

LONGEST = 2400.0
MOST_CORNERS = 400
DEEPEST = 12
WIDEST_BASE = 12.0

_UNITS = {
    **dict.fromkeys(("", '"', "''", "″", "”", "in", "inch", "inches"), 1.0),
    **dict.fromkeys(("'", "′", "’", "ft", "foot", "feet"), 12.0),
    "mm": MM,
    "cm": 10 * MM,
    "m": 1000 * MM,
}
_LENGTH = re.compile(r"([-+]?(?:\d+\.?\d*|\.\d+))\s*(.*)")


def slug(name: str) -> str:
    """One spelling for `Living Forest`, `living_forest` and ` LIVING-FOREST `."""
    return re.sub(r"[\s_–-]+", "-", normalize("NFKC", name).strip().lower())


def tidy_keys(data: Any, depth: int = 0, key: str = "") -> Any:
    """The same data with every key spelt as `slug` spells it."""
    if depth > DEEPEST:
        raise BadInput(f"{key}: its lists or tables are nested more than {DEEPEST} deep.")
    if isinstance(data, int) and data.bit_length() > 64:
        raise BadInput(f"{key}: this number is far too large. Shorten it.")
    if isinstance(data, list):
        return [tidy_keys(item, depth + 1, key) for item in data]
    if not isinstance(data, dict):
        return data
    tidied: dict[str, Any] = {}
    for key, value in data.items():
        if slug(key) in tidied:
            raise BadInput(f"{key}: this key is given twice, spelt in two ways. Keep one.")
        tidied[slug(key)] = tidy_keys(value, depth + 1, key)
    return tidied


def length(value: object) -> float:
    if isinstance(value, str):
        match = _LENGTH.fullmatch(value.strip().lower().replace("−", "-"))
        if not match or match[2] not in _UNITS:
            raise ValueError(
                f"""{value!r} is not a length. Write it as 6, '6"', "25mm" or "4ft"."""
            )
        value = float(match[1]) * _UNITS[match[2]]
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise ValueError(f"""{value!r} is not a length. Write it as 6, '6"', "25mm" or "4ft".""")
    if not abs(value) <= LONGEST:
        raise ValueError(f'{value} is beyond the longest length, {LONGEST:g}".')
    return float(value)


def amount(value: object) -> str:
    """Dice or a number, in one spelling. Either may have its unit: `d6"`, `25 mm`."""
    text = str(value).strip().lower()
    if text and "d" not in text:
        with suppress(ValueError):
            text = f"{length(text):.9f}"
    return text and str(formula(re.sub(r"""(["″”]|''|in|inch|inches)$""", "", text)))


def point(value: object) -> Point:
    if not isinstance(value, Sequence) or isinstance(value, str) or len(value) != 2:
        raise ValueError(f"{value!r} is not a pair of lengths. Write it as [12, 6].")
    return length(value[0]), length(value[1])


def base(value: object) -> Base:
    """`25mm` is round, `25x50mm` a rectangle; the words `oval` and `square` say otherwise."""
    if isinstance(value, Base):
        return value
    text = str(value).strip().lower()
    named = re.search(r"round|oval|square|rectangle|rectangular", text)
    sides = [
        side.strip() for side in re.split("[x×]", text.replace(named[0], "") if named else text)
    ]
    if len(sides) == 2 and re.fullmatch(r"[\d.]+", sides[0]):
        sides[0] += sides[1].lstrip("0123456789.")
    try:
        sizes = [length(side) for side in sides]
    except ValueError:
        sizes = []
    if len(sizes) not in (1, 2):
        raise ValueError(f'{value!r} is not a base. Write "25mm", "20x20mm" or "60x35mm oval".')
    width, depth = sizes[0], sizes[-1]
    if not 0.1 <= min(sizes) <= max(sizes) <= WIDEST_BASE:
        raise ValueError(
            f'a base of {width:g}×{depth:g}" is outside 0.1 to {WIDEST_BASE:g}". '
            'A bare number is inches: write millimetres as "25mm".'
        )
    curved = named[0] in ("round", "oval") if named else len(sizes) == 1
    shape: Literal["round", "oval", "square"] = "square"
    if curved:
        shape = "round" if width == depth else "oval"
    return Base(shape, width, depth)


def outline(value: object) -> Outline:
    """Corners in either direction, closed or not."""
    if not isinstance(value, list):
        raise ValueError("it is not a list of corners. Write it as [[0, 0], [6, 0], [6, 4]].")
    if len(value) > MOST_CORNERS + 1:
        raise ValueError(f"it has {len(value)} corners, and the limit is {MOST_CORNERS}.")
    shape = Outline.of(map(point, value))
    if len(shape.points) < 3:
        raise ValueError(f"it needs at least 3 different corners, and has {len(shape.points)}.")
    if shape.polygon.convex_hull.area < 1e-4:
        raise ValueError("its corners lie on one line, so it encloses nothing.")
    if not shape.polygon.is_valid:
        x, y = re.findall(r"[-\d.e]+", shapely.is_valid_reason(shape.polygon).partition("[")[2])
        raise ValueError(
            f"it crosses itself at ({float(x):.4g}, {float(y):.4g}). List the corners in order "
            "round the edge."
        )
    return shape


def count(value: object) -> str:
    text = "".join(str(value).split())
    if not re.fullmatch(r"\d{1,4}|\d{1,3}(\.\d+)?%", text) or not float(text.rstrip("%")):
        raise ValueError(
            f'{value!r} is not a count. Write a whole number, or a share such as "50%".'
        )
    if text.endswith("%") and float(text[:-1]) > 100:
        raise ValueError(f"{value!r} is more than all of them. Write 100% or less.")
    return text
