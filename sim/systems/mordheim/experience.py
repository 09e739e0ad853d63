"""The experience that a game earns. Spending it belongs to the campaign, which is left out."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from sim.engine.battle import Battle
from sim.engine.dice import Roll
from sim.engine.parts import CASUALTY, Model
from sim.engine.words import count
from sim.systems.mordheim.warriors import Mark, warrior

# Mordheim, "Experience": the totals that bring an advance
HERO_ADVANCES = 2, 4, 6, 8, 11, 14, 17, 20, 24, 28, 32, 36, 41, 46, 51, 57, 63, 69, 76, 83, 90
HENCHMAN_ADVANCES = 2, 5, 9, 14

HENCHMAN_LIVES = 3
"""The least D6 on which a henchman who is out of action lives."""

# Mordheim, "Who lives": a hero's D66. The other rows matter only to a campaign.
HERO_DIES = 11, 12, 13, 14, 15
MULTIPLE_INJURIES = 16, 21
CAPTURED = 61
AGAINST_THE_ODDS = 66


@dataclass(frozen=True)
class Awards:
    """What a scenario gives for each deed."""

    survives: int
    winning_leader: int
    per_enemy: int


@dataclass(frozen=True)
class Award:
    name: str
    gained: int
    deeds: tuple[str, ...]
    advances: int = 0

    def __str__(self) -> str:
        text = ", ".join(self.deeds)
        if self.advances:
            text += f"; {count(self.advances, 'advance')}"
        return f"+{self.gained} experience: {text}" if self.gained else text


async def roll_for_survival(battle: Battle, side: int) -> None:
    """Find out who lives, among those who are out of action."""
    for model in battle.force(side):
        if model.where != CASUALTY:
            continue
        if warrior(model).hero:
            injuries = await _serious_injuries(model)
            dead = injuries[0] in HERO_DIES
            fatal = f"{min(HERO_DIES)} to {max(HERO_DIES)}"
            battle.explain(f"A hero rolls for a serious injury: {injuries[0]}, where {fatal} kill.")
            model = model.marked(Mark.AGAINST_THE_ODDS, injuries.count(AGAINST_THE_ODDS))
        else:
            roll = await Roll(f"{model.name}'s survival", side=side, need=HENCHMAN_LIVES)
            dead = roll < HENCHMAN_LIVES
        if dead:
            battle.record("survival", f"{model.name} dies.", model.marked(Mark.DIES), side=side)
        else:
            battle.record("survival", f"{model.name} lives.", model.marked(Mark.LIVES), side=side)


async def _serious_injuries(hero: Model) -> list[int]:
    """His roll on the chart, and the further rolls that Multiple Injuries calls for."""
    injuries = [await _d66(hero)]
    if injuries[0] in MULTIPLE_INJURIES:
        further = await Roll("further injuries", side=hero.side)
        while len(injuries) <= further:
            injury = await _d66(hero)
            if injury not in (*HERO_DIES, *MULTIPLE_INJURIES, CAPTURED):
                injuries.append(injury)
    return injuries


async def _d66(hero: Model) -> int:
    tens = await Roll(f"{hero.name}'s injury: tens", side=hero.side)
    return 10 * tens + await Roll("units", side=hero.side)


def awards(battle: Battle, side: int, rates: Awards) -> Iterator[Award]:
    """One for each hero and each henchman group."""

    def group(model: Model) -> object:
        return model.id if warrior(model).hero else warrior(model).as_mustered

    won = battle.result is not None and battle.result.winner == side
    for _, alike in groupby(battle.force(side), key=group):
        yield _award(list(alike), rates, won)


def _award(models: list[Model], rates: Awards, won: bool) -> Award:
    profile = warrior(models[0])
    name = models[0].name if profile.hero else profile.group
    if all(model.has(Mark.DIES) for model in models):
        return Award(name, 0, ("dead",))
    deeds = _deeds(models, rates, won)
    gained = 0 if profile.flags.no_experience else sum(deeds.values())
    totals = HERO_ADVANCES if profile.hero else HENCHMAN_ADVANCES
    reached = [total for total in totals if 0 < total - profile.experience <= gained]
    return Award(name, gained, tuple(deeds), len(reached))


def _deeds(models: list[Model], rates: Awards, won: bool) -> dict[str, int]:
    """Each in words, with its experience. One who is out of action but lives has survived."""
    first = models[0]
    survivors = [model for model in models if model.where != CASUALTY or model.has(Mark.LIVES)]
    if not survivors:
        deeds = {"out of action": 0}
    elif len(models) == 1:
        deeds = {"survives": rates.survives}
    else:
        deeds = {f"{len(survivors)} of {len(models)} survive": rates.survives}
    if times := first.count(Mark.AGAINST_THE_ODDS):
        deeds["against the odds"] = times
    if first.leader and won:
        deeds["led the winners"] = rates.winning_leader
    if warrior(first).hero and (kills := first.count(Mark.KILLS)):
        deeds[f"felled {kills}"] = kills * rates.per_enemy
    return deeds
