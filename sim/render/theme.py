"""The colours, from `assets/theme.toml`."""

import tomllib
from typing import TypeAlias

from sim.home import ASSETS

Colour: TypeAlias = tuple[int, int, int]


def rgb(code: str) -> Colour:
    red, green, blue = bytes.fromhex(code.lstrip("#"))
    return red, green, blue


def mix(a: Colour, b: Colour, share: float) -> Colour:
    red, green, blue = (round(x + (y - x) * share) for x, y in zip(a, b, strict=True))
    return red, green, blue


_FILE = tomllib.loads((ASSETS / "theme.toml").read_text(encoding="utf-8"))
_NAMED = {name: rgb(code) for name, code in _FILE["colours"].items()}

BACKDROP = _NAMED["backdrop"]
PANEL = _NAMED["panel"]
CARD = _NAMED["card"]
HOVER = _NAMED["hover"]
RULE = _NAMED["rule"]
FRAME = _NAMED["frame"]
TEXT = _NAMED["text"]
MUTED = _NAMED["muted"]
FAINT = _NAMED["faint"]
INK = _NAMED["ink"]
GOLD = _NAMED["gold"]
DANGER = _NAMED["danger"]
GOOD = _NAMED["good"]
CHALK = _NAMED["chalk"]

GROUNDS = {name: [rgb(code) for code in codes] for name, codes in _FILE["grounds"].items()}


def side_colour(side: int | None) -> Colour:
    return _NAMED["wild" if side is None else ("first", "second")[side]]
