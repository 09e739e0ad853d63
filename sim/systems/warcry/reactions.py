"""Reactions: an action given up, to answer an enemy's."""

from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from math import comb

from sim.engine.battle import Battle
from sim.engine.decisions import Decision
from sim.engine.dice import Handful, Roll
from sim.engine.offers import Offer, Option
from sim.engine.parts import Model
from sim.engine.words import count
from sim.systems.warcry import wording
from sim.systems.warcry.boosts import barring
from sim.systems.warcry.fighters import Mark, fighter, side_of
from sim.systems.warcry.harm import hurt
from sim.systems.warcry.measuring import foes, hidden_by
from sim.systems.warcry.outcomes import D6, Damage, Harms, Outcome, OutcomeOption, at_least, rolled
from sim.systems.warcry.stats import AttackRoll, faces

COUNTER = "Counter"
TAKE_COVER = "Take Cover"
STRIKE = "Strike Them Down"

# Warcry, "Reactions"
EFFECTS = {
    COUNTER: "2 damage if it rolls a 1, and 1 if two dice miss",
    TAKE_COVER: "each critical is only a hit on 4+",
    STRIKE: "D6 damage on 4+",
}


STRIKES_ON = 4
SAVES_ON = 4


def covered(blow: AttackRoll) -> Damage:
    """What an attack does to one who takes cover."""
    saved = faces(blow.need, blow.damage, blow.damage)
    # Each attack die and its save together are one die of 36 faces.
    return rolled(blow.faces * (SAVES_ON - 1) + saved * (7 - SAVES_ON), blow.dice)


async def take_cover(battle: Battle, model: Model, criticals: int) -> int:
    """How many critical hits become hits."""
    saves = await Handful(TAKE_COVER, criticals, side=model.side, need=SAVES_ON)
    battle.explain(f"Each {SAVES_ON}+ to Take Cover makes a critical a plain hit.")
    return sum(roll >= SAVES_ON for roll in saves)


def counter_damage(ones: int, misses: int) -> int:
    damage = 0
    if ones:
        damage += 2
    if misses >= 2:
        damage += 1
    return damage


def counter(battle: Battle, model: Model, attacker: Model, ones: int, misses: int) -> None:
    battle.explain(
        f"{count(misses, 'die', 'dice')} missed, {ones} with a 1. "
        "A Counter does 2 for any 1, and 1 for two misses or more."
    )
    text = f"{model.name} counters {attacker.name}"
    hurt(battle, attacker.id, counter_damage(ones, misses), text, source=model)


@lru_cache(maxsize=256)
def countered(dice: int, need: int) -> Damage:
    """What a Counter does to the attacker."""
    other_misses = need - 2  # The faces that miss, apart from the 1.
    hitting = 7 - need
    odds: dict[int, float] = defaultdict(float)
    for misses in range(dice + 1):
        for ones in range(misses + 1):
            orders = comb(dice, misses) * comb(misses, ones)
            ways = orders * other_misses ** (misses - ones) * hitting ** (dice - misses)
            odds[counter_damage(ones, misses)] += ways / 6**dice
    return dict(odds)


def can_react(model: Model) -> bool:
    return model.on_table and not model.has(Mark.DONE)


def pay(battle: Battle, id: str, name: str) -> None:
    model = battle.models[id]
    has_one_action = model.has(Mark.WAITING, Mark.REACTED)
    spent = model.without(Mark.WAITING, Mark.REACTED)
    spent = spent.marked(Mark.DONE if has_one_action else Mark.REACTED)
    battle.record("reaction", f"{model.name} reacts with {name}.", spent, side=model.side)


async def ask(
    battle: Battle,
    model: Model,
    outcomes: Mapping[str, Outcome],
    when: str,
    prompt: str,
    about: object,
) -> str:
    """The reaction that a fighter makes and pays for, if any. `outcomes` names those open to it."""
    if not outcomes or not can_react(model) or barring(battle, model, "reaction"):
        return ""
    hints = EFFECTS | {talent.name: wording.about(talent) for talent in fighter(model).reactions}
    offers: list[Offer[str]] = [
        OutcomeOption(name.lower().replace(" ", "-"), name, str(name), [outcome], hint=hints[name])
        for name, outcome in outcomes.items()
    ]
    offers.append(Option("decline", "Do not react", "", passes=True))
    prompt = f"{prompt}. Reacting costs {model.name} an action"
    why = battle.why  # The enemy's reason is set aside, as it belongs to the enemy's own event.
    battle.why = ""
    chosen = await Decision(
        side_of(model), "react", prompt, offers, about=about, standing=f"Reacting {when}"
    )
    if chosen:
        pay(battle, model.id, chosen)
    battle.why = why
    return chosen


async def strike_them_down(battle: Battle, leaver: Model) -> None:
    able = [
        foe for foe in foes(battle, leaver) if can_react(foe) and not hidden_by(battle, foe, leaver)
    ]
    for foe in able:
        prompt = f"{leaver.name} disengages from {foe.name}"
        blow = {STRIKE: Harms(leaver, D6, chance=at_least(STRIKES_ON))}
        if await ask(battle, foe, blow, "to a disengage", prompt, (leaver, foe, None)):
            struck = await Roll(STRIKE, side=foe.side, need=STRIKES_ON) >= STRIKES_ON
            damage = await Roll("damage", side=foe.side) if struck else 0
            text = f"{foe.name} strikes at {leaver.name} as it leaves"
            hurt(battle, leaver.id, damage, text, source=foe)
            return
