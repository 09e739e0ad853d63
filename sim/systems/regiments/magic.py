"""Casting spells: by plain rolls in one edition, and from pools of dice in the other."""

from collections.abc import Container, Iterator
from dataclasses import replace
from functools import partial

from sim.engine.battle import Battle, Step
from sim.engine.decisions import Decision
from sim.engine.dice import Handful
from sim.engine.hooks import Modifier, Tally
from sim.engine.offers import Offer, Option, Preview, barred
from sim.engine.parts import Model
from sim.engine.queries.rulings import Bars
from sim.engine.ranges import Range
from sim.engine.saved import saved
from sim.engine.words import added, percent
from sim.geometry.plane import EPS
from sim.systems.regiments.dispels import dispel
from sim.systems.regiments.editions import Edition
from sim.systems.regiments.fights import engaged, opponents
from sim.systems.regiments.harm import resistance, successes
from sim.systems.regiments.hooks import Casting, Miscast
from sim.systems.regiments.miscasts import miscast, miscast_in_8th
from sim.systems.regiments.movement import unit_menu
from sim.systems.regiments.nerve import why_idle
from sim.systems.regiments.options import edition
from sim.systems.regiments.rows import Spell
from sim.systems.regiments.sight import hides_among_friends, in_arc, look
from sim.systems.regiments.spell_effects import take_effect
from sim.systems.regiments.spell_odds import Throw, chance_to_reach, dice_offers
from sim.systems.regiments.troops import troop_of
from sim.systems.regiments.units import (
    Mark,
    Regiment,
    dressed,
    every_regiment,
    regiment,
    regiment_of,
    regiments,
)
from sim.systems.regiments.wizards import Winds, level_bonus, spells_of, wizards

# When each shape of spell is cast, where there is no Magic phase. Assailments are cast in combat.
IN_CONJURATION = "enchantment", "hex"
WITH_THE_MOVES = ("conveyance",)
WITH_THE_SHOOTING = "missile", "vortex"
EVERY_SHAPE = *IN_CONJURATION, *WITH_THE_MOVES, *WITH_THE_SHOOTING, "assailment"

# 8th edition, "Magic"
MOST_IN_A_POOL = 12
MOST_DICE_FOR_A_SPELL = 6
CHANNELS_ON = 6


def forms(rules: Edition, spell: Spell) -> tuple[Spell, ...]:
    """A spell as this edition has it, and then each way to boost it."""
    return spell.forms_in_8th if rules.boosted_spells else (spell,)


def bonus(battle: Battle, wizard: Model, spell: Spell, target: Regiment) -> Tally:
    """What is added to a casting roll."""
    tally = battle.tally(Casting(wizard))
    tally += [Modifier("Level", level_bonus(battle, wizard))]
    if target.side != wizard.side and not edition(battle).resistance_is_ward:
        resisted = resistance(battle, target)
        if resisted.value:
            tally += [replace(resisted, value=-resisted.value)]
    return tally


def range_of(wizard: Model, spell: Spell) -> Range | None:
    return Range(spell.title, wizard.footprint, spell.range) if spell.range else None


def _targets(battle: Battle, unit: Regiment, wizard: Model, spell: Spell) -> list[Regiment]:
    if spell.shape == "assailment":
        foes = opponents(battle, unit)
        if unit.duellist == wizard.id:
            return [foe for foe in foes if foe.duellist]
        return [foe for foe in foes if not foe.alone_in_a_challenge]
    if spell.shape in WITH_THE_SHOOTING:
        hurried = unit.has(Mark.MARCHED, Mark.DECLARED) and not edition(battle).power_dice
        if hurried or engaged(battle, unit):
            return []
    if spell.shape == "vortex" or not spell.range:
        return [unit]
    side = unit.side if spell.friendly else 1 - unit.side
    return [
        each for each in regiments(battle, side) if _may_target(battle, unit, wizard, spell, each)
    ]


def _may_target(
    battle: Battle, unit: Regiment, wizard: Model, spell: Spell, target: Regiment
) -> bool:
    if target.block.distance(wizard.at) - wizard.base.depth / 2 > spell.range + EPS:
        return False
    if spell.shape == "conveyance":
        ready = target.has(Mark.MOVED) and not target.has(Mark.DECLARED, Mark.GARRISON)
        if not ready or why_idle(target) or engaged(battle, target):
            return False
    if spell.any_target:
        return True
    if engaged(battle, target) or (target is not unit and not in_arc(battle, unit, target)):
        return False
    if not spell.friendly and hides_among_friends(battle, unit, target):
        return False
    return spell.shape != "missile" or look(battle, unit, target).seen


