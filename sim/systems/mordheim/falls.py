"""Climbing, jumping and falling."""

import math
from collections.abc import Iterator

from sim.engine.battle import Battle, Step
from sim.engine.dice import Roll
from sim.engine.events import Walk
from sim.engine.moments import Moved
from sim.engine.parts import Model
from sim.engine.saved import saved
from sim.engine.table.carrying import held_markers
from sim.engine.table.falling import at_open_edge, come_down
from sim.engine.table.heights import spot_of
from sim.engine.words import count, inches, percent
from sim.geometry.courses import Feat, Trip
from sim.geometry.gaits import Gait
from sim.geometry.legs import Spot
from sim.geometry.plane import EPS
from sim.geometry.prisms import LADDER, STAIRS
from sim.systems.mordheim.checks import chance_to_pass, passes
from sim.systems.mordheim.fights import Fights
from sim.systems.mordheim.harm import resolve, suffer
from sim.systems.mordheim.hooks import Floored
from sim.systems.mordheim.specials import ReRoll
from sim.systems.mordheim.warriors import DOWN, Mark, warrior
from sim.systems.mordheim.wounding import Hit

# Mordheim, "Height, cover, charges". All in inches.
BARRIER = 1.0
"""A lower one costs nothing to cross."""
TEST_EACH = 2.0
"""A jump down takes one Initiative test for each full so many inches."""
LONGEST_DROP = 6.0
LONGEST_GAP = 3.0
EDGE = 1.0
"""A model that goes down so near a drop may fall."""
HIGHEST_STRENGTH = 10


def gait_of(model: Model, hurried: bool = False) -> Gait:
    """One that runs or charges is `hurried`, and climbs no wall."""
    flags = warrior(model).flags
    return Gait(
        ladders=(STAIRS,) if flags.cannot_climb else (LADDER, STAIRS),
        walls="none" if flags.cannot_climb or hurried else "touched",
        vault=BARRIER,
        climb_cost=0.5 if flags.climbs_twice_as_far else 1.0,
        walking=model.has(Mark.KNOCKED_DOWN),
        long_drop=TEST_EACH,
        longest_drop=max(LONGEST_DROP, _safe_drop(model)),
        longest_gap=LONGEST_GAP,
    )


def _safe_drop(model: Model) -> float:
    """The inches of a jump down or a fall that one Initiative test makes harmless."""
    return warrior(model).abilities.total("safe_drop")


def _is_safe_drop(model: Model, drop: float) -> bool:
    return drop <= _safe_drop(model) + EPS


def tests_for(model: Model, feat: Feat) -> int:
    """How many Initiative tests a climb or a jump takes."""
    if feat.kind == "drop":
        tests = int(feat.inches / TEST_EACH + EPS)
        return min(1, tests) if _is_safe_drop(model, feat.inches) else tests
    if feat.kind == "climb" and warrior(model).flags.climbs_untested:
        return 0
    return 1


def _kind_of(feat: Feat, diving: bool) -> ReRoll | None:
    if feat.kind == "climb":
        return ReRoll.CLIMBING
    return ReRoll.DIVING if diving and feat.kind == "drop" else None


def _chance_at(battle: Battle, model: Model, feat: Feat, diving: bool) -> float:
    return chance_to_pass(battle, model, "i", _kind_of(feat, diving), tests_for(model, feat))


def chance_of(battle: Battle, model: Model, trip: Trip, diving: bool = False) -> float:
    """That it passes every test on its way."""
    return math.prod(_chance_at(battle, model, feat, diving) for feat in trip.feats)


def warnings(battle: Battle, model: Model, trip: Trip, diving: bool = False) -> Iterator[str]:
    for feat in trip.feats:
        if tests := tests_for(model, feat):
            odds = percent(_chance_at(battle, model, feat, diving))
            otherwise = "stays below" if feat.kind == "climb" and feat.inches > 0 else "falls"
            yield f"{count(tests, 'Initiative test')}: {odds}, or it {otherwise}"


async def manages(battle: Battle, model: Model, feat: Feat, diving: bool = False) -> bool:
    label = {"climb": "climb", "gap": "leap", "drop": "jump down"}[feat.kind]
    tests = tests_for(model, feat)
    if feat.kind == "drop" and tests and not _is_safe_drop(model, feat.inches):
        each = inches(TEST_EACH)
        battle.explain(f"A jump down of {inches(feat.inches)} takes a test for each full {each}.")
    for _ in range(tests):
        if not await passes(battle, model, "i", label, kind=_kind_of(feat, diving)):
            return False
    return True


async def fall(battle: Battle, id: str, start: Spot, tested: bool = False) -> None:
    """From a spot, to the first room below it. One that is `tested` has failed to land well."""
    model = battle.models[id]
    if not (landed := come_down(battle, model, start)):
        battle.record("fall", f"{model.name} has nowhere to fall, and stays.", side=model.side)
        return
    drop = start[2] - landed.z
    landed = landed.marked(Mark.FELL).without(Mark.HIDDEN)
    battle.record(
        "fall",
        f"{model.name} falls {inches(drop)}.",
        landed,
        battle.state(Fights).left_by(id),
        *held_markers(battle, [landed]),
        side=model.side,
        cues=[Walk(id, (model.at, landed.at))],
    )
    await battle.fire(Moved(id, (landed.at,)))
    strength = min(HIGHEST_STRENGTH, int(drop + EPS))
    if not strength or not battle.models[id].on_table:
        return
    may_test = _is_safe_drop(model, drop) and not tested
    if may_test and await passes(battle, model, "i", warrior(model).abilities.source("safe_drop")):
        battle.record("fall", f"{model.name} lands unhurt.", side=model.side)
        return
    hits = await Roll("hits from the fall", sides=3, side=model.side)
    battle.explain(f"A fall is D3 hits with no armour save, at Strength {strength} for its height.")
    harm = await resolve(battle, battle.models[id], [Hit(strength, saveable=False)] * hits, None)
    await suffer(battle, "hazard", f"The ground hits {model.name}{harm.words}.", harm)


async def at_an_edge(battle: Battle, moment: Floored) -> None:
    if at_open_edge(battle, battle.models[moment.model], EDGE):
        battle.then(EdgeTest(moment.model))


@saved("mordheim.teeter")
class EdgeTest(Step):
    model: str

    async def run(self, battle: Battle) -> None:
        model = battle.models[self.model]
        if not model.on_table or not model.has(*DOWN) or not at_open_edge(battle, model, EDGE):
            return
        battle.explain(f"It is down within {inches(EDGE)} of a drop, and tests Initiative.")
        if await passes(battle, model, "i", "edge"):
            battle.record("edge", f"{model.name} clings to the edge.", side=model.side)
        else:
            await fall(battle, self.model, spot_of(model))
