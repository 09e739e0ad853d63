"""Which spell to cast and on whom, and what to do with the move or the gift that it brings."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from sim.engine.offers import Answer, Option
from sim.engine.parts import Model
from sim.engine.table.moving import Move
from sim.geometry.plane import Floats, along, bearing_to
from sim.players.choice import Choice
from sim.players.destinations import destination
from sim.players.games.mordheim.charging import fight_worth
from sim.players.games.mordheim.fighters import TYPICAL, at_range, blows, fighter, in_melee, rated
from sim.players.jobs import inches_to, nearest_point
from sim.players.view import View
from sim.systems.mordheim import casting
from sim.systems.mordheim.enchantments import enchanted
from sim.systems.mordheim.fights import engaged, opponents
from sim.systems.mordheim.magic import key_of
from sim.systems.mordheim.odds import Injuries
from sim.systems.mordheim.spell_moves import SpellMove, ways_in
from sim.systems.mordheim.spells import Enchantment, Spell, Target
from sim.systems.mordheim.warriors import DOWN, Mark, standing, warrior

TARGETS = 6
"""How many of a spell's targets are compared, nearest first."""
NOTHING_TO_LOSE = 0.002
"""What a spell is worth that may help, and cannot hurt. Any shot is worth more."""
SOON = 16.0
"""An enemy this near may be in contact before an enchantment ends."""
SOON_USED = 0.3
"""The chance that it is."""
SAFE = 13.0
"""A caster does not fly nearer to the enemy than this, unless it charges."""
ASIDE = 0, -25, 25
"""Degrees by which a move may turn from its goal."""


def casts(view: View, model: Model) -> Iterator[Choice]:
    battle = view.battle
    for spell in warrior(model).magic:
        if casting.why_not_cast(battle, model, spell):
            continue
        chance = casting.chance_to_cast(battle, model, spell)
        for target in islice(casting.targets(battle, model, spell), TARGETS):
            worth, reason = _worth(view, model, spell, target)
            worth *= chance
            if model.has(Mark.HIDDEN):  # Casting gives it away.
                worth -= view.weights.inertia
            yield Choice(Answer(key_of(spell, target), model.id), worth, reason)


def in_range(
    view: View, caster: Model, enemies: Sequence[Model], gaps: Floats, seen: np.ndarray
) -> Floats:
    """What its best harmful spell is worth from each spot. There is a column for each enemy."""
    battle = view.battle
    best = np.zeros(len(gaps))
    for spell in warrior(caster).magic:
        if not spell.harms or not spell.range or casting.why_not_cast(battle, caster, spell):
            continue
        reached = seen & (gaps <= spell.range)
        worths = np.zeros(len(enemies))
        for n in reached.any(axis=0).nonzero()[0].tolist():
            if casting.affects(battle, spell, enemies[n]) and not enemies[n].has(Mark.HIDDEN):
                worths[n] = _harming(view, caster, spell, enemies[n])
        harm = reached * worths * casting.chance_to_cast(battle, caster, spell)
        all_round = spell.target in (Target.ENEMIES, Target.EVERYONE)
        best = np.maximum(best, harm.sum(axis=1) if all_round else harm.max(axis=1))
    return best


def _worth(view: View, caster: Model, spell: Spell, target: Model) -> tuple[float, str]:
    """Once it is cast, with the reason."""
    if spell.target == Target.FALLEN:
        return view.worth(target), "to bring it back"
    if spell.moves:
        return _move_worth(view, spell, target)
    if spell.heals:
        return _healing(view, caster, spell, target), "to heal its friends"
    if spell.gift:
        return _gift(view, target), "for the gift"
    struck = casting.struck(view.battle, caster, spell, target)
    worth = sum(_enchanting(view, spell, model) for model in struck) if spell.gives else 0.0
    if not spell.harms:
        return worth, "to gain the upper hand"
    worth += sum(_harming(view, caster, spell, model) for model in struck)
    for model in casting.splashed(view.battle, spell, target):
        worth += _taken(view, model, casting.splash_injuries(view.battle, spell, model))
    if spell.backlash:
        worth += _taken(view, caster, Injuries(knocked_down=1 / 3, stunned=2 / 3))
    return worth, "its best target"


def _taken(view: View, model: Model, injuries: Injuries) -> float:
    """What harm to a model gains us, which for a friend is a loss."""
    weights = view.weights
    if model.has(*DOWN):
        share = injuries.out * (1 - weights.shot_stun)
    elif engaged(view.battle, model):
        share = in_melee(injuries, weights)
    else:
        share = at_range(injuries, weights)
    return share * view.worth(model) * (-1 if model.side == view.side else 1)


def _harming(view: View, caster: Model, spell: Spell, model: Model) -> float:
    injuries = casting.injuries(view.battle, caster, spell, model)
    if spell.scares and casting.can_scare(view.battle, model) and not model.has(Mark.FLEEING):
        flees = casting.chance_to_work(view.battle, spell, model) - injuries.felled
        # Fleeing costs it a turn or two, as being stunned does.
        injuries = injuries._replace(stunned=injuries.stunned + flees)
    return _taken(view, model, injuries)


