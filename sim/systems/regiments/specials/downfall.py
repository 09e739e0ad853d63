"""Special rules that act when their bearer dies."""

from sim.engine.battle import Battle
from sim.engine.decisions import Decision
from sim.engine.dice import Roll, roll_off
from sim.engine.hooks import Hooks
from sim.engine.offers import Offer, Option
from sim.engine.words import listed
from sim.geometry.blocks import Face
from sim.systems.regiments import field
from sim.systems.regiments.harm import batter
from sim.systems.regiments.hits import Hit
from sim.systems.regiments.hooks import LostModels
from sim.systems.regiments.specials.procedure import Procedure
from sim.systems.regiments.units import Regiment, regiment

TOUCHING = 0.05
"""Inches."""


class Timber(Procedure):
    name = "timmm-berrr!"

    def install(self, hooks: Hooks) -> None:
        hooks.on(LostModels, self.topple)

    async def topple(self, battle: Battle, moment: LostModels) -> None:
        fallen = moment.before
        if not moment.source or regiment(battle, fallen.id).members or not self.had_by(fallen):
            return
        beneath = _touching(battle, fallen)
        if not any(beneath.values()):
            return
        side = await roll_off("which way it falls")
        offers: list[Offer[Face]] = [
            Option(f"fall {face.name.lower()}", _label(face), face, hint=_names(battle, ids))
            for face, ids in beneath.items()
        ]
        about = tuple((offer.key, ids) for offer, ids in zip(offers, beneath.values(), strict=True))
        prompt = f"{fallen.does('topple')}. Which way?"
        face = await Decision(side, "topple", prompt, offers, about=about)
        battle.record("harm", f"{fallen.does('topple')} to its {face.name.lower()}.", side=side)
        troop = fallen.troop
        hit = Hit(troop.mount.s if troop.mount else troop.stats.s, piercing=1)
        for id in beneath[face]:
            if (unit := regiment(battle, id)).on_table:
                hits = await Roll("hits", side=side)
                await batter(battle, unit, hits, hit, f"The fall crushes {unit.name}")


def _touching(battle: Battle, fallen: Regiment) -> dict[Face, tuple[str, ...]]:
    block = fallen.block
    near = [unit for unit in field.others(battle, fallen.id) if block.within(TOUCHING, unit.block)]
    faces = {unit.id: block.face_to(unit.block.nearest(block.centre)) for unit in near}
    return {face: tuple(id for id in faces if faces[id] == face) for face in Face}


def _label(face: Face) -> str:
    return f"To its {face.name.lower()}"


def _names(battle: Battle, ids: tuple[str, ...]) -> str:
    return f"on {listed([regiment(battle, id).name for id in ids]) if ids else 'nobody'}"
