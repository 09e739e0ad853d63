"""The roll at the start of each turn, the chart, and the upkeep of whatever lingers."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import ClassVar

from sim.engine.battle import Battle, Step
from sim.engine.dice import Handful, Roll, row_for
from sim.engine.goals import Dangers
from sim.engine.hooks import Hooks
from sim.engine.moments import TurnBegan, TurnEnded
from sim.engine.parts import Model
from sim.engine.queries.display import Condition, Conditions, Debrief, Notes, Standing, Zones
from sim.engine.queries.rulings import Bars, PathCost
from sim.engine.rule import Scenario
from sim.engine.saved import saved
from sim.engine.words import faces
from sim.rules.happenings import arrivals, haunts, hunting, mishaps, weather
from sim.rules.happenings.bestiary import KEEPER
from sim.rules.happenings.happening import (
    CREATURES,
    REPEAT,
    ROLL,
    ChartRow,
    Happening,
    HappeningsState,
    Options,
    lasts,
)
from sim.systems.mordheim import hooks as core
from sim.systems.mordheim.warriors import Mark

# Mordheim, "Random happenings", by D66. The names are ours.
CHART: Mapping[tuple[int, ...], ChartRow] = {
    (11, 12, 13, 14, 15): ChartRow("Creatures", arrivals.pack_arrives, arrivals.open_edges),
    (16,): ChartRow("Voices", mishaps.voices, mishaps.people),
    (21,): ChartRow("Drowsy spores", weather.spores),
    (23,): ChartRow("A lost purse", mishaps.purse, mishaps.henchmen),
    (24,): ChartRow("Midges", haunts.midges, haunts.swamps),
    (25,): ChartRow("A haunting", haunts.haunting, haunts.swamps),
    (26,): ChartRow("A mad boar", mishaps.mad_boar, mishaps.strays),
    (31,): ChartRow("Strange growth", mishaps.strange_growth, mishaps.heroes_by_trees),
    (32,): ChartRow("Lashing thorns", haunts.thorns, haunts.forests),
    (33,): ChartRow("An old well", mishaps.well, mishaps.small),
    (34,): ChartRow("A thing in the water", mishaps.tentacle, mishaps.by_the_swamp),
    (35,): ChartRow("Hail", weather.hail),
    (36,): ChartRow("A poacher's snare", mishaps.snare, mishaps.in_forest),
    (41,): ChartRow("A rabid wolf", mishaps.wolf, mishaps.prey),
    (42, 43): ChartRow("A challenger", arrivals.champion_arrives, arrivals.open_edges),
    (44,): ChartRow("A storm", weather.storm),
    (45,): ChartRow("Grasping roots", mishaps.roots, mishaps.idle),
    (46,): ChartRow("Rotten boughs", weather.boughs),
    (51,): ChartRow("Wildfire", haunts.fire, haunts.flammable),
    (52,): ChartRow("Thirsty ground", weather.gore),
    (53,): ChartRow("A scream", haunts.shrieking, haunts.scenery),
    (61,): ChartRow("A sinkhole", haunts.vanishing, haunts.scenery),
    (65,): ChartRow("Sweltering air", weather.swelter),
    (22, 54, 55, 56, 62, 63, 64, 66): ChartRow("For the campaign", mishaps.for_the_campaign),
}

CONDITIONS = (*haunts.CONDITIONS, Condition(mishaps.FEVERISH, "Feverish", "skull"))


@dataclass(frozen=True)
class Happenings(Options):
    id: ClassVar[str] = "happenings"
    title: ClassVar[str] = "Random Happenings"
    clauses: ClassVar[Mapping[str, str]] = {
        ROLL: "As either player's turn begins, a D6 is rolled. On a 1 something happens, from "
        "a chart of beasts, weather and traps.",
        REPEAT: "The wood is tainted, so the rolls go on after the first happening.",
        CREATURES: "Creatures are placed by the player whose turn it is. They act just before "
        "each of that player's later turns, and attack the nearest warrior of either side.",
    }

    def idle_clauses(self, scenario: Scenario) -> Iterator[str]:
        if not self.on:
            yield from self.clauses
        elif not self.repeat:
            yield REPEAT

    def install(self, hooks: Hooks) -> None:
        hooks.on(TurnBegan, hunting.wake)
        hooks.on(core.RecoveryBegan, self._begin_turn)
        hooks.on(core.ShootingBegan, _after_moving)
        hooks.on(core.Wounded, mishaps.bitten)
        hooks.on(core.Wounded, weather.after_kill)
        hooks.on(TurnEnded, _end_turn)
        hooks.answer(core.ToHit, weather.to_hit)
        hooks.answer(core.ToHit, haunts.to_hit)
        hooks.answer(core.HalfPace, weather.half_pace)
        hooks.answer(core.Handicap, weather.handicap)
        hooks.answer(core.StatChange, weather.stat_change)
        hooks.answer(core.ExtraRange, weather.extra_range)
        hooks.answer(core.BogReach, weather.bog_reach)
        hooks.answer(core.Hindrances, haunts.hindrances)
        hooks.answer(Bars, weather.bars)
        hooks.answer(PathCost, haunts.path_cost)
        hooks.answer(Conditions, lambda battle, _: CONDITIONS)
        hooks.answer(Notes, haunts.notes)
        hooks.answer(Notes, _notes)
        hooks.answer(Zones, haunts.zones)
        hooks.answer(Standing, weather.forecast)
        hooks.answer(Debrief, _debrief)
        hooks.answer(Dangers, haunts.dangers)

    async def _begin_turn(self, battle: Battle, moment: core.RecoveryBegan) -> None:
        """What lingers acts first, so that nothing new strikes twice in its first turn."""
        ours = battle.side(moment.side)
        battle.then(*(mishaps.Climb(m.id) for m in battle.on_table() if m.has(Mark.TRAPPED)))
        battle.then(*(mishaps.Fever(m.id) for m in ours if m.has(mishaps.FEVERISH)))
        battle.then(haunts.ThornsAndScreams(tuple(model.id for model in ours)))
        if lasts(battle, weather.HAIL):
            battle.then(weather.RollForHail())
        if lasts(battle, weather.BOUGHS):
            battle.then(weather.RollForBough(moment.side))
        if self.on and (self.repeat or not battle.state(HappeningsState).happened):
            battle.then(RollForHappening(moment.side))


@saved("happenings.happen")
class RollForHappening(Step):
    side: int

    async def run(self, battle: Battle) -> None:
        most = battle.scenario.rule(Options).on
        chart = [f"one comes on {faces(range(1, most + 1))}"]
        if await Roll("random happening", reasons=chart) > most:
            return
        while True:
            tens, units = await Handful("D66", 2)
            number = 10 * tens + units
            row = row_for(number, CHART)
            if found := row.needs(battle):
                await row.run(Happening(battle, self.side, number, row.title), found)
                return
            battle.explain(f"{number}, {row.title}, cannot happen here, and is rolled again.")


async def _after_moving(battle: Battle, moment: core.ShootingBegan) -> None:
    battle.then(haunts.FireHits(tuple(model.id for model in battle.side(moment.side))))
    if lasts(battle, haunts.STORM):
        battle.then(weather.RollForWind(moment.side))


async def _end_turn(battle: Battle, _: TurnEnded) -> None:
    weather.pass_time(battle)
    haunts.count_down_screams(battle)


def _notes(battle: Battle, query: Notes) -> Iterator[str]:
    if not isinstance(model := query.piece, Model):
        return
    if keeper := model.count(KEEPER):
        yield f"Wild: acts just before {battle.scenario.side_name(keeper - 1)}"
    if model.has(Mark.TRAPPED):
        yield "Down a well: an Initiative test each turn to climb out"
    if model.has(mishaps.FEVERISH):
        yield "Feverish: each turn, loses a wound on a 1 and is cured on a 6"


def _debrief(battle: Battle, query: Debrief) -> list[tuple[str, str]]:
    return [
        (find.name, find.text)
        for find in battle.state(HappeningsState).finds
        if find.side == query.side
    ]
