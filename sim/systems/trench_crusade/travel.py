"""Carrying a model along a path, through whatever is dangerous on the way."""

import math
from itertools import accumulate, pairwise

from sim.engine.battle import Battle
from sim.engine.events import Walk
from sim.engine.moments import Moved
from sim.engine.parts import Model, Terrain
from sim.engine.table.arriving import entering, settle
from sim.engine.table.riding import held_markers
from sim.engine.table.walking import passed_through
from sim.engine.words import inches, listed, percent
from sim.geometry.plane import EPS, Path, first_part, length_of
from sim.systems.trench_crusade.field import DANGEROUS, DIFFICULT
from sim.systems.trench_crusade.injuries import Hit, injure
from sim.systems.trench_crusade.odds import passes
from sim.systems.trench_crusade.rolls import dice_for, success_roll


def danger_on(battle: Battle, path: Path) -> tuple[float, Terrain] | None:
    """The first dangerous piece that a path enters, and after how many inches."""
    pieces = (piece for piece in battle.pieces(*DANGEROUS) if not piece.shape.holds(path[0]))
    met = [(far, p) for p in pieces if (far := entering(path, p.shape)) is not None]
    return min(met, key=lambda pair: pair[0], default=None)


def warnings(battle: Battle, model: Model, path: Path) -> list[str]:
    if not (met := danger_on(battle, path)):
        return []
    far, piece = met
    dice = dice_for(battle, model.moved(first_part(path, far)[-1]))
    return [f"{piece.name} is dangerous: {percent(passes(dice.total))} to get through unhurt"]


async def brave(battle: Battle, model: Model, piece: Terrain) -> bool:
    """The Risky roll for dangerous ground. Whether the model passed it."""
    roll = await success_roll(battle, model, piece.name, dice_for(battle, model), risky=True)
    deed = "picks its way through" if roll.passed else "is caught in"
    text = f"{model.name} {deed} {piece.name}{roll.stop}"
    battle.record("danger", text, roll.model, side=model.side)
    if not roll.passed:
        await injure(battle, model.id, Hit())
    return roll.passed


async def travel(
    battle: Battle, model: Model, path: Path, kind: str, verb: str, ending: str = ""
) -> None:
    """Record `model`, with its marks, going along a path: `Yeoman {verb} 4"{ending}.`"""
    if met := danger_on(battle, path):
        far, piece = met
        start = settle(battle, model, first_part(path, far + 0.05))
        await _walk(battle, model, start, kind, verb, f" as far as {piece.name}", ())
        if not await brave(battle, battle.models[model.id], piece):
            return
        model, path, verb = battle.models[model.id], _rest(path, start), "goes on"
    await _walk(battle, model, path, kind, verb, ending, DIFFICULT)


def _rest(path: Path, start: Path) -> Path:
    gone = length_of(start)
    reached = accumulate(math.dist(a, b) for a, b in pairwise(path))
    ahead = [point for point, far in zip(path[1:], reached, strict=True) if far > gone + EPS]
    return start[-1], *(ahead or path[-1:])


async def _walk(
    battle: Battle,
    model: Model,
    path: Path,
    kind: str,
    verb: str,
    ending: str,
    rough: tuple[str, ...],
) -> None:
    moved = model.moved(path[-1])
    held = held_markers(battle, [moved])
    text = f"{model.name} {verb} {inches(length_of(path))}"
    if through := [piece.name for piece in passed_through(battle, path) if piece.kind in rough]:
        text += f" through {listed(through)}"
    if held:
        text += f" with {listed([marker.name for marker in held])}"
    cues = [Walk(model.id, path)]
    battle.record(kind, f"{text}{ending}.", moved, *held, side=model.side, cues=cues)
    await battle.fire(Moved(model.id, path))
