"""Whom a blast catches, and where one with SCATTER lands when it misses."""

import math

from sim.engine.battle import Battle
from sim.engine.decisions import Decision
from sim.engine.offers import Option, Preview
from sim.engine.parts import Model
from sim.engine.ranges import Range
from sim.engine.words import inches, listed
from sim.geometry.bases import Footprint
from sim.geometry.legs import Spot
from sim.geometry.plane import EPS, along
from sim.systems.trench_crusade.armoury import Weapon
from sim.systems.trench_crusade.attacks import hit_of
from sim.systems.trench_crusade.field import MELEE, look
from sim.systems.trench_crusade.injuries import injure
from sim.systems.trench_crusade.odds import SUCCESS
from sim.systems.trench_crusade.troops import side_of

BEARINGS = range(0, 360, 10)
"""The directions in which a blast may scatter."""


def caught(battle: Battle, thrower: Model, centre: Spot, weapon: Weapon) -> list[Model]:
    """Those in a blast who see its centre, then the thrower's friends in melee with them."""
    point = Footprint(centre[:2], 0)
    height = centre[2]

    def is_in_blast(model: Model) -> bool:
        if not point.within(weapon.blast, model.footprint):
            return False
        if math.hypot(point.gap(model.footprint), model.z - height) > weapon.blast + EPS:
            return False
        return look(battle, point, model.footprint, (height, model.z)).seen

    struck = {model.id: model for model in battle.on_table() if is_in_blast(model)}
    enemies = [model for model in struck.values() if model.side != thrower.side]
    for friend in battle.side(thrower.side):
        if any(friend.within(MELEE, enemy) for enemy in enemies):
            struck[friend.id] = friend
    return list(struck.values())


async def scatter(battle: Battle, thrower: Model, aim: Spot, weapon: Weapon, roll: int) -> None:
    """After a miss. Directions that would catch the same models are one choice."""
    if not weapon.rules.scatter:
        return
    far = SUCCESS - roll
    landings: dict[tuple[str, ...], Option[list[Model]]] = {}
    for bearing in BEARINGS:
        point = Footprint(along(aim[:2], bearing, far), 0)
        seen = look(battle, Footprint(aim[:2], 0), point, (aim[2], 0)).seen
        if seen and point.on_table(battle.scenario.table):
            struck = caught(battle, thrower, (*point.at, 0.0), weapon)
            ids = tuple(sorted(model.id for model in struck))
            landings.setdefault(ids, _landing(bearing, Range("Blast", point, weapon.blast), struck))
    struck = []
    if landings:
        prompt = f"The {weapon.name} scatters {inches(far)}: choose whom it catches"
        offers = list(landings.values())
        struck = await Decision(1 - side_of(thrower), "scatter", prompt, offers, about=weapon)
    text = f"The {weapon.name} scatters {inches(far)}, and catches {_names(struck)}."
    battle.record("shoot", text, side=thrower.side)
    for victim in struck:
        await injure(battle, victim.id, hit_of(weapon, False))


def _names(models: list[Model]) -> str:
    return listed([model.name for model in models]) or "nobody"


def _landing(bearing: int, blast: Range, struck: list[Model]) -> Option[list[Model]]:
    label = f"Catch {_names(struck)}"
    return Option(f"scatter {bearing}", label, struck, explain=lambda: Preview(label, blast=blast))
