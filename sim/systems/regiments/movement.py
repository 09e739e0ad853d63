"""The remaining moves: what each unit may do, and the turns and redressing that some may make."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import tee

from sim.engine.battle import Battle, Step
from sim.engine.decisions import Decision
from sim.engine.offers import Offer, Option, Preview, barred
from sim.engine.queries.rulings import Actions
from sim.engine.saved import saved
from sim.engine.words import inches
from sim.geometry.plane import EPS
from sim.systems.regiments import characters, field, garrisons
from sim.systems.regiments.editions import Edition
from sim.systems.regiments.manoeuvres import allowance, manoeuvre_offer, movement
from sim.systems.regiments.nerve import open_order, why_barred, why_occupied
from sim.systems.regiments.options import edition, options
from sim.systems.regiments.reforms import pivot_offer, reform, reform_offer, shape_words
from sim.systems.regiments.rows import FAST_CAVALRY
from sim.systems.regiments.units import Mark, Regiment, bases, regiment, regiment_of, regiments

MOST_REDRESSED = 5
"""The files that a unit may gain or lose in one move."""


def unit_menu(
    battle: Battle, offers: Callable[[Regiment], Iterable[Offer[Step | None]]]
) -> Callable[[str], Iterable[Offer[Step | None]]]:
    """A menu on which every model of a unit is offered the same things."""
    by_unit: dict[str, Iterable[Offer[Step | None]]] = {}

    def menu(model: str) -> Iterable[Offer[Step | None]]:
        unit = regiment_of(battle, battle.models[model])
        if not unit or not unit.on_table:
            return ()
        by_unit[unit.id], reader = tee(by_unit.get(unit.id) or offers(unit))
        return reader

    return menu


def moves_as_fast_cavalry(rules: Edition, unit: Regiment) -> bool:
    """Whether it is Fast Cavalry as 8th edition has them."""
    return rules.fast_cavalry_free_moves and unit.troop.has(FAST_CAVALRY)


def may_pivot(rules: Edition, unit: Regiment) -> bool:
    """Whether it has its one free turn to make, after moving."""
    if not unit.spent or unit.nimble or unit.has(Mark.DONE):
        return False
    if moves_as_fast_cavalry(rules, unit):
        return True
    return open_order(rules, unit) and (unit.effects(rules).fast or not unit.has(Mark.MARCHED))


def _has_no_inches(battle: Battle, unit: Regiment) -> bool:
    return bool(unit.spent) and not unit.nimble and allowance(battle, unit)[1] < field.NO_MOVE


def why_not_move(battle: Battle, unit: Regiment) -> str:
    if reason := why_occupied(battle, unit):
        return reason
    if unit.has(Mark.DECLARED):
        return "has charged"
    if unit.has(Mark.RALLIED) and not edition(battle).rallied_act:
        return "just rallied"
    if unit.has(Mark.DONE):
        return "has moved"
    if _has_no_inches(battle, unit) and not may_pivot(edition(battle), unit):
        return "has moved"
    return why_barred(battle, unit, "move")


def _must_test_to_march(battle: Battle, unit: Regiment) -> bool:
    rules = edition(battle)
    if unit.effects(rules).drilled or (unit.troop.fly and rules.flyers_march_freely):
        return False
    limit = options(battle).march_block
    enemies = (enemy for enemy in regiments(battle, 1 - unit.side) if not enemy.fleeing)
    return any(unit.block.within(limit, enemy.block) for enemy in enemies)


@saved("regiments.begin-moves")
class BeginMoves(Step):
    side: int

    async def run(self, battle: Battle) -> None:
        units = regiments(battle, self.side)
        testing = [
            unit.marked(Mark.ENEMY_NEAR) for unit in units if _must_test_to_march(battle, unit)
        ]
        battle.note("Some are near enough to the enemy to test before marching.", *testing)
        for unit in regiments(battle, self.side):
            characters.spread_out(battle, unit)
        battle.then(ChooseMoves(self.side))


def move_again(battle: Battle, units: Sequence[Regiment], prompt: str) -> None:
    """Give some units of one side a fresh move, which nobody else shares."""
    if not units:
        return
    side = units[0].side
    ids = [unit.id for unit in units]
    rest = [unit.marked(Mark.DONE) for unit in regiments(battle, side) if unit.id not in ids]
    fresh = [unit.without(Mark.DONE).unmoved() for unit in units]
    battle.note("Some may move again.", *rest, *fresh)
    battle.then(ChooseMoves(side, prompt))


@saved("regiments.choose-moves")
class ChooseMoves(Step):
    side: int
    prompt: str = ""

    async def run(self, battle: Battle) -> None:
        able = [unit for unit in regiments(battle, self.side) if not why_not_move(battle, unit)]
        step = await Decision(
            self.side,
            "manoeuvre",
            self.prompt or "Drag a unit to move it, or a front corner to wheel it",
            [Option("done", "End movement", None, passes=True)],
            models=[unit.ensign for unit in able],
            menu=unit_menu(battle, partial(_offers, battle)),
            about=tuple(unit.id for unit in able),
        )
        if step:
            battle.then(step, self)


def _offers(battle: Battle, unit: Regiment) -> Iterator[Offer[Step | None]]:
    if reason := why_not_move(battle, unit):
        yield barred("move", "Move", reason)
        return
    if unit.building:
        yield garrisons.way_out(battle, unit)
        yield from battle.gather(Actions(battle.models[unit.ensign], "move"))
        yield Option("halt", "Hold the building", Halt(unit.id))
        return
    rules = edition(battle)
    if not _has_no_inches(battle, unit):
        yield manoeuvre_offer(battle, unit)
    yield from garrisons.ways_in(battle, unit)
    if may_pivot(rules, unit):
        offer = reform_offer if moves_as_fast_cavalry(rules, unit) else pivot_offer
        yield offer(battle, unit, lambda to: Regroup(unit.id, to.files, to.facing, "pivot"))
    elif unit.has(Mark.MOVED) and unit.size > 1:
        yield barred("reform", "Reform", "takes the whole move")
    elif unit.size > 1:
        yield reform_offer(battle, unit, lambda to: Regroup(unit.id, to.files, to.facing))
    if edition(battle).drill and not unit.nimble:
        yield from _drills(battle, unit)
    yield from characters.offers(battle, unit)
    yield from battle.gather(Actions(battle.models[unit.ensign], "move"))
    label = "Finish its move" if unit.has(Mark.MOVED) else "Hold its ground"
    yield Option("halt", label, Halt(unit.id))


def _drills(battle: Battle, unit: Regiment) -> Iterator[Offer[Step]]:
    """Turns, in which ranks become files, and a rank made wider or narrower."""
    if unit.has(Mark.MARCHED):
        return
    speed = movement(battle, unit)
    left, _ = allowance(battle, unit)
    # The Old World, "Movement": each 90° of a turn costs a quarter of M, and redressing half.
    drills = {
        "Turn left": Regroup(unit.id, unit.ranks, unit.facing - 90, "turn", speed / 4),
        "Turn right": Regroup(unit.id, unit.ranks, unit.facing + 90, "turn", speed / 4),
        "Turn about": Regroup(unit.id, unit.abreast, unit.facing + 180, "turn", speed / 2),
    }
    paid = unit.manoeuvre == "redress" or _redresses_freely(battle, unit)
    cost = 0 if paid else speed / 2
    for label, files in (("Widen", unit.abreast + 1), ("Narrow", unit.abreast - 1)):
        if 1 <= files <= unit.size and unit.count(Mark.REDRESSED) < MOST_REDRESSED:
            drills[label] = Regroup(unit.id, files, unit.facing, "redress", cost)
    for label, step in drills.items():
        if unit.manoeuvre not in ("", step.kind) or step.cost > left + EPS:
            continue
        after = step.shape(unit)
        blocker, _ = field.too_close_to(battle, unit, after.block, unit.block)
        if blocker:
            yield barred(label.lower(), label, f"no room beside {blocker}")
        else:
            explain = partial(_shown, battle, after)
            yield Option(label.lower(), label, step, hint=inches(step.cost), explain=explain)


def _redresses_freely(battle: Battle, unit: Regiment) -> bool:
    return not unit.spent and unit.effects(edition(battle)).drilled


def _shown(battle: Battle, unit: Regiment) -> Preview:
    return Preview(shape_words(unit), ghosts=bases(battle, unit))


@saved("regiments.regroup")
class Regroup(Step):
    """A new frontage or facing. `kind` is reform, pivot, turn or redress."""

    unit: str
    files: int
    facing: float
    kind: str = "reform"
    cost: float = 0.0

    def shape(self, unit: Regiment) -> Regiment:
        after = unit.formed(self.files, self.facing)
        return after.but(front=unit.front) if self.kind == "redress" else after

    async def run(self, battle: Battle) -> None:
        unit = self.shape(regiment(battle, self.unit)).marked(Mark.MOVED)
        if self.kind == "redress":
            unit = unit.marked(Mark.REDRESSED, unit.count(Mark.REDRESSED) + 1)
        if self.kind == "pivot":
            unit = unit.marked(Mark.DONE)
        elif self.kind == "reform":
            if not unit.skirmishing and not moves_as_fast_cavalry(edition(battle), unit):
                unit = unit.marked(Mark.REFORMED).marked(Mark.DONE)
        elif self.cost or not _redresses_freely(battle, unit):
            unit = unit.but(spent=unit.spent + self.cost, manoeuvre=self.kind)
        await reform(battle, unit, self.kind if self.kind in ("turn", "pivot") else "reform")


@saved("regiments.halt")
class Halt(Step):
    unit: str

    async def run(self, battle: Battle) -> None:
        unit = regiment(battle, self.unit)
        text = f"{unit.does('halt' if unit.has(Mark.MOVED) else 'stand fast')}."
        battle.record("halt", text, unit.marked(Mark.DONE), side=unit.side)
