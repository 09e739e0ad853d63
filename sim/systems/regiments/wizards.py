"""Wizards: their Levels, the spells that they know, and the dice that they have left."""

import math
from functools import lru_cache

from sim.engine.battle import Battle
from sim.engine.parts import Model, Part
from sim.engine.saved import saved
from sim.systems.regiments.editions import Edition
from sim.systems.regiments.hits import Hit
from sim.systems.regiments.options import edition
from sim.systems.regiments.row_effects import sum_effects
from sim.systems.regiments.rows import Spell
from sim.systems.regiments.troops import troop_of
from sim.systems.regiments.units import DRAINED, Regiment, regiments

KNOWS = "knows "
"""With a spell's name after it, the mark of a wizard who has rolled that spell."""


@saved("regiments.winds")
class Winds(Part):
    """This turn's magic."""

    power: int = 0
    dispel: int = 0
    tried: tuple[tuple[str, str], ...] = ()
    """Each wizard and spell that has been attempted."""
    silenced: tuple[str, ...] = ()
    """The wizards that may cast or dispel no more."""
    fated: bool = False
    """Whether the Fated dispel is spent."""


def level(wizard: Model) -> int:
    troop = troop_of(wizard)
    if not troop.wizard:
        return 0
    printed = troop.level or len(troop.spells) or 1
    return max(0, printed - wizard.count(DRAINED))


def level_bonus(battle: Battle, wizard: Model) -> int:
    """What his Level adds to a roll to cast or dispel."""
    if edition(battle).power_dice:
        return level(wizard)
    return math.ceil(level(wizard) / 2)


def spells_of(wizard: Model) -> tuple[Spell, ...]:
    """Each Level lost takes a spell with it."""
    troop = troop_of(wizard)
    rolled = [mark.removeprefix(KNOWS) for mark in wizard.marks if mark.startswith(KNOWS)]
    spells = tuple(filter(None, map(troop.spell, troop.spells or rolled)))
    return spells[: max(0, len(spells) - wizard.count(DRAINED))]


def wizards(battle: Battle, unit: Regiment) -> list[Model]:
    models = (battle.models[troop.id] for troop in unit.active if troop.wizard)
    return [model for model in models if level(model)]


def wizards_of_side(battle: Battle, side: int | None) -> list[Model]:
    return [wizard for unit in regiments(battle, side) for wizard in wizards(battle, unit)]


@lru_cache(maxsize=256)
def hit_of_spell(rules: Edition, spell: Spell) -> Hit:
    effects = sum_effects(clause for clause in spell.clauses if clause.when <= {rules.id})
    melee = spell.shape == "assailment"
    return Hit.of(effects, rules)._replace(spell=True, melee=melee, parried=False)
