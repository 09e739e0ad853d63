"""Carrying a model along a path: what may stop it on the way, and where it can end."""

from collections.abc import Sequence
from dataclasses import dataclass

from sim.engine.battle import Battle
from sim.engine.events import Walk
from sim.engine.moments import Moved
from sim.engine.parts import Model, Part
from sim.engine.table.arriving import entering, settle
from sim.engine.table.walking import going, ground_for, passed_through
from sim.geometry.ground import Ground
from sim.geometry.plane import Path, first_part
from sim.systems.mordheim.fights import Fights
from sim.systems.mordheim.hooks import HalfPace, Halt, Hindrance, Hindrances

SHY = 0.05
"""How far a model that is not charging keeps from enemy bases. Friends let it pass."""


def ground(battle: Battle, model: Model, reach: float) -> Ground:
    return ground_for(battle, model, reach, battle.enemies(model.side), SHY)


def hindrances_on(battle: Battle, model: Model, path: Path) -> list[tuple[float, Hindrance]]:
    """Each hindrance that a path meets, after how many inches, nearest first."""
    met = []
    for hindrance in battle.gather(Hindrances(model)):
        outline = hindrance.outline
        far = entering(path, outline)
        if far is not None and (hindrance.within or not outline.holds(path[0])):
            met.append((far, hindrance))
    return sorted(met, key=lambda pair: pair[0])


@dataclass
class Trip:
    """A model where its move leaves it, and the way that it really went."""

    model: Model
    path: Path
    halt: Halt | None = None


async def travel(battle: Battle, model: Model, path: Path) -> Trip:
    """Try each hindrance on the way. Nothing is recorded yet."""
    for far, hindrance in hindrances_on(battle, model, path):
        if halt := await hindrance.trial(model):
            short = settle(battle, model, first_part(path, far + (0.05 if halt.mark else -0.05)))
            stopped = model.moved(short[-1])
            return Trip(stopped.marked(*halt.mark) if halt.mark else stopped, short, halt)
    return Trip(model.moved(path[-1]), path)


async def arrive(
    battle: Battle, kind: str, text: str, trip: Trip, *parts: Part, cues: Sequence[Walk] = ()
) -> None:
    """Record a trip. The model leaves its fights, unless `parts` says how they now stand."""
    model = trip.model
    rules = [going(battle, model, piece).rule for piece in passed_through(battle, trip.path)]
    if trip.halt:
        text = f"{text}, and {trip.halt.text}"
    fights = battle.state(Fights)
    if fights.of(model.id) and not any(isinstance(part, Fights) for part in parts):
        parts = (*parts, fights.left_by(model.id))
    battle.record(
        kind,
        f"{text}.",
        model,
        *parts,
        side=model.side,
        rules=[*rules, *battle.gather(HalfPace(model))],
        cues=[Walk(model.id, trip.path), *cues],
    )
    await battle.fire(Moved(model.id, trip.path))
