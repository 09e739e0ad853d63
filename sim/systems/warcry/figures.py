"""An ability's figures: a number, or so much of the value of the dice that pay for it."""

from functools import partial
from typing import Annotated

from pydantic import BeforeValidator

from sim.engine.dice import Roll
from sim.systems.warcry.outcomes import D3, D6, Damage

MOST = 30

_BY_VALUE = {"value": "the value", "half": "half the value", "twice": "twice the value"}
_DICE = {"D3": D3, "D6": D6}
THE_ROLL = "roll"


def _read(words: tuple[str, ...], signed: bool, typed: object) -> str:
    """In one spelling, and empty for none."""
    text = "".join(str(typed).lower().replace("−", "-").split()).lstrip("+").rstrip('"')
    sign = "-" if signed and text.startswith("-") else ""
    size = text.removeprefix(sign)
    for word in words:
        if size == word.lower():
            return sign + word
    if not text or (size.isdecimal() and len(size) < 5 and int(size) <= MOST):
        return f"{sign}{int(size)}" if size.strip("0") else ""
    named = ", ".join(f'"{word}"' for word in words)
    raise ValueError(
        f"{typed!r} is not a whole number from {-MOST if signed else 0} to {MOST}, nor one of "
        f"{named}."
    )


Quantity = Annotated[str, BeforeValidator(partial(_read, (*_BY_VALUE,), False))]
Change = Annotated[str, BeforeValidator(partial(_read, (*_BY_VALUE,), True))]
"""It may be negative: `-1`, `"-half"`."""
Wounds = Annotated[str, BeforeValidator(partial(_read, (*_BY_VALUE, *_DICE, THE_ROLL), False))]


def by_value(figure: str) -> bool:
    return figure.lstrip("-") in _BY_VALUE


def amount(figure: str, value: int) -> int:
    if figure.startswith("-"):
        return -amount(figure[1:], value)
    if figure in _BY_VALUE:
        return {"value": value, "half": (value + 1) // 2, "twice": 2 * value}[figure]
    return int(figure or 0)


def odds(figure: str, value: int, face: int = 0) -> Damage:
    """`face` is that of the die that earned it."""
    if figure in _DICE:
        return _DICE[figure]
    return {face if figure == THE_ROLL else amount(figure, value): 1.0}


async def roll(figure: str, value: int, label: str, side: int | None, face: int = 0) -> int:
    if figure in _DICE:
        return await Roll(label, 1, len(_DICE[figure]), side=side)
    return face if figure == THE_ROLL else amount(figure, value)


def in_words(figure: str, noun: str) -> str:
    """`2 damage`, or `half the value in damage`."""
    if figure == THE_ROLL:
        return f"the roll in {noun}"
    return f"{_BY_VALUE[figure]} in {noun}" if figure in _BY_VALUE else f"{figure} {noun}"


def change_in_words(figure: str, noun: str) -> str:
    """`+1 Move`, or `half the value less Move`."""
    less = figure.startswith("-")
    size = figure.lstrip("-")
    if size in _BY_VALUE:
        return f"{_BY_VALUE[size]} {'off' if less else 'added to'} {noun}"
    return f"{'−' if less else '+'}{size} {noun}"
