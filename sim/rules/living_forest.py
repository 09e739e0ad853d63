"""The Living Forest: after each turn, every section drifts, turns or changes places."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import ClassVar, Literal

from sim.engine.battle import Battle, Step
from sim.engine.dice import Roll, Scatter
from sim.engine.goals import Area, Avoid, Dangers
from sim.engine.hooks import Hooks
from sim.engine.moments import TurnEnded
from sim.engine.parts import Terrain
from sim.engine.rule import Rule, Scenario, option
from sim.engine.saved import saved
from sim.engine.table.stirring import Stirring
from sim.engine.table.what_if import Aim, WhatIf, WhatIfs
from sim.engine.turns import BeginPhase

DRIFT = "living-forest.drift"
TURN = "living-forest.turn"
SWAP = "living-forest.swap"
CARRY = "living-forest.carry"
ENGULF = "living-forest.engulf"


@dataclass(frozen=True)
class LivingForest(Rule):
    id: ClassVar[str] = "living-forest"
    title: ClassVar[str] = "Living Forest"
    moves_terrain: ClassVar[bool] = True
    clauses: ClassVar[Mapping[str, str]] = {
        DRIFT: "After each turn every forest section rolls a D6. On 1 or 2 it slides D6 inches "
        "the way a scatter die points, until it meets other terrain or the table edge.",
        TURN: "On 3 or 4 it swings half a turn about its centre, or as far as it can, whichever "
        "way round gets further.",
        SWAP: "On 5 or 6 it trades places with a random section, among those for which both fit.",
        CARRY: "A model wholly inside a section, clear of its edge, rides with it. A fight ends "
        "if its models are parted.",
        ENGULF: "A model that a section moves onto is taken in, at the nearest free spot inside. "
        "Models that are taken in together fight on.",
    }
    clause_needs: ClassVar[Mapping[str, tuple[str, ...]]] = {"living-forest.": ("forest",)}

    drift_on: int = option(2, "The highest roll on which a section drifts", least=0, most=6)
    turn_on: int = option(4, "The highest roll on which it turns; above, it swaps", least=0, most=6)
    drift_dice: int = option(1, "How many dice of inches it drifts", least=1, most=10)
    drift_die: int = option(6, "How many sides those dice have", least=1, most=100)
    angle: float = option(180.0, "How many degrees it tries to turn", least=0, most=180)
    turn: Literal["swing", "lift"] = option(
        "swing", "With lift, a section that fits once turned is picked up and turned fully"
    )

    def idle_clauses(self, scenario: Scenario) -> Iterator[str]:
        yield from super().idle_clauses(scenario)
        if self.drift_on == 0:
            yield DRIFT
        if self.turn_on <= self.drift_on:
            yield TURN
        if max(self.drift_on, self.turn_on) == 6:
            yield SWAP

    def install(self, hooks: Hooks) -> None:
        hooks.on(TurnEnded, self.stir)
        hooks.answer(Dangers, self._dangers)
        hooks.answer(WhatIfs, self._what_ifs)

    def chart(self, section: Terrain, card: str) -> list[tuple[range, WhatIf]]:
        """Tainted Copse, "Living forest": what a section does on each roll of its D6."""
        stirring = partial(Stirring, piece=section, card=card, carry=CARRY, engulf=ENGULF)

        async def drift(battle: Battle, aim: Aim) -> None:
            await stirring(battle, rule=DRIFT).drift(aim.bearing, aim.inches)

        async def turn(battle: Battle, _: Aim) -> None:
            await stirring(battle, rule=TURN).turn(self.angle, lift=self.turn == "lift")

        async def swap(battle: Battle, _: Aim) -> None:
            await stirring(battle, rule=SWAP).swap()

        distances = range(self.drift_dice, self.drift_dice * self.drift_die + 1)
        drifts = range(1, self.drift_on + 1)
        turns = range(self.drift_on + 1, self.turn_on + 1)
        swaps = range(max(self.drift_on, self.turn_on) + 1, 7)
        return [
            (drifts, WhatIf("drift", _written(drifts), drift, distances)),
            (turns, WhatIf("turn", _written(turns), turn)),
            (swaps, WhatIf("swap", _written(swaps), swap)),
        ]

    def _what_ifs(self, battle: Battle, query: WhatIfs) -> Iterator[WhatIf]:
        if query.piece.kind == "forest":
            yield from (row for rolls, row in self.chart(query.piece, self.title) if rolls)

    def _dangers(self, battle: Battle, _: Dangers) -> list[Avoid]:
        """A section swaps on its own roll, and about as often as another's partner."""
        stays = (max(self.turn_on, self.drift_on) / 6) ** 2

        def find() -> list[Avoid]:
            return [
                Avoid(piece.name, Area(piece.footprint), wholly=True, carried_off=1 - stays)
                for piece in battle.pieces("forest")
            ]

        return battle.remember("living forest dangers", find)

    async def stir(self, battle: Battle, _: TurnEnded) -> None:
        if sections := battle.pieces("forest"):
            stirs = [
                RollForSection(piece.id, n, len(sections)) for n, piece in enumerate(sections, 1)
            ]
            battle.then(BeginPhase(self.title), *stirs)


def _written(rolls: range) -> str:
    if len(rolls) == 1:
        return str(rolls.start)
    return f"{rolls.start}–{rolls.stop - 1}"


@saved("living-forest.stir")
class RollForSection(Step):
    """One section's roll on the Living Forest table."""

    section: str
    number: int
    of: int

    async def run(self, battle: Battle) -> None:
        if not (section := battle.terrain.get(self.section)):
            return
        rule = battle.scenario.rule(LivingForest)
        card = f"{rule.title} · section {self.number} of {self.of}"
        roll = await Roll(section.name)
        row = next(row for rolls, row in rule.chart(section, card) if roll in rolls)
        battle.caption(f"{row.roll} {row.verb}")
        aim = Aim()
        if row.distances:
            bearing = await Scatter("direction")
            aim = Aim(bearing, await Roll("inches", rule.drift_dice, rule.drift_die))
        await row.move(battle, aim)
