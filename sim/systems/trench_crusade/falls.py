"""Climbing, jumping and falling."""

from collections.abc import Iterator

from sim.engine.battle import Battle, Step
from sim.engine.events import Walk
from sim.engine.hooks import Modifier
from sim.engine.moments import Moved
from sim.engine.parts import Model
from sim.engine.saved import saved
from sim.engine.table.carrying import held_markers
from sim.engine.table.falling import at_open_edge, come_down
from sim.engine.table.heights import spot_of
from sim.engine.words import inches, percent
from sim.geometry.courses import Feat, Trip
from sim.geometry.gaits import Gait
from sim.geometry.legs import Spot
from sim.geometry.plane import EPS
from sim.systems.trench_crusade.hooks import Felled
from sim.systems.trench_crusade.injuries import Hit, injure
from sim.systems.trench_crusade.odds import passes
from sim.systems.trench_crusade.rolls import dice_for, success_roll
from sim.systems.trench_crusade.troops import Mark, soldier

# Trench Crusade, "Terrain" and "Height". All in inches.
OBSTACLE = 1.0
"""One that is no higher is open ground."""
FALL = 3.0
"""From this height a fall injures, with one more injury die for each full so many inches."""
LEDGE = 1.0
"""A model that goes Down so near a drop may fall."""


def flies(model: Model) -> bool:
    return soldier(model).flags.flying


def gait_of(model: Model, climbing: bool = True) -> Gait:
    return Gait(
        walls="tested" if climbing else "none",
        vault=OBSTACLE,
        flying=flies(model),
        long_drop=FALL,
        longest_gap=soldier(model).movement / 2,
    )


def fall_hit(drop: float) -> Hit | None:
    dice = int(drop / FALL + EPS)
    return Hit((Modifier(f"a fall of {inches(drop)}", dice),)) if dice else None


def risks_in(trip: Trip) -> list[Feat]:
    """The climbs and jumps that bring a roll."""
    gaps = {feat.leg for feat in trip.feats if feat.kind == "gap"}

    def is_risky(feat: Feat) -> bool:
        if feat.kind == "drop":
            return fall_hit(feat.inches) is not None
        if feat.kind == "climb":  # Scrambling up the far side of a gap is part of the jump.
            return feat.leg not in gaps
        return feat.kind == "gap"

    return list(filter(is_risky, trip.feats))


def warnings(battle: Battle, model: Model, trip: Trip) -> Iterator[str]:
    odds = percent(passes(dice_for(battle, model).total))
    for feat in risks_in(trip):
        if feat.kind == "climb":
            yield f"Risky climb: {odds}, or its activation ends"
        elif feat.kind == "gap":
            yield f"Risky jump: {odds}, or it falls"
        elif hit := fall_hit(feat.inches):
            out = hit.injury_odds(model).out
            yield f"The drop puts it Out of Action {percent(out)} of the time"


async def fall(battle: Battle, id: str, start: Spot) -> None:
    """From a spot, to the first room below it."""
    model = battle.models[id]
    if not (landed := come_down(battle, model, start)):
        battle.record("fall", f"{model.name} has nowhere to fall, and stays.", side=model.side)
        return
    drop = start[2] - landed.z
    battle.record(
        "fall",
        f"{model.name} falls {inches(drop)}.",
        landed,
        *held_markers(battle, [landed]),
        side=model.side,
        cues=[Walk(id, (model.at, landed.at))],
    )
    await battle.fire(Moved(id, (landed.at,)))
    hit = fall_hit(drop)
    if hit and battle.models[id].on_table and not flies(model):
        await injure(battle, id, hit)


async def at_a_ledge(battle: Battle, moment: Felled) -> None:
    model = battle.models[moment.model]
    if model.on_table and not moment.was_down and at_open_edge(battle, model, LEDGE):
        battle.then(LedgeTest(model.id))


@saved("trench-crusade.teeter")
class LedgeTest(Step):
    model: str

    async def run(self, battle: Battle) -> None:
        model = battle.models[self.model]
        if not model.on_table or not at_open_edge(battle, model, LEDGE):
            return
        battle.explain(f"It has gone Down within {inches(LEDGE)} of a ledge.")
        dice = dice_for(battle, model.without(Mark.DOWN))
        roll = await success_roll(battle, model, "ledge", dice)
        deed = "clings to" if roll.passed else "slips from"
        battle.record("edge", f"{model.name} {deed} the ledge.", roll.model, side=model.side)
        if not roll.passed:
            await fall(battle, self.model, spot_of(model))
