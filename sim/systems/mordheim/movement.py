"""The movement phase: charges first, then those who must flee, then everyone else."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial

from sim.engine.battle import Battle, Step
from sim.engine.decisions import Able, Decision
from sim.engine.offers import Offer, Option, barred
from sim.engine.parts import Model
from sim.engine.queries.rulings import Actions, Bars
from sim.engine.saved import saved
from sim.engine.table.arriving import why_not_stand
from sim.engine.table.heights import stood
from sim.engine.table.moving import Move, how_it_goes
from sim.engine.table.walking import passed_through
from sim.engine.words import inches, listed
from sim.geometry.courses import Course, Trip
from sim.geometry.legs import Route, level_length
from sim.systems.mordheim import charges, falls
from sim.systems.mordheim.checks import full_tilt, pace
from sim.systems.mordheim.endings import GiveUp, must_test_for_rout
from sim.systems.mordheim.falls import gait_of
from sim.systems.mordheim.fights import opponents
from sim.systems.mordheim.hooks import Compulsory
from sim.systems.mordheim.options import options
from sim.systems.mordheim.psychology import KeepFleeing, is_running_away
from sim.systems.mordheim.sight import WOODS, Hide, why_not_hide
from sim.systems.mordheim.specials import Trait
from sim.systems.mordheim.travel import arrive, course, hindrances_on, travel
from sim.systems.mordheim.warriors import DOWN, Mark, warrior

CRAWL = 2.0
"""The inches that a model which is knocked down may go."""

_BARS = {
    Mark.STUNNED: "stunned",
    Mark.FLEEING: "fleeing",
    Mark.STUCK: "stuck in the bog",
    Mark.TRAPPED: "out of reach",
    Mark.RALLIED: "just rallied",
    Mark.MOVED: "has moved",
}


def why_not_move(battle: Battle, model: Model) -> str:
    if model.marks:
        for mark, words in _BARS.items():
            if mark in model.marks:
                return words
    return battle.about(model, "held", lambda: _held_by(battle, model))


def _held_by(battle: Battle, model: Model) -> str:
    if foes := opponents(battle, model):
        upright = [foe for foe in foes if not foe.has(*DOWN)]
        if model.has(Mark.KNOCKED_DOWN):  # It may crawl from those who are busy with others.
            upright = [foe for foe in upright if len(opponents(battle, foe)) == 1]
        if upright or model.has(Mark.STOOD):
            return "in close combat"
    if not pace(battle, model):
        return "rooted"
    return next(iter(battle.gather(Bars(model, "move"))), "")


def why_not_run(battle: Battle, model: Model) -> str:
    if warrior(model).has(Trait.NO_RUNNING):
        return "cannot run"
    if model.has(Mark.KNOCKED_DOWN, Mark.STOOD):
        return "not on its feet in time"
    if model.has(Mark.LOST_TARGET):
        return "lost its target"
    if model.has(Mark.PINNED):
        return f"enemy within {inches(options(battle).no_running_within)}"
    return next(iter(battle.gather(Bars(model, "run"))), "")


def moves(battle: Battle, model: Model) -> list[Offer[Step]]:
    """Walking or crawling, and running, for a model that is free to move."""
    crawls = model.has(Mark.KNOCKED_DOWN)
    walk = CRAWL if crawls else pace(battle, model) + model.count(Mark.LEAP)
    run = full_tilt(battle, model)
    no_run = why_not_run(battle, model)
    on_foot = cache(partial(course, battle, model, walk if no_run else run))

    def at_a_run() -> Course:
        walking = on_foot()
        return walking if walking.flat else replace(walking, gait=gait_of(model, hurried=True))

    def offer(key: str, verb: str, allowance: float) -> Move[Step]:
        running = key == "run"
        return Move(
            key,
            f"{verb} {inches(allowance)}",
            model,
            allowance,
            at_a_run if running else on_foot,
            lambda route: why_not_stand(battle, stood(model, route[-1])),
            lambda route: Advance(model.id, route, running),
            hint="drag further" if running else "drag",
            warnings=partial(_warnings, battle, model, running),
            extends="move" if running else None,
        )

    return [
        offer("move", "Crawl" if crawls else "Move", walk),
        barred("run", "Run", no_run) if no_run else offer("run", "Run", run),
    ]


def _warnings(battle: Battle, model: Model, running: bool, route: Route, trip: Trip) -> list[str]:
    lines = [hindrance.warning for _, hindrance in hindrances_on(battle, model, route)]
    if running:
        lines.insert(0, "Running: no shooting" if warrior(model).missiles else "Running")
    return [*lines, *falls.warnings(battle, model, trip)]


def _charges(battle: Battle, model: Model, allowed: bool) -> Iterator[Offer[Step]]:
    reason = charges.why_not_charge(battle, model) if allowed else "charges come first"
    if reason:
        yield barred("charge", "Charge", reason)
        return
    found = False
    for enemy in charges.targets(battle, model):
        found = True
        yield Option(
            f"charge {enemy.id}",
            f"Charge {enemy.name}",
            charges.Charge(model.id, enemy.id),
            hint=inches(model.gap(enemy)),
            target=enemy.id,
            explain=partial(charges.explain, battle, model, enemy),
        )
        if charges.may_also_dive(battle, model, enemy):
            yield Option(
                f"dive {enemy.id}",
                f"Dive on {enemy.name}",
                charges.Charge(model.id, enemy.id, diving=True),
                hint="+1 to hit and Strength",
                explain=partial(charges.explain, battle, model, enemy, diving=True),
            )
    if not found:
        yield barred("charge", "Charge", "no enemy in reach")


def can_charge(battle: Battle, model: Model) -> bool:
    if why_not_move(battle, model) or not next(charges.targets(battle, model), None):
        return False
    return not charges.why_not_charge(battle, model)


@saved("mordheim.declare-charges")
class DeclareCharges(Step):
    """Charges have a question of their own only when compulsory moves come before the rest."""

    side: int

    async def run(self, battle: Battle) -> None:
        fleeing = [KeepFleeing(m.id) for m in battle.side(self.side) if is_running_away(m)]
        compulsory = [*battle.gather(Compulsory(self.side)), *fleeing]
        if not compulsory:
            battle.then(ChooseMoves(self.side, charging=True))
            return
        step = await Decision(
            self.side,
            "charge",
            "Charges first: drop a model on an enemy. Other moves follow",
            [Option("done", "No more charges", None, passes=True)],
            models=[model.id for model in battle.side(self.side) if can_charge(battle, model)],
            menu=lambda id: _charges(battle, battle.models[id], True),
            about=True,
        )
        if step:
            battle.then(step, self)
        else:
            battle.then(*compulsory, ChooseMoves(self.side, charging=False))


@saved("mordheim.choose-moves")
class ChooseMoves(Step):
    side: int
    charging: bool

    async def run(self, battle: Battle) -> None:
        def able(model: Model) -> bool:
            return not why_not_move(battle, model) or not why_not_hide(battle, model)

        # Those that have moved can at most hide, so they come last.
        models = Able(sorted(battle.side(self.side), key=lambda m: Mark.MOVED in m.marks), able)
        general: list[Offer[Step | None]] = [Option("done", "End movement", None, passes=True)]
        if models and must_test_for_rout(battle, self.side):
            general.append(Option("rout", "Rout, and lose the game", GiveUp(self.side)))
        charging = self.charging and any(can_charge(battle, m) for m in battle.side(self.side))
        prompt = "Drag a model to move it"
        if charging:
            prompt = "Charges come first: drop a model on an enemy. Or drag to move"
        menu = partial(self._menu, battle)
        step = await Decision(
            self.side, "move", prompt, general, models=models, menu=menu, about=charging
        )
        if step:
            still_charging = self.charging and isinstance(step, charges.Charge)
            battle.then(step, ChooseMoves(self.side, still_charging))

    def _menu(self, battle: Battle, id: str) -> Iterator[Offer[Step | None]]:
        model = battle.models[id]
        if reason := why_not_move(battle, model):
            yield barred("move", "Move", reason)
        else:
            yield from moves(battle, model)
            yield from _charges(battle, model, self.charging)
            yield from battle.gather(Actions(model, "move"))
        if reason := why_not_hide(battle, model):
            yield barred("hide", "Hide", reason)
        else:
            yield Option("hide", "Hide", Hide(id))


@saved("mordheim.advance")
class Advance(Step):
    model: str
    route: Route
    running: bool = False

    async def run(self, battle: Battle) -> None:
        model = battle.models[self.model]
        verb = "runs" if self.running else "moves"
        if model.has(Mark.KNOCKED_DOWN):
            verb = "crawls"
        model = model.marked(Mark.MOVED)
        if self.running:
            model = model.marked(Mark.RAN).without(Mark.HIDDEN)
        stop = await travel(battle, model, self.route)
        text = f"{model.name} {verb} {inches(level_length(stop.route))}"
        rough = [p.name for p in passed_through(battle, stop.route) if p.kind in (*WOODS, "swamp")]
        if rough and not stop.halt:
            text += f" through {listed(rough)}"
        await arrive(battle, "move", text + how_it_goes(battle, stop.route), stop)