def offers(battle: Battle, unit: Regiment, shapes: Container[str]) -> Iterator[Option[Step]]:
    """The spells of these shapes that a unit's wizards could cast now."""
    rules = edition(battle)
    winds = battle.state(Winds)
    if not shapes or why_idle(unit) or (rules.power_dice and not winds.power):
        return
    for wizard in wizards(battle, unit):
        if wizard.id in winds.silenced or any(battle.gather(Bars(wizard, "cast"))):
            continue
        for spell in spells_of(wizard):
            if spell.shape not in shapes or (wizard.id, spell.name) in winds.tried:
                continue
            for boost, form in enumerate(forms(rules, spell)):
                for target in _targets(battle, unit, wizard, form):
                    yield _option(battle, unit, Cast(wizard.id, spell.name, target.id, boost))


def _option(battle: Battle, unit: Regiment, cast: "Cast") -> Option[Step]:
    wizard = battle.models[cast.wizard]
    spell = cast.form(battle)
    target = regiment(battle, cast.target)
    key = f"cast {wizard.id} {spell.name} {target.id}"
    title = spell.title
    if cast.boost:
        key += f" {cast.boost}"
        title += f" ({spell.hits})"
    return Option(
        key,
        title if spell.shape == "vortex" else f"{title} on {target.name}",
        cast,
        hint=f"{spell.value}+",
        range=range_of(wizard, spell),
        target=None if target is unit else target.ensign,
        explain=partial(_explain, battle, wizard, spell, target),
    )


def _explain(battle: Battle, wizard: Model, spell: Spell, target: Regiment) -> Preview:
    tally = bonus(battle, wizard, spell, target)
    chance = chance_to_reach(2, spell.value - tally.total)
    label = f"Needs {spell.value}: {percent(chance)} on two dice"
    return Preview(label, tally.reasons, (wizard.at, target.block.centre))


async def cast_assailment(battle: Battle, wizard: str) -> int:
    """Let a wizard cast in combat, when his turn to strike comes. Gives the wounds that score."""
    unit = regiment_of(battle, battle.models[wizard])
    if not unit or edition(battle).power_dice:
        return 0
    every = offers(battle, unit, ["assailment"])
    own = [each for each in every if isinstance(each.value, Cast) and each.value.wizard == wizard]
    if not own:
        return 0
    choices: list[Offer[Step | None]] = [*own, Option("none", "No spell", None, passes=True)]
    prompt = f"{battle.models[wizard].name} may cast as he strikes"
    cast = await Decision(unit.side, "assail", prompt, choices, about=unit.id)
    return await cast.attempt(battle) if isinstance(cast, Cast) else 0


@saved("regiments.end-spells")
class EndSpells(Step):
    """Those that a side cast in its last turn: blessings on its own units, and curses on others."""

    side: int

    async def run(self, battle: Battle) -> None:
        for unit in every_regiment(battle):
            ours = unit.side == self.side
            if over := [spell.mark for spell in unit.spells if spell.friendly == ours]:
                unit = unit.without(*over)
                battle.note("A spell ends.", *(dressed(battle, unit) if unit.on_table else [unit]))


@saved("regiments.conveyances")
class Conveyances(Step):
    """They are cast once the side's own moves are made."""

    side: int

    async def run(self, battle: Battle) -> None:
        if any(any(offers(battle, unit, WITH_THE_MOVES)) for unit in regiments(battle, self.side)):
            battle.then(ChooseSpells(self.side, WITH_THE_MOVES))


def _channellers(battle: Battle, side: int) -> int:
    return sum(len(wizards(battle, unit)) for unit in regiments(battle, side) if not unit.fleeing)


async def _channel(battle: Battle, side: int) -> int:
    """The dice that a side's wizards add to its pool."""
    return await successes("channel", _channellers(battle, side), CHANNELS_ON, side)


@saved("regiments.winds-of-magic")
class WindsOfMagic(Step):
    side: int

    async def run(self, battle: Battle) -> None:
        if not _channellers(battle, self.side):
            return
        dice = await Handful("winds of magic", 2, side=self.side)
        power = min(MOST_IN_A_POOL, sum(dice) + await _channel(battle, self.side))
        dispel = min(MOST_IN_A_POOL, max(dice) + await _channel(battle, 1 - self.side))
        battle.explain(f"Power is {added(dice)}, and dispel is the higher die.")
        battle.explain(f"Each wizard channels one more die on a 6, to {MOST_IN_A_POOL} at most.")
        text = f"The winds of magic give {power} power dice and {dispel} dispel dice."
        battle.record("winds", text, Winds(power, dispel), side=self.side)


