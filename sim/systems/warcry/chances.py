"""The odds between two fighters, the ground that one threatens, and who contests an objective."""

from collections.abc import Iterator

from sim.engine.battle import Battle
from sim.engine.parts import Model
from sim.engine.queries.chances import (
    Consequences,
    Exchange,
    Exchanges,
    HeadCount,
    HeadCounts,
    Odds,
    Threat,
    Threats,
)
from sim.engine.ranges import Range
from sim.engine.table.heights import span
from sim.engine.words import count, percent
from sim.systems.warcry import stats
from sim.systems.warcry.attacks import aims
from sim.systems.warcry.fighters import Weapon, fighter
from sim.systems.warcry.measuring import cover, foes
from sim.systems.warcry.outcomes import Damage, Harms, OutcomeOption, ReducesDamage, against
from sim.systems.warcry.state import OBJECTIVE, tokens
from sim.systems.warcry.victory import DORMANT, contesting


def exchanges(battle: Battle, query: Exchanges) -> Iterator[Exchange]:
    model = query.model
    enemy = query.enemy
    shots = _shot(battle, model, enemy), _shot(battle, enemy, model)
    if any(isinstance(shot, Odds) for shot in shots):
        yield Exchange("One missile attack", *shots)
    yield Exchange("One melee attack", _blow(battle, model, enemy), _blow(battle, enemy, model))


def _odds(battle: Battle, model: Model, weapon: Weapon, target: Model) -> Odds:
    """Out of reach, it is not yet known from where the blow would come, so there is no cover."""
    shelter = cover(battle, model, target) if span(model, target) <= weapon.range else ""
    strike = stats.strike(battle, model, weapon, target, shelter)
    mean, kill = strike.mean_and_kill(target.wounds)
    rolls = f"{count(strike.dice, 'die', 'dice')}, hit {strike.need}+"
    return Odds(weapon.name, rolls, kill, "to take down", f"About {mean:.1f} damage")


def _best(battle: Battle, model: Model, weapons: list[Weapon], target: Model) -> Odds:
    def harm(weapon: Weapon) -> float:
        return stats.strike(battle, model, weapon, target, "").mean_and_kill(target.wounds)[0]

    return _odds(battle, model, max(weapons, key=harm), target)


def _blow(battle: Battle, model: Model, target: Model) -> Odds | str:
    weapons = [weapon for weapon in fighter(model).weapons if weapon.melee]
    return _best(battle, model, weapons, target) if weapons else "No melee weapon"


def _shot(battle: Battle, model: Model, target: Model) -> Odds | str:
    if all(weapon.melee for weapon in fighter(model).weapons):
        return "No missile weapon"
    open_to_it = [aim.weapon for aim in aims(battle, model) if aim.target.id == target.id]
    weapons = [weapon for weapon in open_to_it if not weapon.melee]
    return _best(battle, model, weapons, target) if weapons else "No shot from there"


def consequences(battle: Battle, query: Consequences) -> Iterator[tuple[str, str]]:
    """Of each reaction, and of making none."""
    decision = query.decision
    if decision.key != "react" or not isinstance(decision.about, tuple):
        return
    _, target, blow = decision.about
    if blow:
        yield "decline", _harm(target, blow.harm)
    for offer in decision.offers:
        for outcome in offer.outcomes if isinstance(offer, OutcomeOption) else ():
            if isinstance(outcome, Harms):
                yield offer.key, _harm(outcome.model, outcome.damage, outcome.chance)
            elif isinstance(outcome, ReducesDamage):
                yield offer.key, _harm(outcome.model, outcome.after)


def _harm(model: Model, damage: Damage, chance: float = 1.0) -> str:
    mean, kill = against(damage, model.wounds)
    return f"About {chance * mean:.1f} damage to {model.name}, {percent(chance * kill)} taken down"


def threats(battle: Battle, query: Threats) -> Iterator[Threat]:
    """One move and one attack, as the crow flies."""
    model = query.piece
    if not isinstance(model, Model):
        return
    weapons = fighter(model).weapons
    engaged = bool(foes(battle, model))
    if reaches := [weapon.range for weapon in weapons if weapon.melee]:
        move = 0 if engaged else stats.move(battle, model)
        name = "Strikes" if engaged else "Moves and strikes"
        rush = Range(name, model.footprint, move + max(reaches))
        yield Threat("charge", model.name, rush.label, rush.region)
    if not engaged and (ranges := [weapon.range for weapon in weapons if not weapon.melee]):
        fire = Range("Shoots", model.footprint, max(ranges))
        yield Threat("shot", model.name, fire.label, fire.region)


def head_counts(battle: Battle, _: HeadCounts) -> Iterator[HeadCount]:
    for token in tokens(battle, OBJECTIVE):
        first, second = (len(contesting(battle, token, side)) for side in (0, 1))
        if first or second or not token.has(DORMANT):
            yield HeadCount(token, (first, second))
