"""Close combat: who strikes when, at whom, and with what."""

from collections import Counter
from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import combinations_with_replacement, groupby
from math import ceil, comb
from typing import NamedTuple

from sim.engine.battle import Battle, Step
from sim.engine.decisions import Decision
from sim.engine.dice import Roll
from sim.engine.offers import Option
from sim.engine.parts import Model
from sim.engine.saved import saved
from sim.engine.words import listed
from sim.systems.mordheim.blows import Bout, attacks_denied, bout_of, parry_now, weapons_of
from sim.systems.mordheim.charts import AUTOMATIC
from sim.systems.mordheim.checks import stat
from sim.systems.mordheim.equipment import Item
from sim.systems.mordheim.fights import Fights, first_round, opponents
from sim.systems.mordheim.harm import Harm, injured, resolve, suffer
from sim.systems.mordheim.hitting import roll_to_hit
from sim.systems.mordheim.hooks import BrawlBegan, EarlyBlows
from sim.systems.mordheim.situations import in_a_fight
from sim.systems.mordheim.warriors import DOWN, Mark, can_strike, standing, warrior
from sim.systems.mordheim.wounding import Hit, Outcome

MOST_SPLITS = 12
"""Past this many ways to share attacks out, only the even split is offered beside the whole."""


class Order(IntEnum):
    """When a model strikes. Initiative settles it among equals."""

    FIRST = 0
    USUAL = 1
    LAST = 2
    JUST_STOOD = 3


class Turn(NamedTuple):
    """A place in the order of blows."""

    speed: tuple[Order, int]
    """Its order and its Initiative, negated, so that the lowest strikes first."""
    model: Model
    step: Step


def charger_of(battle: Battle, model: Model) -> Model | None:
    return next((foe for foe in opponents(battle, model) if foe.has(Mark.CHARGED)), None)


def _order(battle: Battle, model: Model) -> tuple[Order, str]:
    """Mordheim, "Close combat": when a model strikes, and why."""
    profile = warrior(model)
    main = profile.hands.main
    if model.has(Mark.STOOD):
        return Order.JUST_STOOD, "Strikes last, having just stood up."
    if main.strikes_last and not profile.flags.never_strikes_last:
        return Order.LAST, "Strikes last, with its heavy weapon."
    if model.has(Mark.CHARGED):
        return Order.FIRST, "Strikes first for charging."
    if main.strikes_first and first_round(battle, model):
        return Order.FIRST, f"Strikes first with its {main.name}."
    if profile.flags.first_when_charged and charger_of(battle, model):
        return Order.FIRST, "Strikes as early as a charger, for its reflexes."
    return Order.USUAL, f"Strikes at Initiative {_initiative(battle, model)}."


def _initiative(battle: Battle, model: Model) -> int:
    return stat(battle, model, "i") + warrior(model).hands.main.initiative


def _turns(battle: Battle, model: Model) -> Iterator[Turn]:
    order, _ = _order(battle, model)
    initiative = _initiative(battle, model)
    if order != Order.JUST_STOOD:
        for blow in battle.gather(EarlyBlows(model)):
            yield Turn((Order.FIRST, -initiative), model, blow)
    yield Turn((order, -initiative), model, Strike(model.id))


def _attacks_denied(battle: Battle, model: Model) -> int:
    denied = 0
    for foe in opponents(battle, model):
        if "enemy_attacks" in warrior(foe).abilities.keys and standing(foe):
            denied += attacks_denied(warrior(foe), in_a_fight(battle, foe), warrior(model))
    return denied


async def _break_tie(battle: Battle, turns: Sequence[Turn]) -> list[Turn]:
    """Sides that are equally quick roll off; friends go in file order."""
    sides = list(dict.fromkeys(turn.model.side for turn in turns))
    rolls = [0] * len(sides)
    while len(set(rolls)) < len(sides):
        rolls = [await Roll("who strikes first", side=side) for side in sides]
    order = sorted(turns, key=lambda turn: -rolls[sides.index(turn.model.side)])
    if len(sides) > 1:
        first = order[0].model
        battle.explain(f"They are equally quick, at Initiative {_initiative(battle, first)}.")
        rivals = dict.fromkeys(turn.model.name for turn in order if turn.model.side != first.side)
        text = f"{first.name} wins the roll-off to strike before {listed(list(rivals))}."
        battle.record("strike-order", text, side=first.side)
    return order


@saved("mordheim.brawl")
class Brawl(Step):
    """One round of one combat."""

    models: tuple[str, ...]

    async def run(self, battle: Battle) -> None:
        able = [m for m in battle.models.values() if m.id in self.models and can_strike(m)]
        await battle.fire(BrawlBegan(self.models))
        turns = [turn for model in able for turn in _turns(battle, model)]
        turns.sort(key=lambda turn: turn.speed)
        for _, tied in groupby(turns, key=lambda turn: turn.speed):
            battle.then(*[turn.step for turn in await _break_tie(battle, list(tied))])
        battle.then(EndOfRound(self.models))


@saved("mordheim.catch-breath")
class EndOfRound(Step):
    models: tuple[str, ...]

    async def run(self, battle: Battle) -> None:
        battle.note("A round of the fight is over.", battle.state(Fights).fought(self.models))


