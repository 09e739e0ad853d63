"""Bringing a fallen friend back to the table."""

from collections.abc import Sequence

import shapely
from shapely.geometry.base import BaseGeometry

from sim.engine.battle import Battle
from sim.engine.decisions import Decision
from sim.engine.hooks import Hooks
from sim.engine.moments import Moved
from sim.engine.offers import Offer, Option
from sim.engine.parts import CASUALTY, Model, Part
from sim.engine.saved import saved
from sim.engine.table.arriving import why_not_stand
from sim.engine.table.deploying import stand_offer
from sim.engine.table.walking import nearest
from sim.engine.words import inches
from sim.geometry.plane import along, bearing_to
from sim.systems.mordheim.hooks import OutOfAction
from sim.systems.mordheim.spells import Target
from sim.systems.mordheim.travel import ELBOW_ROOM
from sim.systems.mordheim.warriors import warrior

# Where room is looked for: shares of the spell's range, and degrees off the way to the enemy.
_SHARES = 1 / 6, 1 / 2, 0.9
_TURNS = 0, -30, 30, -60, 60, -100, 100, -140, 140, 180


@saved("mordheim.lost")
class Lost(Part):
    """The turn in which a model, whose id this has, was last put out of action."""

    turn: int | None = None


def install(hooks: Hooks) -> None:
    hooks.on(OutOfAction, _remember)


async def _remember(battle: Battle, moment: OutOfAction) -> None:
    model = battle.models[moment.model]
    spells = (spell for friend in battle.side(model.side) for spell in warrior(friend).magic)
    if any(spell.target == Target.FALLEN for spell in spells):
        battle.note(f"{model.name} could be raised.", Lost(battle.clock.turn, id=model.id))


def lately_lost(battle: Battle, caster: Model) -> list[Model]:
    """In this turn, or the enemy's last."""
    lately = battle.clock.turn - 1, battle.clock.turn
    fallen = [model for model in battle.force(caster.side) if model.where == CASUALTY]
    return [model for model in fallen if battle.state(Lost, model.id).turn in lately]


def _why_not_there(battle: Battle, caster: Model, model: Model, reach: float) -> str | None:
    if not caster.within(reach, model):
        return f"It must rise within {inches(reach)} of {caster.name}"
    if touched := model.near(ELBOW_ROOM, battle.enemies(model.side)):
        return f"It may not rise in contact with {touched[0].name}"
    return why_not_stand(battle, model)


def spot_for(battle: Battle, caster: Model, model: Model, reach: float) -> Model | None:
    """The model, risen close by the caster and on the enemy's side of him if there is room."""
    enemy = nearest(caster, battle.enemies(caster.side))
    bearing = bearing_to(caster.at, enemy.at) if enemy else caster.facing
    touching = caster.footprint.radius + model.footprint.radius
    risen = model.but(wounds=warrior(model).stats.w, z=caster.z)
    for share in _SHARES:
        for turn in _TURNS:
            there = risen.moved(along(caster.at, bearing + turn, touching + share * reach))
            if not _why_not_there(battle, caster, there, reach):
                return there
    return None


async def bring_back(battle: Battle, caster: Model, model: Model, reach: float) -> None:
    beside = spot_for(battle, caster, model, reach)
    if not beside or caster.side is None:
        return

    def centres() -> BaseGeometry:
        far = reach + caster.footprint.radius + model.footprint.half_width - 0.02
        return shapely.Point(caster.at).buffer(far)

    def why_not(placed: Model) -> str | None:
        return _why_not_there(battle, caster, placed, reach)

    offers: Sequence[Offer[Model]] = [
        stand_offer(battle, beside, centres, why_not, "raise", f"Place {model.name}"),
        Option("beside", f"Beside {caster.name}", beside, passes=True),
    ]
    prompt = f"Click where {model.name} rises, within {inches(reach)} of {caster.name}"
    risen = await Decision(caster.side, "raise", prompt, offers)
    battle.record("spell", f"{model.name} rises again.", risen, side=model.side)
    await battle.fire(Moved(risen.id, (risen.at,)))
