"""Rolling one round of one combat."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from sim.engine.battle import Battle, Step
from sim.engine.events import Scores
from sim.engine.saved import saved
from sim.engine.words import count, listed
from sim.geometry.blocks import Face
from sim.systems.regiments import magic
from sim.systems.regiments.aftermath import Aftermath
from sim.systems.regiments.arms import Arms
from sim.systems.regiments.assaults import EndAssault, LiftAssault
from sim.systems.regiments.attacks import attack
from sim.systems.regiments.challenges import (
    Aimed,
    aim_blows,
    end_lapsed_challenge,
    offer_challenge,
)
from sim.systems.regiments.combatants import combatant
from sim.systems.regiments.duel_odds import waves_of
from sim.systems.regiments.fights import Fights, opponents
from sim.systems.regiments.hits import Attack
from sim.systems.regiments.hooks import Initiative
from sim.systems.regiments.nerve import fears, passes
from sim.systems.regiments.options import edition
from sim.systems.regiments.results import lost_ranks, scores
from sim.systems.regiments.strikes import (
    IMPACT,
    Wave,
    blows,
    can_strike,
    fighting_models,
    order_words,
    strikers,
    waves,
)
from sim.systems.regiments.troops import troop_of
from sim.systems.regiments.units import Mark, Regiment, regiment
from sim.systems.regiments.upkeep import close_gaps


@saved("regiments.begin-combat")
class BeginCombat(Step):
    async def run(self, battle: Battle) -> None:
        battle.then(*map(Fight, battle.state(Fights).combats()))


@saved("regiments.fight")
class Fight(Step):
    units: tuple[str, ...]

    async def run(self, battle: Battle) -> None:
        yet_to_fight = {id for id in self.units if not regiment(battle, id).has(Mark.FOUGHT)}
        for ids in battle.state(Fights).combats():
            if yet_to_fight.intersection(ids):
                end_lapsed_challenge(battle, ids)
                await Melee(battle, [regiment(battle, id) for id in ids]).fight()
                return


class Strike(NamedTuple):
    """One roll of attacks, at an enemy unit or `at` one of its members."""

    unit: Regiment
    wave: Wave
    models: Sequence[str]
    attack: Attack
    foe: str
    at: str = ""


class Melee:
    """One round of one combat, from the Fear tests to the combat result."""

    def __init__(self, battle: Battle, units: Sequence[Regiment]) -> None:
        self.battle = battle
        self.began = {unit.id: combatant(battle, unit) for unit in units}
        """Each unit as the round found it."""
        self.afraid: set[str] = set()
        self.aimed: Mapping[str, Aimed] = {}
        self.wounds = [0, 0]
        """Those that each side has scored."""
        self.assaults = [
            (foe.id, unit) for unit in units if unit.building for foe in opponents(battle, unit)
        ]
        """Each unit of attackers, and the garrison that it began against."""
        self.at_walls = tuple(id for foe, unit in self.assaults for id in (foe, unit.id))

    async def fight(self) -> None:
        battle = self.battle
        ids = list(self.began)
        await self._test_fear()
        await self._strike_at(IMPACT)
        end_lapsed_challenge(battle, ids)
        await offer_challenge(battle, ids)
        self._note_the_challenge()
        self.aimed = await aim_blows(battle, ids)
        steps = {wave.initiative for fighter in self.began.values() for wave in waves(fighter)}
        for step in sorted(steps - {IMPACT}, reverse=True):
            await self._strike_at(step)
        end_lapsed_challenge(battle, ids)
        await self._work_out_result()
        for attackers, garrison in self.assaults:
            battle.then(EndAssault(attackers, garrison.building), LiftAssault(garrison.id))

    async def _test_fear(self) -> None:
        battle = self.battle
        for unit in (regiment(battle, id) for id in self.began):
            if feared := [foe for foe in opponents(battle, unit) if fears(battle, unit, foe)]:
                brave = await passes(battle, unit, "Fear")
                cost = "−1 to hit" if edition(battle).fear_by_strength else "Weapon Skill 1"
                battle.explain(f"{feared[0].does('cause')} Fear, and failing means {cost}.")
                if not brave:
                    self.afraid.add(unit.id)
                text = f"{unit.does('pass' if brave else 'fail')} a Fear test."
                battle.record("fear", text, side=unit.side)

    def _note_the_challenge(self) -> None:
        """The ranks stay as the round found them, so that the fallen still cost places."""
        for id, fighter in self.began.items():
            unit = regiment(self.battle, id)
            ranks = fighter.formation.but(duellist=unit.duellist, retired=unit.retired)
            self.began[id] = fighter._replace(formation=ranks)

    async def _strike_at(self, step: int) -> None:
        """All the blows of one Initiative are counted before any is rolled."""
        battle = self.battle
        due = [
            (id, wave)
            for id, fighter in self.began.items()
            for wave in waves(fighter)
            if wave.initiative == step
        ]
        strikes = [strike for id, wave in due for strike in self._strikes(id, wave)]
        casters = [(id, wave.arms.troop.model) for id, wave in due if self._may_cast(id, wave.arms)]
        for id, wizard in casters:
            self.wounds[self.began[id].unit.side] += await magic.cast_assailment(battle, wizard)
        for strike in strikes:
            target = regiment(battle, strike.foe)
            if _still_there(target, strike):
                self._explain(strike)
                whom = troop_of(battle.models[strike.at]).name if strike.at else target.name
                deed = f"{_deed(strike.wave.arms)} {whom}"
                self.wounds[strike.unit.side] += await attack(
                    battle, strike.unit, strike.models, strike.attack, target, deed, strike.at
                )

    def _may_cast(self, id: str, arms: Arms) -> bool:
        """Whether this is the moment at which a wizard in the fighting rank may cast."""
        if not arms.troop.wizard or arms.part != "rider" or arms.automatic:
            return False
        fighter = self.began[id]
        return arms.troop.model in fighting_models(fighter.formation, fighter.contacts)

    def _explain(self, strike: Strike) -> None:
        changes = self.battle.tally(Initiative(strike.unit))
        when = order_words(self.began[strike.unit.id], strike.wave, changes)
        number = count(len(set(strike.models)), "model fights", "models fight")
        self.battle.explain(f"{number} {when}.")

    def _strikes(self, id: str, wave: Wave) -> Iterator[Strike]:
        """A wave's attacks: those in a challenge, those aimed at one model, and the rest."""
        battle = self.battle
        began = self.began[id]
        arms = wave.arms
        unit = regiment(battle, id)
        if not unit.members:
            return
        now = combatant(battle, unit, began.contacts)

        def strike(models: Sequence[str], foe: Regiment, frontal: bool, at: str) -> list[Strike]:
            victim = foe.troop_of(at) if at else foe.troop
            if not models or not can_strike(arms, foe, victim):
                return []
            each = blows(now, arms, frontal, victim, id in self.afraid)
            return [Strike(unit, wave, models, each, foe.id, at)]

        rival = self._rival(unit)
        if unit.duellist and rival and wave in waves_of(began, unit.duellist):
            yield from strike([unit.duellist] * arms.attacks, rival, True, rival.duellist)
        aim = self.aimed.get(id)
        lines = strikers(began.formation, now.formation, began.contacts, arms)
        for contact, models in zip(began.contacts, lines, strict=True):
            foe = regiment(battle, contact.foe)
            frontal = contact.theirs == Face.FRONT
            if aim and aim.at in foe.members and not arms.automatic:
                yield from strike([m for m in models if m in aim.strikers], foe, frontal, aim.at)
                models = tuple(model for model in models if model not in aim.strikers)
            yield from strike(models, foe, frontal, "")

    def _rival(self, unit: Regiment) -> Regiment | None:
        """The unit of whoever this one's duellist fights, while he lives."""
        others = (regiment(self.battle, id) for id in self.began)
        return next((each for each in others if each.duellist and each.side != unit.side), None)

    async def _work_out_result(self) -> None:
        battle = self.battle
        units = (regiment(battle, id) for id in self.began)
        left = [unit for unit in units if unit.on_table]
        charged = tuple(unit.id for unit in left if unit.has(Mark.CHARGED))
        fought = [
            unit.without(Mark.CHARGED, Mark.FOLLOWED).marked(Mark.LOCKED).marked(Mark.FOUGHT)
            for unit in left
        ]
        if len({unit.side for unit in left}) < 2:
            battle.note("The combat is over.", *fought)
            if left:
                battle.then(Aftermath(_ids(left), (), 0, charged, self.at_walls))
            return
        fighters = [combatant(battle, unit, self.began[unit.id].contacts) for unit in left]
        sides = [[each for each in fighters if each.unit.side == side] for side in (0, 1)]
        table = Scores.of("Combat result", *scores(edition(battle), sides, self.wounds))
        high, low = max(table.totals), min(table.totals)
        for sentence in lost_ranks(sides):
            battle.explain(sentence)
        if high == low:
            battle.record("combat", f"The combat is drawn, {high} to {low}.", *fought, scores=table)
            await close_gaps(battle)
            return
        side = table.totals.index(high)
        winners = [unit for unit in left if unit.side == side]
        losers = [unit for unit in left if unit.side != side]
        verb = winners[0].verb("win") if len(winners) == 1 else "win"
        text = f"{listed([unit.name for unit in winners])} {verb} the combat, {high} to {low}."
        battle.record("combat", text, *fought, side=side, scores=table)
        await close_gaps(battle)
        battle.then(Aftermath(_ids(winners), _ids(losers), high - low, charged, self.at_walls))


def _ids(units: Sequence[Regiment]) -> tuple[str, ...]:
    return tuple(unit.id for unit in units)


def _still_there(target: Regiment, strike: Strike) -> bool:
    """Nobody but his rival strikes one who is in a challenge, once Impact Hits are over."""
    if strike.at:
        return strike.at in target.members
    apart = target.members == (target.duellist,) and strike.wave.initiative != IMPACT
    return target.on_table and not apart


def _deed(arms: Arms) -> str:
    """`Knights strike`, `The mount of Captain strikes`, or `Giant stomps on`."""
    troop = arms.troop
    single = troop.count == 1 or troop.leads
    who = troop.name
    if arms.part == "crew":
        who = f"The crew of {who}"
        single = False
    elif arms.part == "mount" and not arms.automatic:
        who = f"The mount{'' if single else 's'} of {who}"
    verbs = {"impact hits": ("crash into", "crashes into"), "stomps": ("stomp on", "stomps on")}
    plural, singular = verbs.get(arms.mode, ("strike", "strikes"))
    verb = singular if single else plural
    if arms.weapon and (arms.weapon.one_attack or arms.weapon.last_hits):
        return f"{who}, with {arms.weapon.stem}, {verb}"
    return f"{who} {verb}"