@saved("mordheim.strike")
class Strike(Step):
    """All of one model's attacks."""

    model: str

    async def run(self, battle: Battle) -> None:
        model = battle.models[self.model]
        foes = opponents(battle, model)
        # It may attack the fallen only if it faces nobody who is standing.
        foes = [foe for foe in foes if not foe.has(*DOWN)] or foes
        denied = _attacks_denied(battle, model)
        weapons = weapons_of(warrior(model), in_a_fight(battle, model), denied)
        if not can_strike(model) or not foes or not weapons:
            return
        targets = await _share_out(model, foes, len(weapons))
        may_crit = True
        for id in dict.fromkeys(targets):
            model = battle.models[self.model]
            foe = battle.models[id]
            if not standing(model) or battle.result:
                return
            if not foe.has(Mark.STUNNED):
                _, why_now = _order(battle, model)
                battle.explain(why_now)
            used = [weapon for weapon, at in zip(weapons, targets, strict=True) if at == id]
            if await attack(battle, model, foe, used, may_crit):
                may_crit = False


async def _share_out(model: Model, foes: Sequence[Model], number: int) -> tuple[str, ...]:
    """The target of each attack, chosen before any is rolled."""
    names = {foe.id: foe.name for foe in foes}
    if model.side is None:
        return (foes[0].id,) * number
    offers = [
        Option(f"strike {id}", f"All at {name}", (id,) * number, target=id)
        for id, name in names.items()
    ]
    for split in _splits(list(names), number):
        label = listed([f"{n} at {names[id]}" for id, n in Counter(split).items()])
        offers.append(Option(f"split {' '.join(split)}", label, split))
    prompt = f"Whom does {model.name} attack?"
    return await Decision(
        model.side, "strike", prompt, offers, about=model.id, standing="Choosing whom to strike"
    )


def _splits(foes: Sequence[str], number: int) -> list[tuple[str, ...]]:
    """The ways to share attacks out. They are counted first, since there can be millions."""
    ways = comb(len(foes) + number - 1, number)
    if ways - len(foes) <= MOST_SPLITS:
        splits = combinations_with_replacement(foes, number)
        return [split for split in splits if len(set(split)) > 1]
    each = ceil(number / len(foes))
    even = tuple(foe for foe in foes for _ in range(each))
    return [even[:number]]


class Scored(NamedTuple):
    """A hit, with the die that scored it, which a parry must beat."""

    die: int
    hit: Hit
    unparried: bool


async def attack(
    battle: Battle, attacker: Model, target: Model, weapons: Sequence[Item], may_crit: bool = True
) -> bool:
    """Roll and record attacks on one target. Says whether one was critical."""
    who = attacker.name
    if target.has(Mark.STUNNED):
        harm = Harm(injured(target, Outcome.OUT), Outcome.OUT)
        text = f"{who} finishes off the stunned {target.name}."
        await suffer(battle, "strike", text, harm, attacker, melee=True)
        return False
    bout = bout_of(battle, attacker, target)
    if bout.skill_roll == AUTOMATIC:
        helpless = "is knocked down" if target.has(*DOWN) else "has no Weapon Skill"
        battle.explain(f"{target.name} {helpless}, so every attack hits.")
    hits = await _roll_to_hit(battle, bout, attacker, target, weapons)
    landed = bool(hits)
    target = await _parry(battle, bout, target, hits)
    if hits:
        harm = await resolve(battle, target, [each.hit for each in hits], attacker, True, may_crit)
        text = f"{who} hits {target.name}{harm.words}."
        label = ""
    elif landed:
        harm = Harm(target, Outcome.UNHURT)
        text = f"{target.name} parries {who}."
        label = "Parried"
    else:
        need, _ = bout.to_hit(weapons[0])
        harm = Harm(target, Outcome.UNHURT)
        text = f"{who} misses {target.name} (needed {need}+)."
        label = "Miss"
    await suffer(battle, "strike", text, harm, attacker, melee=True, label=label)
    return harm.critical


async def _roll_to_hit(
    battle: Battle, bout: Bout, attacker: Model, target: Model, weapons: Sequence[Item]
) -> list[Scored]:
    ours = stat(battle, attacker, "ws", bout.ours)
    theirs = stat(battle, target, "ws", bout.theirs)
    hits = []
    for weapon, alike in groupby(weapons):
        blow = bout.attack(weapon)
        _, tally = bout.to_hit(weapon)
        reasons = [weapon.name, f"WS {ours} against WS {theirs}", *tally.reasons]
        if bout.afraid:
            reasons.append("afraid: 6s only")
        dice = await roll_to_hit(blow, len(list(alike)), attacker.side, reasons, tally.rules)
        hits += [Scored(die, blow.scoring(die), blow.unparried) for die in dice if die >= blow.need]
    return hits


async def _parry(battle: Battle, bout: Bout, target: Model, hits: list[Scored]) -> Model:
    """Take the best of the hits away if it is parried. Gives the target as that leaves it."""
    parriable = [hit for hit in hits if not hit.unparried]
    if not parriable:
        return target
    best = max(parriable, key=lambda hit: hit.die)
    tries = parry_now(battle, bout, target).tries_at(best.hit)
    if not tries:
        return target
    if best.die == 6:
        battle.explain("A 6 to hit cannot be parried.")
        return target.marked(Mark.PARRIED)
    reasons = [f"it must beat the best hit, {best.die}"]
    for _ in range(tries):
        if await Roll("parry", side=target.side, need=best.die + 1, reasons=reasons) > best.die:
            hits.remove(best)
            break
    return target.marked(Mark.PARRIED)