@saved("regiments.choose-spells")
class ChooseSpells(Step):
    side: int
    shapes: tuple[str, ...] = ()

    async def run(self, battle: Battle) -> None:
        shapes = self.shapes or (EVERY_SHAPE if edition(battle).power_dice else IN_CONJURATION)

        def menu(unit: Regiment) -> list[Offer[Step | None]]:
            return [*offers(battle, unit, shapes)] or [barred("cast", "Cast", "no spell to cast")]

        able = [u for u in regiments(battle, self.side) if any(offers(battle, u, shapes))]
        prompt = "Pick a wizard, then a spell"
        if power := battle.state(Winds).power:
            prompt += f": {power} power dice left"
        step = await Decision(
            self.side,
            "spell",
            prompt,
            [Option("done", "No more spells", None, passes=True)],
            models=[unit.ensign for unit in able],
            menu=unit_menu(battle, menu),
            about=tuple(unit.id for unit in able),
        )
        if step:
            battle.then(step, self)


@saved("regiments.cast")
class Cast(Step):
    wizard: str
    spell: str
    target: str
    boost: int = 0

    def form(self, battle: Battle) -> Spell:
        spell = troop_of(battle.models[self.wizard]).spell(self.spell)
        assert spell
        return forms(edition(battle), spell)[self.boost]

    async def run(self, battle: Battle) -> None:
        await self.attempt(battle)

    async def attempt(self, battle: Battle) -> int:
        """Gives the wounds that score in a combat."""
        rules = edition(battle)
        wizard = battle.models[self.wizard]
        target = regiment(battle, self.target)
        spell = self.form(battle)
        throw, total, cast = await self._roll(battle, wizard, spell, target)
        unstoppable = throw.unstoppable
        if throw.miscasts(rules) and not rules.power_dice:
            cast, unstoppable = await miscast(battle, wizard)
            total = spell.value
        scored = 0
        if cast and (unstoppable or not await dispel(battle, wizard, spell, target, total)):
            target = regiment(battle, self.target)  # A dispeller's miscast may have struck either.
            if target.on_table and regiment_of(battle, battle.models[wizard.id]):
                scored = await take_effect(battle, wizard, spell, target)
        if throw.miscasts(rules):
            if rules.power_dice:
                await miscast_in_8th(battle, wizard)
            await battle.fire(Miscast(wizard))
        return scored

    async def _roll(
        self, battle: Battle, wizard: Model, spell: Spell, target: Regiment
    ) -> tuple[Throw, int, bool]:
        """The casting roll: the dice, their total with its bonus, and whether it casts."""
        rules = edition(battle)
        winds = battle.state(Winds)
        side = wizard.side or 0
        tally = bonus(battle, wizard, spell, target)
        needed = spell.value - tally.total
        number = 2
        if rules.power_dice:
            choices = dice_offers(min(MOST_DICE_FOR_A_SPELL, winds.power), needed)
            prompt = f"How many dice for {spell.title}? Two 6s bring a miscast"
            number = await Decision(side, "power-dice", prompt, choices, about=self)
            winds = winds.but(power=winds.power - number)
        label = f"cast: {spell.value} or more"
        dice = await Handful(label, number, side=side, reasons=tally.reasons, rules=tally.rules)
        throw = Throw.of(dice)
        total = throw.total + tally.total
        cast = throw.reaches(needed)
        winds = winds.but(tried=(*winds.tried, (wizard.id, self.spell)))
        if rules.power_dice and not cast:
            winds = winds.but(silenced=(*winds.silenced, wizard.id))

        sums = ", ".join([added(dice), *tally.reasons])
        battle.explain(f"{sums} makes {total}, needing {spell.value}.")
        battle.explain(throw.remark("casts"))
        if throw.unstoppable:
            deed = f"casts {spell.title} with irresistible force"
        elif cast:
            deed = f"casts {spell.title} with {total}"
        elif throw.miscasts(rules):
            deed = f"miscasts {spell.title}"
        else:
            deed = f"fails to cast {spell.title}"
        battle.record("cast", f"{wizard.name} {deed}.", winds, side=side)
        return throw, total, cast
