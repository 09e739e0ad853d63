"""After a combat is won: Break tests, and what each winner chooses to do."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sim.engine.battle import Battle, Step
from sim.engine.decisions import Decision
from sim.engine.offers import Offer, Option, barred
from sim.engine.saved import saved
from sim.systems.regiments import results
from sim.systems.regiments.combatants import combatant
from sim.systems.regiments.fights import engaged, opponents
from sim.systems.regiments.flight import panic_tests_nearby
from sim.systems.regiments.giving_ground import GiveGround
from sim.systems.regiments.harm import destroy, suffer
from sim.systems.regiments.nerve import leadership, passes, roll_leadership_once
from sim.systems.regiments.options import edition
from sim.systems.regiments.pursuit import Overrun, Pursue, Rout
from sim.systems.regiments.reforms import free_reform
from sim.systems.regiments.results import FALL_BACK, FLEE, GIVE_GROUND, HOLD
from sim.systems.regiments.units import Mark, Regiment, regiment
from sim.systems.regiments.upkeep import CloseGaps


class Beaten(NamedTuple):
    """A winner, and the fate of each enemy that it may go after."""

    winner: str
    fates: Mapping[str, str]


async def take_break_test(
    battle: Battle, unit: Regiment, margin: int, strengths: tuple[int, int], charged: bool = False
) -> str:
    """`strengths` are the Unit Strength of all the losers, and of all the winners.

    `charged` says whether any of its foes charged it in this turn.
    """
    loser = combatant(battle, unit)
    if cited := loser.unbreakable:
        battle.explain("An Unbreakable unit takes no Break test.")
        battle.record("break", f"{unit.does('are Unbreakable')}.", side=unit.side, rules=cited)
        return results.result_without_a_test(loser)
    foes = [combatant(battle, foe) for foe in opponents(battle, unit)]
    test = results.break_test(loser, foes, margin, results.is_outnumbered(*strengths), charged)
    if results.may_be_stubborn(loser) and await _chooses_to_be_stubborn(unit, test):
        unit = unit.marked(Mark.STUBBORN_SPENT)
        text = f"{unit.does('are Stubborn')}."
        battle.explain("A Stubborn unit may Fall Back in Good Order in place of its first test.")
        battle.record("break", text, unit, side=unit.side, rules=loser.stubborn)
        return FALL_BACK
    roll = await _roll(unit, test)
    fate = test.fate(roll)
    battle.explain(test.reading(roll))
    text = {
        HOLD: f"{unit.does('hold')}.",
        FLEE: f"{unit.does('break')}.",
        FALL_BACK: f"{unit.name} must Fall Back in Good Order.",
        GIVE_GROUND: f"{unit.name} must Give Ground.",
    }[fate]
    if test.falling_back:
        unit = unit.marked(Mark.STUBBORN_SPENT)  # Stubborn is only for the first test.
    else:
        battle.explain(results.steadfast_words(loser, foes))
    if fate != test._replace(shieldwall=False).fate(roll):
        unit = unit.marked(Mark.SHIELDWALL_SPENT)
        battle.explain("A Shieldwall turns Falling Back into Giving Ground, once in a battle.")
    if fate != test._replace(outnumbered=False).fate(roll):
        text = f"{unit.does('break')}, outnumbered by more than two to one."
        battle.explain(
            f"That would be Fall Back in Good Order, but Unit Strength {strengths[0]} "
            f"against {strengths[1]} turns it into flight."
        )
    battle.record("break", text, unit, side=unit.side, key=fate == FLEE)
    if fate == FLEE and unit.troop.war_machine:
        await destroy(battle, unit, f"{unit.name} is abandoned, and destroyed.")
    return fate


async def _chooses_to_be_stubborn(unit: Regiment, test: results.BreakTest) -> bool:
    offers = [Option("stubborn", "Fall Back in Good Order", True), Option("test", "Test", False)]
    prompt = f"{unit.name} lost by {test.margin}, and may be Stubborn once instead of testing"
    return bool(await Decision(unit.side, "stubborn", prompt, offers, about=(unit.id, test)))


async def _roll(unit: Regiment, test: results.BreakTest) -> int:
    """Where a re-roll is allowed, flight is always rolled again, and Falling Back is a choice."""
    cold_blooded, reroll = test.dice
    roll = await roll_leadership_once(
        unit, "Break", test.value, cold_blooded, test.reasons, test.cited
    )
    if not reroll or test.fate(roll) in (HOLD, GIVE_GROUND):
        return roll
    if test.fate(roll) == FALL_BACK:
        offers = [
            Option("again", "Roll again", True),
            Option("keep", "Fall Back", False, passes=True),
        ]
        prompt = f"{unit.name} would Fall Back. For {reroll} it may roll again, for better or worse"
        if not await Decision(unit.side, "break-again", prompt, offers, about=unit.id):
            return roll
    return await roll_leadership_once(
        unit, "Break", test.value, cold_blooded, [f"again, for {reroll}"]
    )


async def _before_the_test(battle: Battle, unit: Regiment, margin: int) -> None:
    """Before any test, a Frenzy ends and the Unstable lose more Wounds."""
    frenzied = any("unbeaten" in troop.conditions for troop in unit.troops)
    if frenzied and not unit.has(Mark.BEATEN):
        unit = unit.marked(Mark.BEATEN)
        battle.record("break", f"Defeat cools the fury of {unit.name}.", unit, side=unit.side)
    if unit.effects(edition(battle)).unstable:
        wounds = results.unstable_wounds(combatant(battle, unit).formation, margin)
        battle.explain("An Unstable unit loses a Wound for each point by which it lost.")
        await suffer(battle, unit, wounds, f"{unit.does('crumble')}", melee=True)


@saved("regiments.aftermath")
class Aftermath(Step):
    """The tests and the choices. Each move is a step, so that Panic is tested between moves."""

    winners: tuple[str, ...]
    losers: tuple[str, ...]
    margin: int
    charged: tuple[str, ...]
    at_walls: tuple[str, ...] = ()
    """A garrison and its attackers, who neither Give Ground to each other nor pursue."""

    async def run(self, battle: Battle) -> None:
        fates = await self._break_tests(battle)
        for id in self.at_walls:
            foes = opponents(battle, regiment(battle, id))
            if fates.get(id) == GIVE_GROUND and all(foe.building for foe in foes):
                fates[id] = HOLD
        following: list[tuple[str, str]] = []
        pursuing: list[tuple[str, str]] = []
        overruns: list[Step] = []
        reforms: list[Step] = []
        for id in self.winners:
            unit = regiment(battle, id)
            foes = [foe for foe in opponents(battle, unit) if not foe.building]
            if not self._is_free_to_move(unit, foes, fates):
                continue
            if not foes and await self._overruns(battle, unit):
                overruns.append(Overrun(id))
                continue
            quarry = await _choose_quarry(battle, unit, foes, fates)
            if not quarry:
                reforms.append(ReformAfterCombat(id))
            elif fates[quarry] == GIVE_GROUND:
                following.append((id, quarry))
            else:
                pursuing.append((id, quarry))
        for id, fate in fates.items():
            if fate in (FALL_BACK, FLEE):
                pursuers = tuple(winner for winner, quarry in pursuing if quarry == id)
                battle.then(Rout(id, fate == FALL_BACK, pursuers))
        if giving := tuple(id for id, fate in fates.items() if fate == GIVE_GROUND):
            battle.then(GiveGround(giving, tuple(following)))
        battle.then(*(Pursue(*pair) for pair in pursuing), *overruns, *reforms, CloseGaps())

    def _is_free_to_move(
        self, winner: Regiment, foes: Sequence[Regiment], fates: Mapping[str, str]
    ) -> bool:
        """`foes` are those that it fights in the open."""
        if not winner.on_table or winner.building or winner.troop.war_machine:
            return False
        if winner.id in self.at_walls and not foes:
            return False
        return all(fates.get(foe.id, HOLD) != HOLD for foe in foes)

    async def _break_tests(self, battle: Battle) -> dict[str, str]:
        strengths = (
            sum(regiment(battle, id).strength for id in self.losers),
            sum(regiment(battle, id).strength for id in self.winners),
        )
        fates = {}
        for id in self.losers:
            if engaged(battle, regiment(battle, id)):
                await _before_the_test(battle, regiment(battle, id), self.margin)
            unit = regiment(battle, id)
            if engaged(battle, unit):
                charged = any(foe.id in self.charged for foe in opponents(battle, unit))
                fates[id] = await take_break_test(battle, unit, self.margin, strengths, charged)
        for id, fate in fates.items():
            if fate in (FALL_BACK, FLEE):
                unit = regiment(battle, id)
                deed = "broke" if fate == FLEE else "fell back"
                for test in panic_tests_nearby(battle, unit, unit.strength, deed):
                    await test.run(battle)  # At once: the winners choose in the light of it.
        return fates

    async def _overruns(self, battle: Battle, unit: Regiment) -> bool:
        rules = edition(battle)
        if unit.has(Mark.PURSUED) or (rules.overrun_needs_charge and unit.id not in self.charged):
            return False
        if unit.effects(rules).must_pursue:
            return True
        prompt = f"{unit.does('have')} no enemy left, and may overrun"
        stay = Option("stay", "Reform", False, passes=True)
        if rules.overrun_needs_restraint:
            prompt += ", or test to restrain"
            stay = Option("stay", "Restrain", False, passes=True, hint=_restraint(battle, unit))
        offers = [Option("chase", "Overrun", True), stay]
        if await Decision(unit.side, "overrun", prompt, offers, about=unit.id):
            return True
        return rules.overrun_needs_restraint and not await _restrains(battle, unit, "overrun")


async def _choose_quarry(
    battle: Battle, unit: Regiment, foes: Sequence[Regiment], fates: Mapping[str, str]
) -> str | None:
    """The beaten enemy that a winner follows up or pursues, if any."""
    if unit.has(Mark.PURSUED):  # It pursued into this combat, and may not pursue again.
        foes = [foe for foe in foes if fates[foe.id] == GIVE_GROUND]
    if not foes:
        return None
    verbs = ["Follow up" if fates[foe.id] == GIVE_GROUND else "Pursue" for foe in foes]
    offers: list[Offer[str | None]] = []
    for verb, foe in zip(verbs, foes, strict=True):
        label = f"{verb} {foe.name}" if len(foes) > 1 else verb
        first = not offers
        key = "chase" if first else f"chase {foe.id}"
        offers.append(Option(key, label, foe.id, passes=first))
    if rule := unit.effects(edition(battle)).source("must_pursue"):
        offers.append(barred("stay", "Restrain", f"it has {rule}"))
    else:
        offers.append(Option("stay", "Restrain", None, hint=_restraint(battle, unit)))
    prompt = f"{unit.name} may {' or '.join(dict.fromkeys(verbs)).lower()}, or test to restrain"
    about = Beaten(unit.id, {foe.id: fates[foe.id] for foe in foes})
    if quarry := await Decision(unit.side, "pursue", prompt, offers, about=about):
        deed = "follow" if fates[quarry] == GIVE_GROUND else "pursue"
        text = f"{unit.name} will {deed} {regiment(battle, quarry).name}."
        battle.record("pursue", text, side=unit.side)
        return quarry
    if await _restrains(battle, unit, verbs[0].lower()):
        return None
    return foes[0].id


def _restraint(battle: Battle, unit: Regiment) -> str:
    return f"Leadership {leadership(battle, unit, 'Restraint')[0]}"


async def _restrains(battle: Battle, unit: Regiment, deed: str) -> bool:
    battle.explain(f"A winner must {deed} unless it passes a Restraint test.")
    held = await passes(battle, unit, "Restraint")
    text = f"{unit.does('are held')} back." if held else f"{unit.name} cannot be held back."
    battle.record("restrain", text, side=unit.side)
    return held


@saved("regiments.reform-after-combat")
class ReformAfterCombat(Step):
    unit: str

    async def run(self, battle: Battle) -> None:
        unit = regiment(battle, self.unit)
        if unit.on_table and not unit.fleeing and not engaged(battle, unit):
            await free_reform(battle, unit)
