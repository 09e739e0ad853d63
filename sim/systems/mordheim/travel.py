"""Carrying a model along a route: what may stop it on the way, and where it can end."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sim.engine.battle import Battle
from sim.engine.events import Walk
from sim.engine.moments import Moved
from sim.engine.parts import Model, Part
from sim.engine.table.arriving import entering, settle
from sim.engine.table.carrying import held_markers
from sim.engine.table.heights import spot_of, stood
from sim.engine.table.walking import berths, course_for, going, passed_through
from sim.geometry.courses import Course, Feat
from sim.geometry.legs import Route, Spot, first_stretch, from_above, level_length, on_the_floor
from sim.geometry.plane import Point, along
from sim.systems.mordheim.falls import fall, gait_of, manages
from sim.systems.mordheim.fights import Fights
from sim.systems.mordheim.hooks import HalfPace, Halt, Hindrance, Hindrances
from sim.systems.mordheim.specials import Trait
from sim.systems.mordheim.warriors import Mark, warrior

ELBOW_ROOM = 0.05
"""How far a model that is not charging keeps from enemy bases. Friends let it pass."""
STOPS_SHORT = 1.0
"""How far from enemies a model stops, when its move is not its player's choice."""
OVER_THE_LINE = 0.05
"""A model that a hindrance halts stands so far inside or outside it."""

_FAILURES = {"climb": "loses its grip", "gap": "misses its leap", "drop": "lands badly"}


def in_the_way(battle: Battle, model: Model) -> list[Model]:
    """The enemies that it must go round. It clears any but the large with a long enough leap."""
    enemies = battle.enemies(model.side)
    if not (leap := model.count(Mark.LEAP)):
        return enemies
    own = model.footprint.half_width
    return [
        enemy
        for enemy in enemies
        if warrior(enemy).has(Trait.LARGE) or 2 * (own + enemy.footprint.radius) > leap
    ]


def straight_on(battle: Battle, model: Model, bearing: float, far: float) -> tuple[Route, Point]:
    """A walk that stops at any obstacle and an inch short of enemies, and where it was bound."""
    enemies = berths(model, battle.enemies(model.side), far, STOPS_SHORT)
    on_foot = course_for(battle, model, replace(gait_of(model), walking=True), far, enemies)
    line = spot_of(model), (*along(model.at, bearing, far), model.z)
    end = on_foot.level(model.z).clip(from_above(line), far)[-1]
    return settle(battle, model, on_foot.clip(line, far)), end


def course(battle: Battle, model: Model, reach: float, hurried: bool = False) -> Course:
    enemies = berths(model, in_the_way(battle, model), reach, ELBOW_ROOM)
    return course_for(battle, model, gait_of(model, hurried), reach, enemies)


def hindrances_on(battle: Battle, model: Model, route: Route) -> list[tuple[float, Hindrance]]:
    """Each hindrance that a route meets, after how many inches, nearest first."""
    met = []
    for hindrance in battle.gather(Hindrances(model)):
        outline = hindrance.outline
        far = entering(route, outline)
        if far is not None and (hindrance.within or not outline.holds(route[0][:2])):
            met.append((far, hindrance))
    return sorted(met, key=lambda pair: pair[0])


def _feats_on(battle: Battle, model: Model, route: Route) -> list[tuple[float, Feat]]:
    if on_the_floor(route):
        return []
    feats = course_for(battle, model, gait_of(model), level_length(route)).follow(route).feats
    return [(level_length(route[: feat.leg + 2]), feat) for feat in feats]


@dataclass
class Stop:
    """A model where its move leaves it, and the way that it really went."""

    model: Model
    route: Route
    halt: Halt | None = None
    falls_from: Spot | None = None


async def travel(battle: Battle, model: Model, route: Route, diving: bool = False) -> Stop:
    """Try each hindrance, climb and jump on the way. Nothing is recorded yet."""
    trials: list[tuple[float, Hindrance | Feat]] = [
        *_feats_on(battle, model, route),
        *hindrances_on(battle, model, route),
    ]
    for far, trial in sorted(trials, key=lambda pair: pair[0]):
        if isinstance(trial, Feat):
            if not await manages(battle, model, trial, diving):
                return _after_failing(battle, model, route, trial)
        elif halt := await trial.trial(model):
            return _halted(battle, model, route, far, halt)
    return Stop(stood(model, route[-1]), route)


def _halted(battle: Battle, model: Model, route: Route, far: float, halt: Halt) -> Stop:
    """At a hindrance that is `far` along its route."""
    far += OVER_THE_LINE if halt.mark else -OVER_THE_LINE
    short = settle(battle, model, first_stretch(route, far))
    stopped = stood(model, short[-1])
    if halt.mark:
        stopped = stopped.marked(*halt.mark)
    return Stop(stopped, short, halt)


def _after_failing(battle: Battle, model: Model, route: Route, feat: Feat) -> Stop:
    start, end = route[feat.leg : feat.leg + 2]
    short = settle(battle, model, (*route[: feat.leg + 1], start))
    stopped = stood(model, short[-1])
    if feat.kind == "climb" and feat.inches > 0:
        return Stop(stopped, short, Halt("fails to climb"))
    share = 0.5 if feat.kind == "gap" else 1.0  # It falls from the middle of a gap.
    x, y = (a + (b - a) * share for a, b in zip(start[:2], end[:2], strict=True))
    return Stop(stopped, short, Halt(_FAILURES[feat.kind]), (x, y, start[2]))


async def arrive(
    battle: Battle, kind: str, text: str, stop: Stop, *parts: Part, cues: Sequence[Walk] = ()
) -> None:
    """Record a move. The model leaves its fights, unless `parts` says how they now stand."""
    model = stop.model
    path = from_above(stop.route)
    rules = [going(battle, model, piece).rule for piece in passed_through(battle, stop.route)]
    if stop.halt:
        text = f"{text}, and {stop.halt.text}"
    fights = battle.state(Fights)
    if fights.of(model.id) and not any(isinstance(part, Fights) for part in parts):
        parts = (*parts, fights.left_by(model.id))
    moved = [model, *(part for part in parts if isinstance(part, Model))]
    battle.record(
        kind,
        f"{text}.",
        model,
        *parts,
        *held_markers(battle, moved),
        side=model.side,
        rules=[*rules, *battle.gather(HalfPace(model))],
        cues=[Walk(model.id, path if len(path) > 1 else path * 2), *cues],
    )
    await battle.fire(Moved(model.id, path))
    if stop.falls_from and battle.models[model.id].on_table:
        jumped = stop.halt == Halt(_FAILURES["drop"])
        await fall(battle, model.id, stop.falls_from, tested=jumped)
