"""The keys of a `[[tables]]` entry."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from sim.engine.amounts import Amount, formula
from sim.engine.errors import BadInput
from sim.engine.queries.effects import Aspect
from sim.engine.rule import Inches, option
from sim.engine.words import capital, count, listed, signed

When = Literal["start-of-game", "start-of-round", "start-of-turn", "end-of-turn", "end-of-round"]

MOST_ROWS = 100
MOST_HITS = 100
_SPAN = re.compile(r"(-?\d{1,4})(?:(\+)|-(?:to-)?(\d{1,4}))?")

# For telling a good place from a bad one. Losing a model is worth −1.
_FATAL_HARM = 12
"""Hits times Strength that are as bad as being removed."""
_WORTH_OF_SCORING = 1.2
_WORTH_OF_A_MODIFIER = 0.08


@dataclass(frozen=True)
class Row:
    """Its effects happen in this order. One with none does nothing."""

    message: str = option("", "What the log and the card say")
    drift: Amount = option("", "Inches that the piece drifts the way a scatter die points")
    turn: float = option(0.0, "Degrees that the piece turns, clockwise", least=-180, most=180)
    swap: bool = option(False, "The piece trades places with another of its kind")
    hits: Amount = option("", "Hits on each model or regiment")
    strength: int = option(3, "The Strength of those hits", least=1, most=10)
    modifier: int = option(0, "Added until the table is next rolled", least=-6, most=6)
    to: Aspect = option("attacks", "What the modifier is added to")
    points: int = option(0, "Scored by the side with more models there", least=-1000, most=1000)
    remove: bool = option(False, "The piece, or the model that rolled, is removed")

    @property
    def moves(self) -> bool:
        return bool(self.drift or self.turn or self.swap)

    @property
    def brief(self) -> str:
        """A word or two, to stand under the die."""
        names = "drift", "turn", "swap", "hits", "modifier", "points", "remove", "message"
        word = next((name for name in names if getattr(self, name)), "nothing")
        return f"{signed(self.modifier)} {self.to}" if word == "modifier" else word

    def __str__(self) -> str:
        effects = []
        if self.drift:
            effects.append(f'drift {self.drift}"')
        if self.turn:
            effects.append(f"turn {self.turn:g}°")
        if self.swap:
            effects.append("swap")
        if self.hits:
            noun = "hit" if self.hits == "1" else "hits"
            effects.append(f"{self.hits} {noun} at Strength {self.strength}")
        if self.modifier:
            effects.append(f"{signed(self.modifier)} to {self.to}")
        if self.points:
            effects.append(count(self.points, "point"))
        if self.remove:
            effects.append("remove")
        return ", ".join(effects) or self.message or "nothing"


@dataclass
class Mean:
    """What one roll on a table does to a model that is there, on average."""

    points: float = 0.0
    hits: float = 0.0
    strength: int = 0
    """The greatest that any of those hits has."""
    lost: float = 0.0
    modifier: float = 0.0


@dataclass(frozen=True, kw_only=True)
class Table:
    id: str = option("", "What the statistics and --set call it")
    name: str = option("", "What the log calls it")
    when: When = option("end-of-turn", "When it is rolled")
    each: str = option("", "A kind or an id of terrain or markers. Empty is the whole battlefield")
    per: Literal["piece", "model"] = option("piece", "One roll for each piece, or each model there")
    within: Inches = option(0.0, "How near a model must be; 0 is in it", least=0, most=48)
    die: Amount = option("D6", "What is rolled: D6, 2D6, D66")
    rows: Mapping[str, Row]

    @property
    def title(self) -> str:
        return self.name or capital(re.sub("[-_]", " ", self.id))

    @cached_property
    def mean(self) -> Mean:
        mean = Mean()
        for result, chance in formula(self.die).odds().items():
            row = self.rows[self.keys[int(result)]]
            mean.points += chance * row.points
            mean.modifier += chance * row.modifier
            if row.remove and self.per == "model":
                mean.lost += chance
            if row.hits:
                mean.hits += chance * max(0.0, formula(row.hits).mean)
                mean.strength = max(mean.strength, row.strength)
        return mean

    @cached_property
    def worth(self) -> float:
        """Above 0 if being there is good on the whole. It colours the ring round each piece."""
        total = 0.0
        for result, chance in formula(self.die).odds().items():
            row = self.rows[self.keys[int(result)]]
            worth = _WORTH_OF_A_MODIFIER * row.modifier
            if row.points:
                worth += math.copysign(_WORTH_OF_SCORING, row.points)
            if row.remove and self.per == "model":
                worth -= 1
            elif row.hits:
                hits = max(0.0, formula(row.hits).mean)
                worth -= min(1, hits * row.strength / _FATAL_HARM)
            total += chance * worth
        return round(total, 9)

    @cached_property
    def keys(self) -> dict[int, str]:
        """The row for each result. Raises BadInput unless each has exactly one."""
        if not self.die or not formula(self.die).count:
            raise BadInput(f'die: {self.die!r} is not a die. Write "D6", "2D6" or "D66".')
        results = [int(result) for result in formula(self.die).odds()]
        if len(self.rows) > MOST_ROWS:
            raise BadInput(f"rows: there are {len(self.rows)}, and the limit is {MOST_ROWS}.")
        found: dict[int, str] = {}
        for key in self.rows:
            for result in self._results(key, results):
                if found.setdefault(result, key) != key:
                    raise BadInput(
                        f"rows: {found[result]!r} and {key!r} both hold {result}. Keep it in one."
                    )
        if missing := [str(result) for result in results if result not in found]:
            shown = listed(missing, "or") if len(missing) < 7 else f"{missing[0]} and others"
            raise BadInput(
                f'rows: there is no row for {shown}. Add "{missing[0]}" = {{}} if nothing happens.'
            )
        return found

    def _results(self, key: str, possible: list[int]) -> list[int]:
        held = []
        for span in re.split(",-?", key, maxsplit=MOST_ROWS):
            if not (match := _SPAN.fullmatch(span.replace("-+", "+").rstrip("-"))):
                raise BadInput(f'rows.{key}: that is not a result. Write "6", "1-2" or "5+".')
            first, or_more, last = match.groups()
            low = int(first)
            high = possible[-1] if or_more else int(last or first)
            if low > high or low not in possible or high not in possible:
                raise BadInput(
                    f"rows.{key}: {self.die} cannot roll that. It goes from {possible[0]} to "
                    f"{possible[-1]}."
                )
            held += [result for result in possible if low <= result <= high]
        return held

    def check(self) -> None:
        """Refuse rows that make no sense, whatever the scenario."""
        _ = self.keys
        for key, row in self.rows.items():
            if row.moves and (self.per == "model" or not self.each):
                mend = 'Use per = "piece"' if self.each else 'Name it, as in each = "swamp"'
                raise BadInput(
                    f"rows.{key}: only a piece of terrain drifts, turns or swaps. {mend}."
                )
            if row.remove and self.per == "piece" and not self.each:
                raise BadInput(
                    f'rows.{key}.remove: it names nothing to remove. Add `each`, or per = "model".'
                )
            if row.hits and (formula(row.hits).plus % 1 or formula(row.hits).mean > MOST_HITS):
                raise BadInput(
                    f"rows.{key}.hits: {row.hits} is not a number of hits. Use dice, or a whole "
                    f"number, up to {MOST_HITS}."
                )

    def __str__(self) -> str:
        moment, _, span = self.when.partition("-of-")
        when = f"{moment} of the game" if span == "game" else f"{moment} of each {span}"
        rows = "; ".join(f"{key}: {str(row).rstrip('.')}" for key, row in self.rows.items())
        return f"{self.title}. At the {when}, roll {self.die}{self._for_whom()}. {rows}."

    def _for_whom(self) -> str:
        if self.per == "piece":
            return f" for each {self.each}" if self.each else ""
        if not self.each:
            return " for each model"
        near = f'within {self.within:g}" of' if self.within else "in"
        return f" for each model {near} any {self.each}"
