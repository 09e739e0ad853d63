"""Carrying a model along a route, through whatever is dangerous on the way."""

from dataclasses import dataclass

from sim.engine.battle import Battle
from sim.engine.decisions import Decision
from sim.engine.events import Walk
from sim.engine.moments import Moved
from sim.engine.offers import Option
from sim.engine.parts import Marker, Model, Terrain
from sim.engine.table.arriving import entering, settle, why_not_stand
from sim.engine.table.carrying import held_markers
from sim.engine.table.falling import come_down
from sim.engine.table.heights import spot_of, stood
from sim.engine.table.moving import how_it_goes
from sim.engine.table.walking import course_for, passed_through
from sim.engine.words import inches, listed, percent
from sim.geometry.courses import Feat, Trip
from sim.geometry.legs import Route, first_stretch, from_above, level_length, on_the_floor
from sim.geometry.plane import between
from sim.systems.trench_crusade import falls
from sim.systems.trench_crusade.field import DANGEROUS, DIFFICULT, MELEE
from sim.systems.trench_crusade.injuries import Hit, injure, knock_down
from sim.systems.trench_crusade.mines import detonate, mines_on
from sim.systems.trench_crusade.odds import passes
from sim.systems.trench_crusade.rolls import dice_for, success_roll
from sim.systems.trench_crusade.troops import Mark, side_of, standing

JUST_INSIDE = 0.05
"""How far into dangerous ground a model goes before it rolls."""
# How far across a gap a model is as it falls from each side, as a share of its jump.
NEAR_SIDE = 0.35
FAR_SIDE = 0.65


def danger_on(battle: Battle, model: Model, route: Route) -> tuple[float, Terrain] | None:
    """The first dangerous piece that a route enters, and after how many inches."""
    pieces = [piece for piece in battle.pieces(*DANGEROUS) if not piece.shape.holds(route[0][:2])]
    if falls.flies(model):  # Only where it lands.
        x, y, height = route[-1]
        under = [piece for piece in pieces if not height and piece.shape.holds((x, y))]
        return (level_length(route), under[0]) if under else None
    met = [(far, p) for p in pieces if (far := entering(route, p.shape)) is not None]
    return min(met, key=lambda pair: pair[0], default=None)


def warnings(battle: Battle, model: Model, route: Route, trip: Trip) -> list[str]:
    lines = list(falls.warnings(battle, model, trip))
    if met := danger_on(battle, model, route):
        far, piece = met
        odds = passes(dice_for(battle, stood(model, first_stretch(route, far)[-1])).total)
        lines.append(f"{piece.name} is dangerous: {percent(odds)} to get through unhurt")
    return lines + [f"It sets off {mine.name}" for _, mine in mines_on(battle, model, route)]


async def roll_for_danger(battle: Battle, model: Model, piece: Terrain) -> bool:
    """The Risky roll for dangerous ground. Whether the model passed it."""
    roll = await success_roll(battle, model, piece.name, dice_for(battle, model), risky=True)
    deed = "picks its way through" if roll.passed else "is caught in"
    text = f"{model.name} {deed} {piece.name}{roll.stop}"
    battle.record("danger", text, roll.model, side=model.side)
    if not roll.passed:
        await injure(battle, model.id, Hit())
    return roll.passed


def dive_in(model: Model, route: Route, trip: Trip, target: Model) -> Feat | None:
    """The jump that makes a charge a diving one."""
    drops = [feat for feat in falls.risks_in(trip) if feat.kind == "drop"]
    return next((f for f in drops if stood(model, route[f.leg + 1]).within(MELEE, target)), None)


async def travel(
    battle: Battle,
    model: Model,
    route: Route,
    kind: str,
    verb: str,
    ending: str = "",
    target: Model | None = None,
) -> None:
    """Record `model`, with its marks, going along a route: `Yeoman {verb} 4"{ending}.`

    `target` is the enemy that it charges, if it does.
    """
    trip = Trip()
    if not on_the_floor(route):
        trip = course_for(battle, model, falls.gait_of(model), level_length(route)).follow(route)
    trials: list[tuple[float, Feat | Terrain | Marker]] = [
        (level_length(route[: feat.leg + 2]), feat) for feat in falls.risks_in(trip)
    ]
    if danger := danger_on(battle, model, route):
        trials.append(danger)
    trials += mines_on(battle, model, route)
    dive = dive_in(model, route, trip, target) if target else None
    way = _Journey(battle, model, route, kind, verb)
    for far, trial in sorted(trials, key=lambda pair: pair[0]):
        if isinstance(trial, Terrain):
            goes_on = await way.through(trial, far)
        elif isinstance(trial, Marker):
            goes_on = await way.onto(trial, far)
        elif trial.kind == "drop":
            goes_on = await way.down(trial, diving=trial == dive)
        else:
            goes_on = await way.over(trial)
        if not goes_on:
            return
    if ending or spot_of(way.model) != route[-1] or not trials:
        await way.walk(route, ending, () if falls.flies(model) else DIFFICULT)


