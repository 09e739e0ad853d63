"""Challenges, and blows that are aimed at a character or a champion."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sim.engine.battle import Battle
from sim.engine.decisions import Decision
from sim.engine.offers import Offer, Option, barred
from sim.engine.parts import Model
from sim.engine.words import count
from sim.geometry.blocks import Face
from sim.systems.regiments.combatants import combatant, contacts
from sim.systems.regiments.duel_odds import Duellist
from sim.systems.regiments.fights import CONTACT, opponents
from sim.systems.regiments.harm import defence
from sim.systems.regiments.options import edition
from sim.systems.regiments.rows import GRAIL_VOW
from sim.systems.regiments.strikes import fighting_models
from sim.systems.regiments.troops import troop_of
from sim.systems.regiments.units import Mark, Regiment, regiment, regiment_of


class Challenge(NamedTuple):
    """What a side is asked about. Before one is issued there is no `challenger`."""

    challenger: str
    answerers: tuple[str, ...]
    may_refuse: bool
    callers: tuple[str, ...]
    """Those who could issue it."""


class Aimed(NamedTuple):
    """The members of a unit that strike one enemy model, being in base contact with it."""

    at: str
    strikers: tuple[str, ...]


def _units(battle: Battle, ids: Sequence[str], side: int) -> list[Regiment]:
    units = (regiment(battle, id) for id in ids)
    return [unit for unit in units if unit.on_table and unit.side == side]


def _able_to_duel(battle: Battle, unit: Regiment) -> list[str]:
    """The characters and champions that stand where they can fight."""
    able = [troop.model for troop in unit.active if troop.notable]
    if not able:
        return []
    fighter = combatant(battle, unit)
    return [id for id in able if id in fighting_models(fighter.formation, fighter.contacts)]


def _owner(battle: Battle, model: str) -> Regiment:
    unit = regiment_of(battle, battle.models[model])
    assert unit
    return unit


def _name(battle: Battle, model: str) -> str:
    return troop_of(battle.models[model]).name


def duellist(battle: Battle, model: str) -> Duellist:
    unit = _owner(battle, model)
    guard = defence(edition(battle), unit, battle.models[model], melee=True)
    return Duellist(combatant(battle, unit), model, guard)


def end_lapsed_challenge(battle: Battle, ids: Sequence[str]) -> None:
    """One lasts only while both live and are in the same combat."""
    duelling = [unit for id in ids if (unit := regiment(battle, id)).duellist]
    if duelling and sorted(unit.side for unit in duelling) != [0, 1]:
        battle.note("The challenge is over.", *(unit.but(duellist="") for unit in duelling))


async def offer_challenge(battle: Battle, ids: Sequence[str]) -> None:
    """One to a combat. The side whose turn it is has the first call."""
    if any(regiment(battle, id).duellist for id in ids):
        return
    sides = [_units(battle, ids, side) for side in (0, 1)]
    if not all(any(t.notable for unit in units for t in unit.active) for units in sides):
        return
    able = [[id for unit in units for id in _able_to_duel(battle, unit)] for units in sides]
    if not all(able):
        return
    first = battle.clock.side or 0
    for side in (first, 1 - first):
        answerers = tuple(able[1 - side])
        may_refuse = not _why_not_refuse(battle, answerers)
        about = Challenge("", answerers, may_refuse, tuple(able[side]))
        offers: list[Offer[str]] = [
            Option(f"challenge {id}", f"{_name(battle, id)} challenges", id, target=id)
            for id in able[side]
        ]
        offers.append(Option("none", "No challenge", "", passes=True))
        prompt = "A character or champion may issue a challenge"
        if challenger := await Decision(side, "challenge", prompt, offers, about=about):
            await _answer(battle, side, about._replace(challenger=challenger))
            return


def _why_not_refuse(battle: Battle, answerers: Sequence[str]) -> str:
    for id in answerers:
        unit = _owner(battle, id)
        surrounded = len({contact.face for contact in contacts(battle, unit)}) == len(Face)
        if unit.size == 1 or surrounded:
            return f"{_name(battle, id)} has nowhere to go"
        if unit.troop_of(id).has(GRAIL_VOW):
            return f"{_name(battle, id)} is sworn never to"
    return ""


async def _answer(battle: Battle, side: int, challenge: Challenge) -> None:
    name = _name(battle, challenge.challenger)
    battle.record("challenge", f"{name} issues a challenge.", side=side)
    offers: list[Offer[str]] = [
        Option(f"accept {id}", f"{_name(battle, id)} accepts", id, target=id)
        for id in challenge.answerers
    ]
    if reason := _why_not_refuse(battle, challenge.answerers):
        if len(offers) > 1:  # With one who must accept, there is nothing to ask.
            offers.append(barred("refuse", "Refuse", reason))
    else:
        offers.append(Option("refuse", "Refuse", "", hint="one of them retires"))
    prompt = f"{name} has issued a challenge. Who accepts?"
    if rival := await Decision(1 - side, "accept", prompt, offers, about=challenge):
        parts = [_owner(battle, id).but(duellist=id) for id in (challenge.challenger, rival)]
        battle.explain("The two and their mounts strike only each other, and nobody else may.")
        text = f"{_name(battle, rival)} accepts the challenge of {name}."
        battle.record("challenge", text, *parts, side=1 - side, key=True)
        return
    offers = [
        Option(f"retire {id}", f"{_name(battle, id)} retires", id, target=id)
        for id in challenge.answerers
    ]
    prompt = "The challenge is refused. Pick who must retire"
    shamed = await Decision(side, "retire", prompt, offers, about=challenge)
    unit = _owner(battle, shamed)
    unit = unit.but(retired=(*unit.retired, shamed)).without(Mark.BLESSED)
    battle.explain("He gives no attacks, Leadership or rules while his unit stays in combat.")
    text = f"The challenge is refused, and {_name(battle, shamed)} retires."
    battle.record("challenge", text, unit, side=1 - side)


def aims_open_to(battle: Battle, unit: Regiment) -> list[Aimed]:
    """Each enemy character or champion in a unit that some of this one could strike."""
    foes = [foe for foe in opponents(battle, unit) if foe.size > 1 and not foe.building]
    if unit.building or not any(foe.notables for foe in foes):
        return []
    fighter = combatant(battle, unit)
    posts = fighting_models(fighter.formation, fighter.contacts)
    idle = unit.duellist, *unit.retired
    found = []
    for foe in foes:
        facing: list[Model] = []
        for id, (contact, role) in posts.items():
            has_attacks = unit.troop_of(id).stats.a or unit.troop_of(id).mount
            if contact.foe == foe.id and role == "touching" and has_attacks and id not in idle:
                facing.append(battle.models[id])
        for troop in foe.active:
            if not troop.notable or troop.model == foe.duellist:
                continue
            if touching := battle.models[troop.model].near(CONTACT, facing):
                found.append(Aimed(troop.model, tuple(model.id for model in touching)))
    return found


async def aim_blows(battle: Battle, ids: Sequence[str]) -> Mapping[str, Aimed]:
    """For each unit that picks one enemy out, whom it picks."""
    chosen = {}
    for unit in (regiment(battle, id) for id in ids):
        aims = aims_open_to(battle, unit) if unit.on_table else []
        if not aims:
            continue
        offers: list[Offer[Aimed | None]] = [
            Option(
                f"at {aim.at}",
                f"Strike {_name(battle, aim.at)}",
                aim,
                hint=count(len(aim.strikers), "model"),
                target=aim.at,
            )
            for aim in aims
        ]
        offers.append(Option("unit", "Strike the rank and file", None, passes=True))
        prompt = f"{unit.name}: those in base contact with a character or champion may strike him"
        question = Decision(unit.side, "aim", prompt, offers, about=unit.id, standing="aim")
        if aim := await question:
            chosen[unit.id] = aim
            text = f"{unit.does('single out')} {_name(battle, aim.at)}."
            battle.record("challenge", text, side=unit.side)
    return chosen
