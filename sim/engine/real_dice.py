"""Real dice. Each is a decision, so what a player types is kept by undo and saves."""

from dataclasses import dataclass, replace
from random import Random
from typing import Any

from sim.engine.battle import Battle, Step
from sim.engine.decisions import Decision
from sim.engine.dice import Face, Pick, Throw, checked
from sim.engine.errors import BadInput, Refused
from sim.engine.offers import Answer, Offer, Option
from sim.engine.saved import saved

STANDING = "Real dice"


@saved("real-dice")
class UseRealDice(Step):
    """From now on these sides type their own dice, and the first of them the table's too."""

    sides: tuple[int, ...]

    async def run(self, battle: Battle) -> None:
        battle.dice = replace(battle.dice, real=self.sides)
        text = "Real dice are used from here." if self.sides else "The program rolls from here."
        battle.record("real-dice", text)


@dataclass
class Die(Offer[float | None]):
    """Answered with the die's value as `amount`: for a pick, a position from 1 among `names`."""

    face: Face
    sides: int
    left: int = 1
    """How many of this throw's dice are still to come, with this one."""
    names: tuple[str, ...] = ()

    def accept(self, answer: Answer) -> float:
        try:
            return checked(answer.amount, self.face, self.sides, self.hint)
        except BadInput as error:
            raise Refused(str(error)) from None

    def sample(self, model: str | None, rng: Random) -> Answer:
        return Answer(self.key, amount=rng.randint(1, self.sides))


def next_die(battle: Battle, throw: Throw[Any]) -> Decision[float | None] | None:
    """The question for a throw's next real die, if it needs one. Its answer is None to roll."""
    dice = battle.dice
    if not dice.real or throw.side not in (None, *dice.real):
        return None
    face, sides, count = throw.dice()
    if (left := count - len(dice.typed)) <= 0:
        return None
    what = {"die": f"a D{sides}", "scatter": "a scatter die", "pick": "a random pick"}[face]
    prompt = f"Roll {what} for {throw.label}"
    if throw.need:
        prompt += f", needing {throw.need}+"
    if count > 1:
        prompt += f": die {count - left + 1} of {count}"
    names: tuple[str, ...] = ()
    if isinstance(throw, Pick):
        prompt = f"Pick at random: {throw.label}"
        names = tuple(_name(battle, candidate) for candidate in throw.candidates)
    offers: list[Offer[float | None]] = [
        Die("die", "Type the die", face, sides, left, names, hint=throw.label),
        Option("roll", "Roll for me", None, passes=True),
    ]
    side = dice.real[0] if throw.side is None else throw.side
    return Decision(side, "real-die", prompt, offers, standing=STANDING)


def _name(battle: Battle, candidate: object) -> str:
    if isinstance(candidate, str):
        candidate = battle.models.get(candidate) or battle.terrain.get(candidate) or candidate
    plain = str(candidate) if isinstance(candidate, str | int) else ""
    return str(getattr(candidate, "name", plain))


def die_asked(decision: Decision[Any] | None) -> Die | None:
    offer = decision.offers[0] if decision and decision.offers else None
    return offer if isinstance(offer, Die) else None