@dataclass
class _Journey:
    """A move that is under way. Each trial says whether the model goes on."""

    battle: Battle
    model: Model
    route: Route
    kind: str
    verb: str
    ahead: int = 1
    """The place in the route of the next spot that it has to reach."""

    async def through(self, piece: Terrain, far: float) -> bool:
        short = settle(self.battle, self.model, first_stretch(self.route, far + JUST_INSIDE))
        await self.walk(short, f" as far as {piece.name}")
        passed = await roll_for_danger(self.battle, self.model, piece)
        self.model = self.battle.models[self.model.id]
        return passed

    async def onto(self, mine: Marker, far: float) -> bool:
        short = settle(self.battle, self.model, first_stretch(self.route, far))
        await self.walk(short, f" as far as {mine.name}")
        await detonate(self.battle, self.model.id, mine)
        self.model = self.battle.models[self.model.id]
        return standing(self.model)

    async def over(self, feat: Feat) -> bool:
        battle = self.battle
        name = "climb" if feat.kind == "climb" else "jump"
        dice = dice_for(battle, self.model)
        roll = await success_roll(battle, self.model, name, dice, risky=True)
        self.model = model = roll.model
        text = f"{model.name} {'makes' if roll.passed else 'fails'} the {name}{roll.stop}"
        battle.record("climb", text, model, side=model.side)
        if roll.passed:
            return True
        start, end = self.route[feat.leg : feat.leg + 2]
        if feat.leg >= self.ahead:
            await self.walk(settle(battle, model, self.route[: feat.leg + 1]))
        if feat.kind == "gap":
            offers = [
                Option("near", "The near side", NEAR_SIDE),
                Option("far", "The far side", FAR_SIDE),
            ]
            prompt = f"{model.name} misses the jump. From which side does it fall?"
            share = await Decision(1 - side_of(model), "side-of-gap", prompt, offers)
            await falls.fall(battle, model.id, (*between(start[:2], end[:2], share), start[2]))
        return False

    async def down(self, feat: Feat, diving: bool) -> bool:
        battle = self.battle
        id = self.model.id
        start, end = self.route[feat.leg : feat.leg + 2]
        landed: Model | None = stood(self.model, end)
        if landed and why_not_stand(battle, landed):  # A friend is there.
            landed = come_down(battle, self.model, (*end[:2], start[2]))
        if not landed:
            return True
        await self.walk((*self.route[: feat.leg + 1], spot_of(landed)))
        self.ahead = feat.leg + 2
        if diving:
            dice = dice_for(battle, self.model)
            roll = await success_roll(battle, self.model, "diving charge", dice, risky=True)
            self.model = roll.model.marked(Mark.DIVED, roll.passed)
            deed = "dives on its foe" if roll.passed else "lands badly"
            battle.record("dive", f"{landed.name} {deed}{roll.stop}", self.model, side=landed.side)
            if roll.passed:
                return True
            await knock_down(battle, id)
        if hit := falls.fall_hit(feat.inches):
            await injure(battle, id, hit)
        self.model = battle.models[id]
        return standing(self.model)

    async def walk(self, route: Route, ending: str = "", rough: tuple[str, ...] = ()) -> None:
        """From where it has got to, as far as this first part of the route."""
        battle = self.battle
        stretch = spot_of(self.model), *(route[self.ahead :] or route[-1:])
        self.model = moved = stood(self.model, stretch[-1])
        held = held_markers(battle, [moved])
        text = f"{moved.name} {self.verb} {inches(level_length(stretch))}"
        if through := [p.name for p in passed_through(battle, stretch) if p.kind in rough]:
            text += f" through {listed(through)}"
        if held:
            text += f" with {listed([marker.name for marker in held])}"
        path = from_above(stretch)
        battle.record(
            self.kind,
            f"{text}{ending or how_it_goes(battle, stretch)}.",
            moved,
            *held,
            side=moved.side,
            cues=[Walk(moved.id, path if len(path) > 1 else path * 2)],
        )
        await battle.fire(Moved(moved.id, path))
        self.model = battle.models[moved.id]
        self.verb = "goes on"
        self.ahead = max(self.ahead, len(route) - 1)
