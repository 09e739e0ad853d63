"""Troves and the idol: two gambles that cost a double."""

from collections.abc import Iterator, Sequence
from functools import partial

from sim.engine.battle import Battle
from sim.engine.decisions import Decision
from sim.engine.dice import Roll, row_for
from sim.engine.parts import Model
from sim.engine.words import count
from sim.rules.sundered_scales.options import options
from sim.systems.warcry.fighters import Runemark, fighter, side_of
from sim.systems.warcry.harm import hurt
from sim.systems.warcry.hooks import DOUBLE, Abilities, Ability, Use
from sim.systems.warcry.measuring import parts_within
from sim.systems.warcry.outcomes import (
    D3,
    ChangesSet,
    GrantsWildDie,
    Harms,
    Heals,
    OneOf,
    Outcome,
    OutcomeOption,
    at_least,
)
from sim.systems.warcry.state import Hand, hand, set_name

RANSACK = "trove.ransack"
INFUSE = "idol.infuse"
TROVE = "trove"
IDOL = "idol"

# The Sundered Scales, "Troves", by D6
RANSACKING: dict[tuple[int, ...], str] = {(1, 2): "trap", (3, 4): "balm", (5, 6): "wild die"}


def abilities(battle: Battle, query: Abilities) -> Iterator[Ability]:
    model = query.model
    rule = options(battle)
    if parts_within(battle, model, rule.reach, TROVE):
        about = f"1–2 it takes D3 damage, 3–4 it heals {rule.trove_heals}, 5–6 you gain a wild die"
        spoils = (
            Harms(model, D3, chance=1 / 3),
            Heals(model, rule.trove_heals, chance=1 / 3),
            GrantsWildDie(chance=1 / 3),
        )
        yield Ability("Ransack", DOUBLE, about, _ransack, outcomes=lambda _: spoils)
    if parts_within(battle, model, rule.reach, IDOL):
        sets = hand(battle, side_of(model)).sets
        need = rule.infuse_on - _infuse_bonus(model)
        yield Ability(
            "Infuse with Energy",
            DOUBLE,
            f"on {need}+ another of your sets takes any value",
            _infuse,
            "" if len(sets) > 1 else "no other set to change",
            outcomes=partial(_infusion, sets, need),
        )


def _infuse_bonus(model: Model) -> int:
    return 1 if fighter(model).has(Runemark.PRIEST, Runemark.MYSTIC) else 0


def _infusion(sets: Sequence[tuple[int, int]], need: int, paid: int) -> list[Outcome]:
    others = [value for _, value in sets]
    others.remove(paid)
    return [OneOf([[ChangesSet(6 - value)] for value in others], chance=at_least(need))]


def _paid(use: Use) -> Hand:
    return next(part for part in use.paid if isinstance(part, Hand))


async def _ransack(battle: Battle, use: Use) -> None:
    model = use.model
    held = _paid(use)
    chart = ["1–2 a trap, 3–4 a balm, 5–6 a wild die"]
    roll = await Roll("ransack", side=model.side, reasons=chart, rules=[RANSACK])
    found = row_for(roll, RANSACKING)
    if found == "trap":
        die = await Roll("D3 damage", side=model.side, reasons=["half, rounded up"])
        damage = (die + 1) // 2
        hurt(battle, model.id, damage, f"{use.opening}, and springs a trap", held)
    elif found == "balm":
        lost = max(0, fighter(model).wounds - model.wounds)
        healed = min(lost, options(battle).trove_heals)
        how_much = count(healed, "wound") if healed else "nothing, being unhurt"
        text = f"{use.opening}, finds a balm, and heals {how_much}."
        model = model.but(wounds=model.wounds + healed)
        battle.record("ability", text, held, model, side=model.side)
    else:
        text = f"{use.opening}, and finds a wild die for the next round."
        battle.record("ability", text, held.but(wild=held.wild + 1), side=model.side)


async def _infuse(battle: Battle, use: Use) -> None:
    model = use.model
    held = _paid(use)
    side = side_of(use.model)
    bonus = _infuse_bonus(model)
    need = options(battle).infuse_on - bonus
    reasons = ["+1 Priest or Mystic"] if bonus else []
    answers = await Roll("infuse", side=side, need=need, reasons=reasons, rules=[INFUSE]) >= need
    text = f"{use.opening}, and the idol {'answers' if answers else 'is silent'}."
    battle.record("ability", text, held, side=side)
    if not answers:
        return
    sets = [
        OutcomeOption(f"set {n + 1}", f"The {set_name(size, old)}", n, [ChangesSet(6 - old)])
        for n, (size, old) in enumerate(held.sets)
    ]
    number = await Decision(side, "infuse-set", "Which set changes?", sets)
    size, old = held.sets[number]
    faces = [
        OutcomeOption(
            str(face), f"Make it a {set_name(size, face)}", face, [ChangesSet(face - old)]
        )
        for face in range(6, 0, -1)
    ]
    value = await Decision(side, "infuse-value", "What value does it take?", faces)
    changed = held.but(sets=(*held.sets[:number], (size, value), *held.sets[number + 1 :]))
    text = f"The {set_name(size, old)} becomes a {set_name(size, value)}."
    battle.record("ability", text, changed, side=side, rules=[INFUSE])
