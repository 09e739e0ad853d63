"""How figures and lists read in a sentence."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from difflib import get_close_matches
from functools import lru_cache

RIVAL = "Rival"
"""It goes before a name in the second force that the first has too."""


@lru_cache(maxsize=1024)
def inches(length: float, places: int = 1) -> str:
    return f'{round(length, places) + 0.0:g}"'


def inches_over(length: float, limit: float) -> str:
    """A length with enough places to show that it differs from the limit."""
    places = next((n for n in (1, 2, 3) if round(length, n) != round(limit, n)), 6)
    return inches(length, places)


def signed(number: float) -> str:
    return f"{number:+g}".replace("-", "−")


def percent(chance: float) -> str:
    """Never 0% or 100% for what is only nearly so."""
    whole = round(chance * 100)
    if 1e-9 < chance < 1 - 1e-9:
        whole = min(99, max(1, whole))
    return f"{whole}%"


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number} {noun if number == 1 else plural or noun + 's'}"


def listed(names: Sequence[str], word: str = "and") -> str:
    return f"{', '.join(names[:-1])} {word} {names[-1]}" if len(names) > 1 else "".join(names)


def added(dice: Sequence[int], keep: int | None = None) -> str:
    """How dice make a number: `3 + 6`, or `6 (the higher of 3 and 6)`. `keep` is a `Handful`'s."""
    if keep is None or abs(keep) >= len(dice):
        return " + ".join(map(str, dice))
    kept = sorted(dice, reverse=keep > 0)[: abs(keep)]
    high, low = ("higher", "lower") if len(dice) == 2 else ("best", "worst")
    which = high if keep > 0 else low
    number = f" {len(kept)}" if len(kept) > 1 else ""
    return f"{added(kept)} (the {which}{number} of {listed([*map(str, dice)])})"


def faces(values: Sequence[int]) -> str:
    """Neighbouring faces of a die: `1`, `5 or 6`, `1 to 3`."""
    if len(values) > 2:
        return f"{values[0]} to {values[-1]}"
    return " or ".join(map(str, values))


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def numbered(names: Sequence[str], key: Callable[[str], str] = str) -> Iterator[str]:
    """Those that are alike by `key` become `Warrior 1` and `Warrior 2`. The rest are unchanged."""
    alike = Counter(map(key, names))
    seen: Counter[str] = Counter()
    for name in names:
        seen[key(name)] += 1
        yield f"{name} {seen[key(name)]}" if alike[key(name)] > 1 else name


def unnumbered(name: str) -> tuple[str, str]:
    """`Warrior 12` as `Warrior` and `12`. A name with no number has an empty one."""
    stem, _, number = name.rpartition(" ")
    if stem and number.isdecimal():
        return stem, number
    return name, ""


MOST_SUGGESTED = 40


def suggest(typed: str, known: Iterable[str]) -> str:
    """The mend for a name that is not among the known ones."""
    names = sorted(known)
    if close := get_close_matches(typed.lower(), names, n=1):
        return f"Did you mean {close[0]!r}?"
    if len(names) > MOST_SUGGESTED:
        closest = get_close_matches(typed.lower(), names, n=5, cutoff=0)
        return f"The nearest of the {len(names)} are {listed(closest)}."
    return f"Use {listed(names, 'or')}." if names else "Remove it."


def spelt(name: str) -> str:
    """As an id is: `own-edge` for `Own Edge`."""
    return re.sub(r"[\W_]+", "-", name.strip().casefold())


def spoken(id: str) -> str:
    return capital(id.replace("-", " ").replace("_", " "))
