"""Names and figures as lists spell them."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from sim.engine.errors import BadInput

LONGEST_NAME = 80
LONGEST_RULE = 1000
LONGEST_TEXT = 4000

_NUMBERS = "one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_NUMBER = rf"(?P<number>\d{{1,6}}|{'|'.join(_NUMBERS)})"
_COUNTS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(?:an? )?(?:brace|pair)s? of (?P<name>.+)",
        r"(?P<name>.+) \((?:brace|pair)\)",
        r"(?P<number>\d{1,6})(?: ?[x×*] |[x×*] ?)(?P<name>.+)",
        rf"[x×]?{_NUMBER} (?!handed)(?P<name>.+)",
        r"(?P<name>.+?),? [(\[]?[x×*] ?(?P<number>\d{1,6})[)\]]?",
        r"(?P<name>.+?) [(\[](?P<number>\d{1,6})[x×]?[)\]]",
        r"[x×]? ?(?P<number>\d{1,6})[x×]?(?P<name>)",
    )
]
_NOTE = re.compile(r"\(([^()]*)\)|\[([^\[\]]*)\]")


def clean(value: object, longest: int = LONGEST_NAME) -> str:
    """Somebody's text, fit for one line of a log or a comment."""
    text = str(value)[:LONGEST_RULE] if isinstance(value, str | int | float) else ""
    text = " ".join(re.sub("[⚀-⚅]", "", text).split())  # No font of ours has these dice.
    joiners = "\u200c\u200d"  # Persian and emoji are spelt with them.
    return "".join(c for c in text if c.isprintable() or c in joiners)[:longest].strip()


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


def singular_words(name: str) -> list[str]:
    """`Horsemen of Morr` as horseman, of, morr."""
    endings = (re.sub("ies$", "y", re.sub("men$", "man", word)) for word in plain(name).split())
    return [key(word) for word in endings]


@lru_cache(maxsize=8192)
def counted(text: str) -> tuple[int, str]:
    """`2x Dagger`, `Warriors x3` and `Brace of pistols` as how many, and of what."""
    for pattern in _COUNTS:
        if match := pattern.fullmatch(text):
            number = match.groupdict().get("number", "two").lower()
            if number in _NUMBERS:
                return _NUMBERS.index(number) + 1, match["name"]
            return int(number) if number.isdecimal() else 1, match["name"]
    return 1, text


def notes_of(name: str) -> list[str]:
    """What it has in brackets."""
    return [match[1] or match[2] or "" for match in _NOTE.finditer(name)]


@lru_cache(maxsize=8192)
def without_notes(name: str) -> str:
    return " ".join(_NOTE.sub(" ", name).split())


def keyed(names: Iterable[str], **others: str) -> dict[str, str]:
    """Our names by `key`. `others` gives, for one of ours, more that mean it, between commas."""
    known = {key(name): str(name) for name in names}
    return known | {key(it): known[key(ours)] for ours in others for it in others[ours].split(",")}


def pieces(text: str) -> list[str]:
    """The names between commas or on lines of their own, leaving alone those in brackets."""
    if len(text) > LONGEST_TEXT:
        raise BadInput(f"it has a text of over {LONGEST_TEXT:,} characters. Shorten it.")
    parts = re.findall(r"(?:\([^()]*\)|[^,;\n])+", text)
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
