"""Fear, fighting all alone, fleeing and rallying."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from sim.engine.battle import Battle, Step
from sim.engine.dice import Roll
from sim.engine.events import Walk
from sim.engine.moments import Moved
from sim.engine.parts import Model
from sim.engine.saved import saved
from sim.engine.table.arriving import settle
from sim.engine.table.carrying import held_markers
from sim.engine.table.heights import spot_of, stood
from sim.engine.table.walking import course_for, nearest
from sim.engine.words import inches
from sim.geometry.climbs import Reach, furthest_along
from sim.geometry.ground import EDGE
from sim.geometry.legs import Route, from_above, level_length
from sim.geometry.plane import EPS, Point, along, bearing_to, length_of
from sim.systems.mordheim.blows import hit_with
from sim.systems.mordheim.checks import passes
from sim.systems.mordheim.falls import gait_of
from sim.systems.mordheim.fights import Fights, opponents
from sim.systems.mordheim.harm import inflict, resolve, suffer
from sim.systems.mordheim.hooks import IgnoresPsychology
from sim.systems.mordheim.specials import Flags
from sim.systems.mordheim.warriors import OUT_OF_IT, Mark, standing, warrior
from sim.systems.mordheim.wounding import Outcome

COMPANY = 6.0
"""A friend within this many inches keeps a model from being all alone."""


def ignores_psychology(battle: Battle, model: Model, charge: bool = False) -> bool:
    """With `charge`, as it charges or is charged."""
    if warrior(model).flags.ignores_psychology:
        return True
    return any(battle.gather(IgnoresPsychology(model, charge)))


def _courage(battle: Battle, model: Model) -> Iterator[Flags]:
    """A model's own flags, and those of each friend who inspires it."""
    yield warrior(model).flags
    for friend in battle.side(model.side):
        for _, effect in warrior(friend).abilities.holding("inspires"):
            if standing(friend) and friend.within(effect.inspires, model):
                yield effect


def immune_to_fear(battle: Battle, model: Model, charge: bool = False) -> bool:
    if warrior(model).causes_fear or ignores_psychology(battle, model, charge):
        return True
    return any(flags.immune_to_fear for flags in _courage(battle, model))


def fears(battle: Battle, model: Model, enemy: Model) -> bool:
    """Whether it must test, as a charge brings the two together."""
    return warrior(enemy).causes_fear and not immune_to_fear(battle, model, charge=True)


def towards_nearest_edge(battle: Battle, model: Model) -> float:
    x, y = model.at
    width, depth = battle.scenario.table
    inches_by_bearing = {0.0: depth - y, 90.0: width - x, 180.0: y, 270.0: x}
    return min(inches_by_bearing, key=inches_by_bearing.__getitem__)


def away_from(model: Model, threats: Sequence[Point]) -> float:
    xs, ys = zip(*threats, strict=True)
    return bearing_to((sum(xs) / len(xs), sum(ys) / len(ys)), model.at)


def _flight(battle: Battle, model: Model, bearing: float, far: float) -> tuple[Route, str]:
    """The route, and what it runs into. Among buildings it takes the door and the ladder."""
    course = replace(course_for(battle, model, gait_of(model, hurried=True), far), slow=())
    start = spot_of(model)
    end = (*along(model.at, bearing, far), 0.0)
    if not course.flat and (model.z or course.blocker(start, end) is not None):
        return furthest_along(Reach(course, start, far), bearing), ""
    route = course.clip((start, end), far)
    on_table = stood(model, route[-1]).footprint.on_table(course.table)
    if on_table and level_length(route) >= far - EPS:
        return route, ""
    return route, course.level(0.0).obstacle(from_above(route))


