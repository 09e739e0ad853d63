"""The initiative phase: the dice that decide who leads and that pay for abilities."""

from collections import Counter
from collections.abc import Iterator, Sequence

from sim.engine.battle import Battle, Step
from sim.engine.decisions import Decision
from sim.engine.dice import Handful, roll_off
from sim.engine.offers import Offer, Option
from sim.engine.queries.spending import Held, Tray
from sim.engine.saved import saved
from sim.engine.scoring import side_ahead
from sim.engine.words import count, listed
from sim.systems.warcry.hooks import QUAD
from sim.systems.warcry.options import options
from sim.systems.warcry.state import SET_NAMES, Hand, Standings, hand, set_name

EXTRA_SINGLE = -1
"""The answer that spends a wild die on a single. Any other is the index of a set to raise."""


def tray(battle: Battle, query: Tray) -> Iterator[Held]:
    held = hand(battle, query.side)
    yield from (Held(size, value, SET_NAMES[size]) for size, value in held.sets)
    yield from [Held(1, 0, "wild")] * held.wild


def _in_words(held: Hand) -> str:
    sets = [f"a {set_name(size, value)}" for size, value in held.sets if size > 1]
    return listed([count(held.singles, "single"), *sets])


async def _leader(battle: Battle) -> int:
    side = side_ahead(hand(battle, 0).singles, hand(battle, 1).singles)
    return await roll_off("initiative") if side is None else side


def _sets_in(rolls: Sequence[int]) -> tuple[tuple[int, int], ...]:
    """Each as its size and its value, largest first. More than four alike are still a quad."""
    sets = [(min(alike, QUAD), face) for face, alike in Counter(rolls).items()]
    return tuple(sorted(sets, reverse=True))


@saved("warcry.roll-initiative")
class RollInitiative(Step):
    async def run(self, battle: Battle) -> None:
        name = battle.scenario.side_name
        for side in (0, 1):
            rolls = await Handful("initiative", options(battle).initiative_dice, side=side)
            held = Hand(_sets_in(rolls), wild=hand(battle, side).wild + 1, id=str(side))
            battle.record("initiative", f"{name(side)} roll {_in_words(held)}.", held, side=side)
        leader = await _leader(battle)
        singles = f"{hand(battle, leader).singles} to {hand(battle, 1 - leader).singles}"
        battle.explain(f"More singles lead, and a tie is rolled off: it is {singles}.")
        battle.record(
            "initiative",
            f"{name(leader)} lead, before wild dice.",
            battle.state(Standings).but(initiative=leader, lost=(0, 0)),
            side=leader,
        )
        tied = hand(battle, 0).singles == hand(battle, 1).singles
        battle.then(WildDice(leader), WildDice(1 - leader), SettleInitiative(tied))


@saved("warcry.wild-dice")
class WildDice(Step):
    """`raised` holds the values of the sets that have had their one wild die."""

    side: int
    raised: tuple[int, ...] = ()

    async def run(self, battle: Battle) -> None:
        held = hand(battle, self.side)
        if not held.wild:
            return
        offers: list[Offer[int | None]] = [
            Option(f"raise {value}", f"Make a {set_name(size + 1, value)}", n)
            for n, (size, value) in enumerate(held.sets)
            if size < QUAD and value not in self.raised
        ]
        theirs = hand(battle, 1 - self.side).singles
        hint = f"{held.singles + 1} to {theirs}"
        offers.append(Option("single", "Add a single", EXTRA_SINGLE, hint=hint))
        offers.append(Option("save", "Save for later", None, passes=True))
        prompt = f"Use a wild die, or save it. You hold {held.wild}"
        choice = await Decision(self.side, "wild-dice", prompt, offers)
        name = battle.scenario.side_name(self.side)
        if choice is None:
            text = f"{name} save {count(held.wild, 'wild die', 'wild dice')}."
            battle.record("wild-dice", text, side=self.side)
            return
        held = held.but(wild=held.wild - 1)
        raised = self.raised
        if choice == EXTRA_SINGLE:
            held = held.but(extra_singles=held.extra_singles + 1)
            made = "another single"
        else:
            size, value = held.sets[choice]
            sets = [*held.sets[:choice], (size + 1, value), *held.sets[choice + 1 :]]
            held = held.but(sets=tuple(sorted(sets, reverse=True)))
            made = f"a {set_name(size + 1, value)}"
            raised += (value,)
        battle.record("wild-dice", f"{name} make {made} with a wild die.", held, side=self.side)
        battle.then(WildDice(self.side, raised))


@saved("warcry.settle-initiative")
class SettleInitiative(Step):
    was_tied: bool

    async def run(self, battle: Battle) -> None:
        standings = battle.state(Standings)
        hands = [hand(battle, side) for side in (0, 1)]
        still_tied = self.was_tied and hands[0].singles == hands[1].singles
        leader = standings.initiative if still_tied else await _leader(battle)
        if still_tied:
            battle.explain("The tie stands, and so does its roll-off.")
        singles = f"{count(hands[leader].singles, 'single')} to {hands[1 - leader].singles}"
        battle.record(
            "initiative",
            f"{battle.scenario.side_name(leader)} have the initiative, with {singles}.",
            standings.but(initiative=leader),
            *(held.without_singles() for held in hands),
            side=leader,
        )