def _under(spell: Spell, model: Model) -> Model:
    if not spell.gives:
        return model
    return enchanted(model, Enchantment(spell.name, spell.gives, spell.lasts, model.side))


def _enchanting(view: View, spell: Spell, model: Model) -> float:
    gain = rated(warrior(_under(spell, model))).strength - rated(warrior(model)).strength
    if model.side != view.side:
        gain = -gain
    if engaged(view.battle, model):
        used = 1.0
    elif model.near(SOON, view.battle.enemies(model.side)):
        used = SOON_USED
    else:
        used = 0.0
    worth = gain * used * view.weights.enchanting
    return worth + NOTHING_TO_LOSE if gain >= 0 else worth


def _healing(view: View, caster: Model, spell: Spell, target: Model) -> float:
    weights = view.weights
    lost = warrior(target).stats.w - max(1, target.wounds)
    worth = weights.flesh_wound * max(0, lost) * view.worth(target)
    for friend in casting.healed(view.battle, caster, spell):
        worth += view.worth(friend) * weights.melee_stun
    return worth


def _gift(view: View, model: Model) -> float:
    """One roll in six destroys it, four give an attack, and one gives about twice that."""
    profile = warrior(model)
    stronger = replace(profile, stats=replace(profile.stats, a=profile.stats.a + 1))
    gain = rated(stronger).strength - rated(profile).strength
    return gain - view.worth(model) / 6


def _charge_worth(view: View, model: Model, enemy: Model) -> float:
    """Less the blows of those beside the enemy, who would fall on it next turn."""
    battle = view.battle
    weights = view.weights
    helpers = [friend for friend in opponents(battle, enemy) if standing(friend)]
    gain = fight_worth(view, enemy, helpers, model) - fight_worth(view, enemy, helpers, None)
    near = enemy.near(2 * TYPICAL.profile.stats.m, battle.side(enemy.side))
    free = [m for m in near if m.id != enemy.id and standing(m) and not engaged(battle, m)]
    friends = [m for m in enemy.near(SAFE, battle.side(model.side)) if m.id != model.id]
    harm = sum(in_melee(blows(fighter(m), fighter(model), True), weights) for m in free[:3])
    risk = weights.counter_charge * min(1.0, harm) * view.worth(model) / (1 + len(friends))
    return gain + weights.eagerness - weights.least_charge - risk


def _move_worth(view: View, spell: Spell, model: Model) -> tuple[float, str]:
    ways = islice(ways_in(view.battle, model, spell.flies), TARGETS)
    charger = _under(spell, model)
    best = max((_charge_worth(view, charger, enemy) for enemy, _ in ways), default=0.0)
    if best > 0 or spell.only_charges:
        return best, "to charge"
    far = spell.flies or warrior(model).stats.m
    gets_on = _onward(view, model, far, bool(spell.flies))
    return NOTHING_TO_LOSE if gets_on else 0.0, "to get on"


def _onward(view: View, model: Model, far: float, flies: bool) -> list[tuple[float, float]]:
    """Spots on the way to its job. One that flies ahead of its friends keeps clear of the enemy."""
    if not (to := destination(view, model)):
        return []
    far = min(far - 0.05, inches_to(to.area, model.at))
    bearing = bearing_to(model.at, nearest_point(to.area, model.at))
    lengths = (far, far * 0.7, far * 0.4) if far > 1 else ()
    spots = [along(model.at, bearing + turn, length) for length in lengths for turn in ASIDE]
    if not flies:
        return spots
    if not to.goal:  # With no errand, it stays with its friends.
        friends = [m for m in view.battle.side(model.side) if m.id != model.id]
        ahead = min((inches_to(to.area, friend.at) for friend in friends), default=0.0)
        spots = [spot for spot in spots if inches_to(to.area, spot) >= ahead]
    enemies = view.battle.enemies(model.side)
    return [spot for spot in spots if all(math.dist(spot, enemy.at) > SAFE for enemy in enemies)]


def spell_moves(view: View) -> Iterator[Choice]:
    battle = view.battle
    step = view.decision.about
    assert isinstance(step, SpellMove)
    model = battle.models[step.model]
    for offer in view.decision.open(model.id):
        if isinstance(offer, Option) and offer.target:
            worth = _charge_worth(view, model, battle.models[offer.target])
            if worth > 0:
                yield Choice(Answer(offer.key, model.id), worth, "the odds are good")
            continue
        far = offer.allowance if isinstance(offer, Move) else step.flies
        for spot in _onward(view, model, far, bool(step.flies)):
            yield Choice(Answer(offer.key, model.id, (spot,)), 0.0, "to get on")


def gifts(view: View) -> Iterator[Choice]:
    profile = warrior(view.battle.models[str(view.decision.about)])
    for offer in view.decision.open():
        raised = replace(profile.stats, **{offer.key: getattr(profile.stats, offer.key) + 1})
        yield Choice(Answer(offer.key), rated(replace(profile, stats=raised)).strength)
