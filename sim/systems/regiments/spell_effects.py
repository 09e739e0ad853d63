"""What a spell of each shape does, once it is cast and not dispelled."""

import numpy as np

from sim.engine.battle import Battle
from sim.engine.parts import Model
from sim.geometry.plane import Floats, bearing_to
from sim.systems.regiments import vortices
from sim.systems.regiments.fights import opponents
from sim.systems.regiments.flight import Panic
from sim.systems.regiments.giving_ground import give_ground_from
from sim.systems.regiments.harm import batter, exposed, roll_amount, warded
from sim.systems.regiments.movement import move_again
from sim.systems.regiments.nerve import fearless, passes
from sim.systems.regiments.odds import harm_of_hits
from sim.systems.regiments.options import edition
from sim.systems.regiments.rows import Spell
from sim.systems.regiments.units import Regiment, dressed, regiment, regiment_of
from sim.systems.regiments.wizards import hit_of_spell
from sim.systems.regiments.wording import effect_words


def harm_odds(battle: Battle, spell: Spell, target: Regiment) -> Floats:
    """The chance of each number of Wounds, once a harmful spell takes effect."""
    rules = edition(battle)
    hit = hit_of_spell(rules, spell)
    victim, _ = warded(battle, target, exposed(battle, target, hit.melee)[0], hit)
    return np.array(harm_of_hits(rules, spell.hits, hit, victim).felled)


def with_spell(target: Regiment, spell: Spell) -> Regiment:
    """A unit with a lasting spell on it."""
    bundled = Spell.find(spell.name)
    if not bundled or (bundled.changes, bundled.more) != (spell.changes, spell.more):
        target = target.but(own_spells=tuple(dict.fromkeys((*target.own_spells, spell))))
    return target.marked(spell.mark)


async def take_effect(battle: Battle, wizard: Model, spell: Spell, target: Regiment) -> int:
    """Gives the wounds that score in a combat."""
    if spell.shape == "vortex":
        await vortices.conjure(battle, wizard, spell)
    elif spell.shape == "conveyance":
        move_again(battle, [target], f"{target.name} may move again")
    elif spell.shape in ("missile", "assailment"):
        return await _strike(battle, wizard, spell, target)
    if spell.lasts:
        battle.explain(effect_words(edition(battle), spell))
        parts = dressed(battle, with_spell(target, spell))
        text = f"{target.does('are')} under {spell.title}."
        battle.record("spell", text, *parts, side=wizard.side)
    if spell.panics:
        await _frighten(battle, wizard, spell, regiment(battle, target.id))
    return 0


async def _strike(battle: Battle, wizard: Model, spell: Spell, target: Regiment) -> int:
    reason = f"{spell.hits} for {spell.title}"
    hits = await roll_amount(spell.hits, "hits", wizard.side, reason)
    unit = regiment_of(battle, battle.models[wizard.id])
    duelling = unit and unit.duellist == wizard.id and target in opponents(battle, unit)
    return await batter(
        battle,
        target,
        hits,
        hit_of_spell(edition(battle), spell),
        f"{spell.title} strikes {target.name}",
        model=target.duellist if duelling else None,
        source=wizard.id,
    )


async def _frighten(battle: Battle, wizard: Model, spell: Spell, target: Regiment) -> None:
    cause = f"{spell.title} forces a test."
    if not fearless(battle, target):
        battle.then(Panic(target.id, wizard.unit or wizard.id, cause))
        return
    battle.explain(f"{cause} A unit that never panics Gives Ground if it fails.")
    if await passes(battle, target, "Panic"):
        battle.record("panic", f"{target.does('pass')} a Panic test.", side=target.side)
    else:
        await give_ground_from(battle, target, bearing_to(wizard.at, target.block.centre))