async def flee(battle: Battle, model: Model, bearing: float, rule: str = "") -> None:
    """Run 2D6 inches straight through any ground. An edge or a block is the end of the model."""
    rolled = await Roll("inches fled", 2, side=model.side)
    route, obstacle = _flight(battle, model, bearing, rolled)
    route = settle(battle, model, route)
    path = tuple(spot[:2] for spot in route)
    runner = stood(model, route[-1]).without(Mark.HIDDEN, Mark.STUCK).marked(Mark.FLEEING)
    if obstacle:
        battle.explain(f'It rolls {rolled}", and meets {obstacle} on the way.')
    elif length_of(path) < rolled - 0.05:
        battle.explain(f'It rolls {rolled}", and stops short where there is room to stand.')
    else:
        battle.explain(f'It rolls {rolled}" on two dice.')
    battle.record(
        "flee",
        f"{model.name} flees {inches(math.dist(model.at, runner.at))}.",
        runner,
        battle.state(Fights).left_by(model.id),
        *held_markers(battle, [runner]),
        side=model.side,
        rules=[rule],
        cues=[Walk(model.id, path)],
    )
    if obstacle:
        fate = "off the table" if obstacle == EDGE else f"headlong into {obstacle}"
        text = f"{model.name} runs {fate}, and is out of action."
        await inflict(battle, runner, Outcome.OUT, text)
    else:
        await battle.fire(Moved(model.id, path))


@saved("mordheim.keep-fleeing")
class KeepFleeing(Step):
    model: str

    async def run(self, battle: Battle) -> None:
        model = battle.models[self.model]
        if is_running_away(model):
            await flee(battle, model, towards_nearest_edge(battle, model))


def is_running_away(model: Model) -> bool:
    return model.has(Mark.FLEEING) and standing(model.without(Mark.FLEEING))


@saved("mordheim.rally")
class Rally(Step):
    model: str

    async def run(self, battle: Battle) -> None:
        model = battle.models[self.model]
        if not is_running_away(model):
            return
        others = [m for m in battle.on_table() if not m.has(*OUT_OF_IT, Mark.HIDDEN)]
        closest = nearest(model, others)
        if closest and closest.side != model.side:
            text = f"{model.name} cannot rally, with {closest.name} nearer than any friend."
        elif await passes(battle, model, "ld", "rally"):
            model = model.without(Mark.FLEEING).marked(Mark.RALLIED)
            text = f"{model.name} rallies."
        else:
            text = f"{model.name} fails to rally."
        battle.record("rally", text, model, side=model.side)


@saved("mordheim.all-alone")
class AllAlone(Step):
    model: str

    async def run(self, battle: Battle) -> None:
        model = battle.models[self.model]
        foes = [foe for foe in opponents(battle, model) if standing(foe)]
        if len(foes) < 2 or not standing(model) or model.has(Mark.STUCK):
            return
        if ignores_psychology(battle, model):
            return
        if any(flags.never_all_alone for flags in _courage(battle, model)):
            return
        friends = (m for m in battle.side(model.side) if m.id != model.id and standing(m))
        if any(friend.within(COMPANY, model) for friend in friends):
            return
        battle.explain(f"It fights {len(foes)} enemies, with no friend within {inches(COMPANY)}.")
        if await passes(battle, model, "ld", "all alone"):
            battle.record("all-alone", f"{model.name} is all alone, and holds.", side=model.side)
            return
        battle.record("all-alone", f"{model.name} is all alone, and breaks.", side=model.side)
        await break_away(battle, model, [foe.at for foe in foes])


async def break_away(battle: Battle, model: Model, threats: Sequence[Point]) -> None:
    """Every standing opponent lands one hit, all at once; a model still upright then flees."""
    for foe in filter(standing, opponents(battle, model)):
        hit = hit_with(battle, foe, warrior(foe).hands.main, model)
        battle.explain("Each opponent lands one free hit on a model that breaks away.")
        harm = await resolve(battle, model, [hit], foe, melee=True, may_finish=False)
        text = f"{foe.name} hits the fleeing {model.name}{harm.words}."
        await suffer(battle, "strike", text, harm, foe, melee=True)
        model = battle.models[model.id]
        if not model.on_table:
            return
    if standing(model):
        await flee(battle, model, away_from(model, threats))
