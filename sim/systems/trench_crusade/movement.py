"""The Move, Dash and Retreat actions."""

from collections.abc import Sequence
from functools import cache, partial

from sim.engine.battle import Battle
from sim.engine.offers import Offer, barred
from sim.engine.parts import Model
from sim.engine.saved import saved
from sim.engine.table.arriving import why_not_stand
from sim.engine.table.heights import spot_of, stood
from sim.engine.table.moving import Move
from sim.engine.table.walking import berths, course_for
from sim.engine.words import inches, percent
from sim.geometry.courses import Course, Trip
from sim.geometry.legs import Route, level_length
from sim.geometry.plane import along, bearing_to
from sim.systems.trench_crusade.falls import gait_of
from sim.systems.trench_crusade.field import MELEE, foes_of
from sim.systems.trench_crusade.hooks import Action, Landing, forbidden
from sim.systems.trench_crusade.melee import break_away, parting_blows
from sim.systems.trench_crusade.odds import passes
from sim.systems.trench_crusade.rolls import dice_for, forecast, success_roll
from sim.systems.trench_crusade.travel import travel, warnings
from sim.systems.trench_crusade.troops import Mark, pace

CLEAR = MELEE + 1e-4
"""Exactly 1" is within 1", so a mover keeps a hair further off."""


def why_not_go(battle: Battle, model: Model, action: str) -> str:
    """What bars a move, dash, charge or retreat, wherever the model stands."""
    if action == "dash" and model.has(Mark.DASHED):
        return "has dashed"
    if action != "dash" and model.has(Mark.MOVED):
        return "has moved"
    if model.has(Mark.FIRED_HEAVY):
        return "fired a heavy weapon"
    return forbidden(battle, model, action) if pace(model) else "has no Movement"


def course_within(battle: Battle, model: Model, far: float) -> Course:
    """Friends let a model pass. It keeps 1" from every enemy but those that it is fighting."""
    foes = foes_of(battle, model)
    fighting = [foe.id for foe in foes]
    others = [enemy for enemy in battle.enemies(model.side) if enemy.id not in fighting]
    solids = [
        *berths(model, others, far, CLEAR, ': only a charge comes within 1"'),
        *berths(model, foes, far),
    ]
    return course_for(battle, model, gait_of(model), far, solids)


def why_not_end(battle: Battle, model: Model, stay: Sequence[Model], route: Route) -> str | None:
    """A move must keep within 1" of each of `stay`, and end within 1" of no other enemy."""
    for foe in stay:
        if not all(stood(model, spot).within(MELEE, foe) for spot in route):
            return f'Only a Retreat takes it more than 1" from {foe.name}'
    moved = stood(model, route[-1])
    for foe in foes_of(battle, moved):
        if foe not in stay:
            return f'It must end more than 1" from {foe.name}'
    return why_not_stand(battle, moved)


def offers(battle: Battle, model: Model) -> list[Offer[Action]]:
    foes = foes_of(battle, model)
    far = pace(model)
    reasons = {key: why_not_go(battle, model, key) for key in ("move", "dash")}
    if foes:
        reasons = {"retreat": why_not_go(battle, model, "retreat"), **reasons}
    if all(reasons.values()):
        return [barred(key, key.title(), reason) for key, reason in reasons.items()]
    course = cache(partial(course_within, battle, model, far))
    if foes and not reasons["retreat"] and not _has_way_out(battle, model, course()):
        reasons["retreat"] = "nowhere to go"

    def offer(key: str) -> Move[Action]:
        hint = "drag" if key == "retreat" or not foes else 'stay within 1"'
        if key == "dash":
            hint = f"Risky, {percent(passes(dice_for(battle, model).total))}"
        return Move(
            key,
            f"{key.title()} {inches(far)}",
            model,
            far,
            course,
            partial(why_not_end, battle, model, () if key == "retreat" else foes),
            partial(_STEPS[key], model.id),
            hint=hint,
            warnings=partial(_warnings, battle, model, key),
        )

    return [barred(key, key.title(), why) if why else offer(key) for key, why in reasons.items()]


def _has_way_out(battle: Battle, model: Model, course: Course) -> bool:
    """Whether any straight retreat is legal. Those that lead away from its foe are tried first."""
    start = spot_of(model)
    away = 10 * round(bearing_to(foes_of(battle, model)[0].at, model.at) / 10)
    for bearing in range(away, away + 360, 10):
        ray = course.clip((start, (*along(model.at, bearing, pace(model)), model.z)), pace(model))
        far = level_length(ray) - 1e-4
        for share in (1, 0.75, 0.5, 0.25):
            route = start, (*along(model.at, bearing, far * share), model.z)
            if not why_not_end(battle, model, (), route) and not course.follow(route).fault:
                return True
    return False


def _warnings(battle: Battle, model: Model, key: str, route: Route, trip: Trip) -> list[str]:
    lines = []
    if key == "dash":
        chance, *reasons = forecast(dice_for(battle, model))
        lines = [f"Dash, {chance}", *reasons, "Risky: failing ends the activation"]
    elif key == "retreat":
        lines = [
            f"{blow.attacker.name} strikes first: {blow.hint(battle)}"
            for blow in parting_blows(battle, model)
        ]
    landing = battle.gather(Landing(stood(model, route[-1])))
    return [*lines, *warnings(battle, model, route, trip), *landing]


@saved("trench-crusade.move")
class Advance(Action):
    route: Route

    async def perform(self, battle: Battle, model: Model) -> None:
        await travel(battle, model.marked(Mark.MOVED), self.route, "move", "moves")


@saved("trench-crusade.dash")
class Dash(Action):
    route: Route

    async def perform(self, battle: Battle, model: Model) -> None:
        dice = dice_for(battle, model)
        dasher = model.marked(Mark.DASHED)
        roll = await success_roll(battle, dasher, "Dash", dice, risky=True, deed=self)
        if roll.passed:
            await travel(battle, roll.model, self.route, "dash", "dashes")
        else:
            text = f"{model.name} fails to dash{roll.stop}"
            battle.record("dash", text, roll.model, side=model.side)


@saved("trench-crusade.retreat")
class Retreat(Action):
    route: Route

    async def perform(self, battle: Battle, model: Model) -> None:
        text = f"{model.name} turns to retreat."
        battle.record("retreat", text, model.marked(Mark.MOVED), side=model.side)
        if await break_away(battle, self.model):
            await travel(battle, battle.models[self.model], self.route, "move", "retreats")


_STEPS: dict[str, type[Advance | Dash | Retreat]] = {
    "move": Advance,
    "dash": Dash,
    "retreat": Retreat,
}
