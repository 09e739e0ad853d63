"""Reserves: who is held back, and how they come on."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from sim.engine.amounts import formula
from sim.engine.battle import Battle, Step
from sim.engine.decisions import Decision
from sim.engine.dice import Roll, roll_off
from sim.engine.offers import Option
from sim.engine.parts import RESERVE, Model, Result
from sim.engine.queries.rulings import Bars, DeployZone, Ruled
from sim.engine.saved import saved
from sim.engine.table.deploying import HELD_BACK
from sim.engine.turns import end_game
from sim.engine.words import count, listed
from sim.geometry.plane import MM
from sim.rules.missions.deployment import ground_named
from sim.rules.missions.format import Reserves, Seat
from sim.rules.missions.plan import layout, plays
from sim.rules.missions.sites import sites
from sim.rules.missions.state import Arrangement

RESERVES = "mission.reserves"
ARRIVED = "arrived"
LARGE_BASE = 39.9 * MM
ELBOW_ROOM = 0.3
"""How much deeper than themselves the strip is that arrivals stand in."""

Party = tuple[Model, ...]


def entry_for(battle: Battle, side: int) -> Reserves | None:
    return next((e for e in layout(battle.scenario).reserves if plays(battle, side, e.for_)), None)


def parties(battle: Battle, side: int, held: bool) -> list[Party]:
    """Those off the table that start or arrive together, held back or not."""
    found: dict[str, list[Model]] = {}
    for model in battle.force(side):
        if model.where == RESERVE and model.has(HELD_BACK) == held:
            found.setdefault(battle.scenario.system.deployer.party(battle, model), []).append(model)
    return [tuple(models) for models in found.values()]


def name_of(party: Party) -> str:
    return party[0].name if party[0].unit or len(party) == 1 else listed([m.name for m in party])


def _places(party: Party) -> int:
    """How much of the limit on those that start it takes up."""
    return sum(2 if model.base.width >= LARGE_BASE else 1 for model in party)


@saved("mission.hold-back")
class HoldBack(Step):
    """Each unit rolls to start on the table. If every one fails, the last starts all the same."""

    side: int

    async def run(self, battle: Battle) -> None:
        if not (entry := entry_for(battle, self.side)):
            return
        every = parties(battle, self.side, held=False)
        need = entry.starts_on
        held: list[Party] = []
        for party in every:
            if not await _rolls_at_least(need, f"{party[0].name} starts", self.side):
                held.append(party)
        _hold(battle, self.side, held[: len(every) - 1])
        if entry.at_most:
            battle.then(HoldBackExcess(self.side))


async def _rolls_at_least(need: int, label: str, side: int) -> bool:
    """No die is rolled where the result is certain."""
    if need <= 1 or need > 6:
        return need <= 1
    return await Roll(label, side=side, need=need) >= need


def _hold(battle: Battle, side: int, held: Sequence[Party]) -> None:
    if held:
        names = listed([name_of(party) for party in held])
        text = f"{battle.scenario.side_name(side)} keep {names} in reserve."
        models = [model.marked(HELD_BACK) for party in held for model in party]
        battle.record("reserves", text, *models, side=side, rules=[RESERVES])


@saved("mission.trim")
class HoldBackExcess(Step):
    """A side holds units back, one at a time, until no more than the limit are left to start."""

    side: int

    async def run(self, battle: Battle) -> None:
        entry = entry_for(battle, self.side)
        every = parties(battle, self.side, held=False)
        if not entry or len(every) < 2:
            return
        over = sum(map(_places, every)) - entry.at_most
        if over <= 0:
            return
        last: list[Party] = []
        while len(last) < len(every) - 1 and sum(map(_places, last)) < over:
            last.append(every[-1 - len(last)])
        offers = [Option(f"hold {p[0].id}", f"Hold back {name_of(p)}", [p]) for p in every]
        offers.append(Option("last", "Hold back the last on the roster", last, passes=True))
        prompt = f"Only {entry.at_most} start on the table, and that is {over} too many"
        _hold(battle, self.side, await Decision(self.side, "hold-back", prompt, offers))
        battle.then(self)


def arrivals(battle: Battle, side: int | None) -> Iterator[Step]:
    """As a side's turn begins; or for both, as a round does in which they alternate."""
    sides = (0, 1) if side is None else (side,)
    due = []
    for each in sides:
        entry = entry_for(battle, each)
        if entry and battle.clock.round >= entry.from_round:
            due.append(each)
    if any(parties(battle, each, held=True) for each in due):
        yield RollForReserves(tuple(due))


@saved("mission.summon")
class RollForReserves(Step):
    sides: tuple[int, ...]

    async def run(self, battle: Battle) -> None:
        order = list(self.sides)
        if len(order) > 1 and await roll_off("reserves") == 1:
            order.reverse()
        limits: dict[Reserves, int] = {}  # Sides that share an entry share its roll.
        calls = []
        for side in order:
            entry = entry_for(battle, side)
            assert entry
            if entry.each_round and entry not in limits:
                limits[entry] = int(await formula(entry.each_round).roll("reserves that arrive"))
            calls.append(await _roll_for_side(battle, side, entry, limits.get(entry)))
        for one_of_each in zip_longest(*calls):  # The sides take turns to bring a unit on.
            battle.then(*filter(None, one_of_each))
        battle.then(LoseIfNobodyIsOn())


