"""One stage of a unit's move: what it costs, whether it is legal, and carrying it out."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

from sim.engine.battle import Battle, Step
from sim.engine.errors import Refused
from sim.engine.offers import Answer, Preview
from sim.engine.parts import Terrain
from sim.engine.queries.effects import modifiers
from sim.engine.saved import saved
from sim.engine.table.drill import Manoeuvre
from sim.engine.words import capital, inches, inches_over, listed
from sim.geometry.blocks import Block, swerve
from sim.geometry.plane import EPS, bearing_to
from sim.systems.regiments import field
from sim.systems.regiments.hooks import Pace, Unexplored
from sim.systems.regiments.nerve import in_column, leadership_roll, to_march, why_barred
from sim.systems.regiments.options import edition, options
from sim.systems.regiments.travel import dangerous, peril, relocate
from sim.systems.regiments.units import Mark, Regiment, bases, regiment

_KINDS = {90: "sidestep", 180: "step back", 270: "sidestep"}
"""By the degrees from dead ahead."""

# Multiples of Movement
MARCH = 2
MARCH_IN_COLUMN = 3

_ABSURD_INCHES = 100
_ABSURD_DEGREES = 360
"""An answer is cut down to just over these, and refused before any geometry is done."""


def movement(battle: Battle, unit: Regiment, pieces: list[Terrain] | None = None) -> int:
    """Inches at a walk, through these pieces. Nothing takes it below 1, unless it began at 0."""
    rules = edition(battle)
    speed = unit.troop.fly or min([troop.stats.m for troop in unit.troops])
    if unit.has(Mark.VANGUARD):
        speed = rules.vanguard_move or speed
    if not speed:
        return 0
    if unit.members:
        changes = modifiers(battle, battle.models[unit.ensign], "move")
        speed += unit.effects(rules).movement + sum([each.value for each in changes])
    if pieces and field.slowing(battle, unit, pieces):
        speed -= 1
    return max(1, speed)


def ground_so_far(battle: Battle, unit: Regiment) -> list[Terrain]:
    crossed = [battle.terrain[id] for id in unit.crossed if id in battle.terrain]
    return crossed + [piece for piece in field.within(battle, unit) if piece not in crossed]


def why_not_march(battle: Battle, unit: Regiment, pieces: list[Terrain], kind: str = "") -> str:
    if unit.has(Mark.CANNOT_MARCH):
        return "it cannot march this turn"
    effects = unit.effects(edition(battle))
    if effects.cannot_march and not unit.troop.fly:
        return f"it cannot march ({effects.source('cannot_march')})"
    if others := {kind, unit.manoeuvre} - {"", "wheel"}:
        return f"a march cannot include a {min(others)}"
    found = field.hindrance(battle, unit, pieces, "march")
    return found.words if found.binds else why_barred(battle, unit, "march")


def march_rate(battle: Battle, unit: Regiment) -> int:
    return MARCH_IN_COLUMN if in_column(edition(battle), unit) else MARCH


def allowance(battle: Battle, unit: Regiment) -> tuple[float, float]:
    """The inches left at a walk, and at the best pace open to it."""
    pieces = ground_so_far(battle, unit)
    walk = movement(battle, unit, pieces)
    best = walk if why_not_march(battle, unit, pieces) else walk * march_rate(battle, unit)
    return max(0.0, walk - unit.spent), max(0.0, best - unit.spent)


@saved("regiments.advance")
class Advance(Step):
    """Wheel, then go `far` on a line `aside` from dead ahead. A nimble unit turns as it arrives."""

    unit: str
    degrees: float
    far: float
    aside: float = 0.0

    async def run(self, battle: Battle) -> None:
        unit = regiment(battle, self.unit)
        stage = Stage(battle, unit, self)
        paused = stage.until_unexplored()
        stage = paused or stage
        if stage.marches and unit.has(Mark.ENEMY_NEAR):
            unit = unit.without(Mark.ENEMY_NEAR)
            if not await _passes_test_to_march(battle, unit):
                unit = unit.marked(Mark.CANNOT_MARCH).marked(Mark.MARCHED)
                text = f"{unit.does('fail')} to march with the enemy so near."
                battle.record("march", text, unit, side=unit.side)
                left = movement(battle, unit, stage.pieces) - unit.spent
                shorter = Stage(battle, unit, stage.order).legal_part(left)
                if not shorter:
                    return
                stage = shorter
                paused = None
        after = unit.marked(Mark.MOVED).marked(Mark.PAUSED, bool(paused))
        if stage.marches:
            after = after.marked(Mark.MARCHED)
        after = after.but(
            spent=round(unit.spent + stage.cost, 9), manoeuvre=stage.kind or unit.manoeuvre
        )
        rule = field.hindrance(battle, unit, stage.pieces, "march").rule if stage.marches else ""
        await relocate(
            battle,
            after,
            stage.route,
            "move",
            stage.words,
            pace=stage.pace,
            flying=bool(unit.troop.fly),
            rules=[rule],
        )


async def _passes_test_to_march(battle: Battle, unit: Regiment) -> bool:
    value, reasons = to_march(battle, unit)
    near = inches(options(battle).march_block)
    battle.explain(f"With an enemy within {near}, a unit must test to march.")
    return await leadership_roll(battle, unit, "March", value, reasons) <= value


@dataclass(frozen=True)
class Stage:
    """An order as it would turn out for a unit."""

    battle: Battle
    unit: Regiment
    order: Advance

    @property
    def arc(self) -> float:
        return 0.0 if self.unit.nimble else self.unit.block.arc(self.order.degrees)

    @property
    def rate(self) -> int:
        """What each inch costs: a regiment goes back or sideways at half rate."""
        return 2 if self.order.aside and not self.unit.nimble else 1

    @property
    def cost(self) -> float:
        return self.arc + self.order.far * self.rate

    @property
    def bearing(self) -> float:
        return self.unit.facing + self.order.degrees + self.order.aside

    @property
    def kind(self) -> str:
        if self.unit.nimble:
            return ""
        return _KINDS.get(round(self.order.aside), "wheel" if self.order.degrees else "")

    @cached_property
    def route(self) -> list[Block]:
        block = self.unit.block
        order = self.order
        if self.unit.nimble:
            end = block.slid(self.bearing, order.far)
            return [block, end.centred(end.centre, block.facing + order.degrees)]
        turning = field.wheel(block, order.degrees)
        return [*turning, turning[-1].slid(self.bearing, order.far)] if order.far else turning

    @cached_property
    def pieces(self) -> list[Terrain]:
        """All that the whole move has touched, with this stage."""
        earlier = ground_so_far(self.battle, self.unit)
        now = field.terrain_crossed(self.battle, self.unit, self.route, bool(self.unit.troop.fly))
        return list({piece.id: piece for piece in (*earlier, *now)}.values())

    @property
    def marches(self) -> bool:
        return self.unit.spent + self.cost > movement(self.battle, self.unit, self.pieces) + EPS

    @property
    def pace(self) -> Pace:
        return "march" if self.marches else "walk"

    @property
    def limit(self) -> int:
        walk = movement(self.battle, self.unit, self.pieces)
        return walk * march_rate(self.battle, self.unit) if self.marches else walk

    def objection(self) -> str:
        battle, unit, order = self.battle, self.unit, self.order
        if self.cost < 0.01 and abs(order.degrees) < 0.1:
            return "A move needs somewhere to go"
        if self.cost > _ABSURD_INCHES or abs(order.degrees) > _ABSURD_DEGREES:
            return "That is far beyond its Movement"
        kinds = {self.kind, unit.manoeuvre, "wheel" if self.arc else ""} - {""}
        if len(kinds) > 1 and edition(battle).drill:
            return f"One kind of manoeuvre a move: not both a {' and a '.join(sorted(kinds))}"
        if reason := field.crowding(battle, unit, self.route[-1], unit.block):
            return reason
        if blocker := self._blocker():
            return f"The way is blocked by {blocker}"
        total = unit.spent + self.cost
        if self.marches and (reason := why_not_march(battle, unit, self.pieces, self.kind)):
            walk = movement(battle, unit, self.pieces)
            return f'{inches_over(total, walk)} is beyond its {walk}": {reason}'
        if total > self.limit + EPS:
            return f'{inches_over(total, self.limit)} is beyond its march of {self.limit}"'
        return ""

    def _blocker(self) -> str:
        battle, unit, order = self.battle, self.unit, self.order
        if unit.troop.fly:
            return ""
        rest = field.others(battle, unit.id)
        start = unit.block
        if not unit.nimble:
            if blocker := field.wheel_blocker(battle, start, order.degrees, rest):
                return blocker
            start = start.wheeled(order.degrees)
        met = field.run(battle, start, self.bearing, order.far, rest)[1]
        return met.name if met else ""

    def part(self, cost: float) -> "Stage":
        order = self.order
        degrees = order.degrees * min(1.0, cost / self.arc) if self.arc else order.degrees
        far = max(0.0, cost - self.arc) / self.rate
        return Stage(self.battle, self.unit, replace(order, degrees=degrees, far=far))

    def legal_part(self, cost: float) -> "Stage | None":
        steps = range(math.ceil(cost / field.STEP))
        shorter = (self.part(cost - n * field.STEP) for n in steps)
        return next((stage for stage in shorter if not stage.objection()), None)

    def until_unexplored(self) -> "Stage | None":
        """The stage cut short just inside the first unexplored piece, if it may stop there."""

        def explores(stage: Stage) -> bool:
            return any(any(self.battle.gather(Unexplored(piece))) for piece in stage.pieces)

        if self.unit.troop.fly or not explores(self):
            return None
        low, high = 0.0, self.cost
        while high - low > field.NO_MOVE:
            middle = (low + high) / 2
            if explores(self.part(middle)):
                high = middle
            else:
                low = middle
        stage = self.part(min(self.cost, high + field.NO_MOVE))
        if stage.cost > self.cost - field.NO_MOVE or stage.objection():
            return None
        return stage

    @property
    def _verb(self) -> str:
        if self.unit.troop.fly:
            return "fly"
        if self.marches:
            return "march"
        if self.unit.nimble:
            return "move"
        return _KINDS.get(round(self.order.aside), "advance")

    @property
    def words(self) -> str:
        unit, order = self.unit, self.order
        deeds = []
        if abs(order.degrees) >= 0.5 and (self.arc or not order.far):
            hand = "right" if order.degrees > 0 else "left"
            deeds.append(f"{'wheel' if self.arc else 'turn'} {abs(order.degrees):.0f}° {hand}")
        if order.far > field.NO_MOVE or not deeds:
            deeds.append(f"{self._verb} {inches(order.far)}")
        before = field.within(self.battle, unit)
        after = field.within(self.battle, unit.at(self.route[-1]))
        entered = [piece.name for piece in after if piece not in before]
        into = f" into {listed(entered)}" if entered else ""
        return f"{unit.name} {listed([unit.verb(deed) for deed in deeds])}{into}."

    def preview(self) -> Preview:
        battle, unit = self.battle, self.unit
        lines = []
        risky = False
        if self.arc:
            lines.append(f"Wheel {abs(self.order.degrees):.0f}° costs {inches(self.arc)}")
        if self.rate > 1:
            lines.append(f"{capital(self.kind)}: half rate")
        if rough := field.slowing(battle, unit, self.pieces):
            lines.append(f"{rough.name}: −1 Movement")
        if self.marches:
            lines.append("Marching")
            if unit.has(Mark.ENEMY_NEAR):
                lines[-1] += f": enemy near, so test Leadership {to_march(battle, unit)[0]}"
        for piece in self.pieces:
            if any(battle.gather(Unexplored(piece))):
                lines.append(f"{piece.name} is unexplored")
            if dangerous(battle, unit, piece, self.pace, bool(unit.troop.fly)):
                lines.append(f"{piece.name}: {peril(battle, unit, piece).label}")
                risky = True
        label = f'{inches(unit.spent + self.cost)} of {self.limit}"'
        path = tuple(block.front for block in self.route)
        ghosts = bases(battle, unit.at(self.route[-1]))
        return Preview(label, lines, path, ghosts, "risky" if risky else "fine")


def _stage(battle: Battle, unit: Regiment, answer: Answer) -> Stage:
    degrees = answer.amount
    if unit.nimble:
        degrees = 0.0 if answer.facing is None else swerve(unit.facing, answer.facing)
    degrees = max(-_ABSURD_DEGREES - 1.0, min(_ABSURD_DEGREES + 1.0, degrees))
    start = (unit.block if unit.nimble else unit.block.wheeled(degrees)).centre
    far = min(_ABSURD_INCHES + 1.0, math.dist(start, answer.path[-1])) if answer.path else 0.0
    if far < 1e-4:
        return Stage(battle, unit, Advance(unit.id, degrees, 0.0))
    aside = (bearing_to(start, answer.path[-1]) - unit.facing - degrees) % 360
    square = round(aside / 90) * 90
    off_square = math.radians(abs(aside - square)) * far  # In inches.
    if not unit.nimble and off_square < 0.01:
        aside = square % 360
    return Stage(battle, unit, Advance(unit.id, degrees, far, aside))


def manoeuvre_offer(battle: Battle, unit: Regiment) -> Manoeuvre[Step]:
    def judge(answer: Answer) -> Step:
        stage = _stage(battle, unit, answer)
        if stage.order.aside % 90 and not unit.nimble:
            raise Refused("A regiment moves straight ahead, back or sideways. Wheel it to turn")
        if reason := stage.objection():
            raise Refused(reason)
        return stage.order

    def explain(answer: Answer) -> Preview:
        return _stage(battle, unit, answer).preview()

    stride, best = allowance(battle, unit)
    label = f"{'Fly' if unit.troop.fly else 'Move'} {inches(stride)}"
    if best > stride:
        label = f"{label}, march {inches(best)}" if stride else f"March {inches(best)}"
    return Manoeuvre(
        "move", label, unit.block, stride, best, judge, explain, free=unit.nimble, hint="drag"
    )
