"""An army list in no program's terms, and the record of what will not be played."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from functools import lru_cache
from typing import Any

from sim.engine.errors import BadInput

LONGEST_NAME = 80
MOST_UNITS, MOST_ITEMS = 300, 400

Line = Mapping[str, str]
"""Characteristics as printed, by `plain` name. A stat line also has its `name`."""


def clean(value: object) -> str:
    """Somebody's text, fit for one line of a log or a comment."""
    text = str(value)[:1000] if isinstance(value, str | int | float) else ""
    text = " ".join(re.sub("[⚀-⚅]", "", text).split())  # No font of ours has these dice.
    joiners = "\u200c\u200d"  # Persian and emoji are spelt with them.
    return "".join(c for c in text if c.isprintable() or c in joiners)[:LONGEST_NAME].strip()


@lru_cache(maxsize=8192)
def plain(name: str) -> str:
    """Lower case, with no accents, punctuation or `{tags}`."""
    text = unicodedata.normalize("NFKD", re.sub(r"\{[^{}]*\}|['’]", "", name)).casefold()
    return " ".join(
        re.findall(r"[^\W_]+", "".join(c for c in text if not unicodedata.combining(c)))
    )


@lru_cache(maxsize=8192)
def key(name: str) -> str:
    """One spelling for `Short Bows` and `shortbow`."""
    words = (re.sub("ves$", "fe", word).removesuffix("s") for word in plain(name).split())
    return "".join(words).replace("armor", "armour")


def keyed(names: Iterable[str], **others: str) -> dict[str, str]:
    """Our names by `key`. `others` gives, for one of ours, more that mean it, between commas."""
    known = {key(name): str(name) for name in names}
    return known | {key(it): known[key(ours)] for ours in others for it in others[ours].split(",")}


def pieces(text: str) -> list[str]:
    """The names between commas, leaving alone those in brackets."""
    parts = re.findall(r"(?:\([^()]*\)|[^,])+", text[:4000])
    return [name for part in parts if (name := clean(part)) and plain(name)]


def figure(text: str) -> float | None:
    """`4`, `4+`, `24"`, `+1 Dice` and `4 + 1` as numbers, and dice as their average."""
    text = re.sub("[−–]", "-", text.lower()).replace(" ", "")
    match = re.match(
        r"[('\"]*([-+]?)(\d{0,4}d\d{1,3}|\d{1,6}(?:\.\d+)?)([-+]\d{1,3}(?![\d\"]))?", text
    )
    if not match:
        return None
    dice, rolled, sides = match[2].partition("d")
    value = int(dice or 1) * (int(sides) + 1) / 2 if rolled else float(dice)
    return (-value if match[1] == "-" else value) + int(match[3] or 0)


@dataclass(frozen=True)
class Item:
    """Kit, a rule or a keyword. `kind` and `line` are its profile's, if it has one."""

    name: str
    number: int = 1
    kind: str = ""
    line: Line = field(default_factory=dict)


@dataclass
class Unit:
    """`points` are for all its models. `tags` are the headings that it is listed under."""

    name: str
    count: int = 1
    points: float = 0
    lines: list[Line] = field(default_factory=list)
    items: list[Item] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    troop: str = ""
    base: str = ""
    mount: "Unit | None" = None
    detachments: list["Unit"] = field(default_factory=list)

    def tagged(self, *words: str) -> bool:
        return any(key(tag) in map(key, words) for tag in self.tags)


@dataclass
class Listing:
    """`rules` belong to the whole force."""

    name: str
    system: str
    units: list[Unit]
    faction: str = ""
    rules: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        if not self.units:
            raise BadInput("it lists no models with a stat line. Add some, and export it again.")
        check_size(len(self.units), MOST_UNITS, "units")


def check_size(number: int, most: int, what: str) -> None:
    if number > most:
        raise BadInput(f"it has over {most:,} {what}, which is the limit. Split the list.")


@dataclass
class Ledger:
    """What one unit loses on the way in."""

    lines: list[str]

    def skip(self, name: str) -> None:
        self.note(name)

    def stand_in(self, name: str, ours: str) -> None:
        self.note(f"{name} (played as {ours})")

    def note(self, words: str) -> None:
        if key(words) and key(words) not in map(key, self.lines):
            self.lines.append(words)

    def fit(self, kind: Any, name: str, printed: str | float | None, label: str = "") -> int:
        """A figure as the field of that name in a roster's dataclass allows it."""
        spec = next(each for each in fields(kind) if each.name == name)
        least, most = spec.metadata["least"], spec.metadata["most"]
        value = figure(printed) if isinstance(printed, str) else printed
        blank = printed is None or str(printed).strip() in ("", "-", "–", "N/A", "n/a")
        usual = spec.default if isinstance(spec.default, int | float) and not blank else 0
        wanted = usual if value is None else value
        fitted = int(max(least, min(wanted if most is None else most, wanted)))
        rolled = isinstance(printed, str) and bool(re.search(r"[dD]\d", printed))
        if rolled or (fitted != value and not (blank and fitted == 0)):
            shown = f"{printed:g}" if isinstance(printed, float) else printed or "-"
            self.stand_in(f"{label or spec.metadata['about']} {shown}", str(fitted))
        return fitted