async def _roll_for_side(
    battle: Battle, side: int, entry: Reserves, limit: int | None
) -> list[Step]:
    """A step for each of its units that may now come on."""
    waiting = parties(battle, side, held=True)
    ready = []
    for party in waiting:
        if await _rolls_at_least(entry.arrives_on, f"{party[0].name} arrives", side):
            ready.append(party[0].id)
    number = len(ready) if limit is None else min(limit, len(ready))
    place = entry.by[0]
    if number and len(entry.by) > 1:
        place = entry.by[await Roll("edge", sides=len(entry.by), side=side) - 1]
    if waiting:
        name = battle.scenario.side_name(side)
        where = listed([site.name for site in sites(battle, place, side)], "or")
        text = f"{name} have {count(number, 'unit')} ready, by {where}."
        if not number:
            text = f"No reserves reach {name}."
        battle.record("reserves", text, side=side, rules=[RESERVES])
    return [BringOn(side, tuple(ready), place, choice=number < len(ready))] * number


@saved("mission.call")
class BringOn(Step):
    """One unit comes on. With `choice`, its side picks it from those that are ready."""

    side: int
    ready: tuple[str, ...]
    place: str
    choice: bool

    async def run(self, battle: Battle) -> None:
        entry = entry_for(battle, self.side)
        state = battle.state(Arrangement)
        waiting = [p for p in parties(battle, self.side, held=True) if p[0].id in self.ready]
        waiting = [party for party in waiting if not party[0].has(ARRIVED)]
        if not entry or not waiting:
            return
        offers: list[Option[Party | None]] = [
            Option(f"call {party[0].id}", f"Bring on {name_of(party)}", party)
            for party in (waiting if self.choice else waiting[:1])
        ]
        if entry.may_wait:
            offers.append(Option("wait", "Keep it in reserve", None, passes=True))
        party = await Decision(self.side, "call", "Reserves may come on", offers)
        # One that waits is marked too, so that it is not offered again in this round.
        called = [model.marked(ARRIVED) for model in party or waiting[0]]
        if not party:
            battle.note("It waits.", *called)
            return
        called = [model.without(HELD_BACK) for model in called]
        battle.note("It is called.", state.but(arriving=self.place), *called)
        battle.then(battle.scenario.system.deployer.whole(self.side), Arrived(self.side))


@saved("mission.arrived")
class Arrived(Step):
    """One that has found no room waits for the next round."""

    side: int

    async def run(self, battle: Battle) -> None:
        unplaced = parties(battle, self.side, held=False)
        left = [model.marked(HELD_BACK) for party in unplaced for model in party]
        battle.note("They have arrived.", battle.state(Arrangement).but(arriving=""), *left)


@saved("mission.desert")
class LoseIfNobodyIsOn(Step):
    """Where a set number must come on, a side that still has nobody on the table has lost."""

    async def run(self, battle: Battle) -> None:
        for side in (0, 1):
            entry = entry_for(battle, side)
            name = battle.scenario.side_name
            if entry and entry.each_round and not battle.side(side):
                text = f"{name(side)} have nobody on the table, and {name(1 - side)} win."
                score = battle.scenario.system.verdict(battle).score
                await end_game(battle, Result(1 - side, "wipeout", text, score), [RESERVES])


def arrival_zone(battle: Battle, query: DeployZone) -> Iterator[Ruled]:
    """By an edge, it is a strip just deep enough for those who are coming on."""
    place = battle.state(Arrangement).arriving
    entry = entry_for(battle, query.side)
    if not place or not entry or query.at_the_start:
        return
    width, depth = battle.scenario.table
    deployer = battle.scenario.system.deployer
    called = [m for m in battle.force(query.side) if m.has(ARRIVED) and not m.has(HELD_BACK)]
    deep = max((deployer.depth(battle, model) for model in called), default=1.0) + ELBOW_ROOM
    if found := ground_named(battle, query.side, place, Seat(within=round(deep, 1))):
        yield Ruled(found[0], found[1], RESERVES, (width / 2, depth / 2), entry.from_enemy)


def bars(battle: Battle, query: Bars) -> Iterator[str]:
    model = query.model
    if query.action in ("charge", "march") and model.has(ARRIVED) and model.side is not None:
        entry = entry_for(battle, model.side)
        if entry and not entry.may_charge:
            yield "has just arrived"


def forget_arrivals(battle: Battle) -> None:
    marked = [model for model in battle.models.values() if model.has(ARRIVED)]
    battle.note("The arrivals have settled in.", *(model.without(ARRIVED) for model in marked))
