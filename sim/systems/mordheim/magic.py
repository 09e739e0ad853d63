"""Casting a spell or saying a prayer, in place of a shot."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from sim.engine.amounts import formula
from sim.engine.battle import Battle, Step
from sim.engine.decisions import Decision
from sim.engine.dice import Roll
from sim.engine.events import Blow
from sim.engine.offers import Offer, Option, Preview, barred
from sim.engine.parts import Model
from sim.engine.ranges import Range
from sim.engine.saved import saved
from sim.engine.words import listed, percent
from sim.systems.mordheim import casting, raising
from sim.systems.mordheim.abilities import AT_REST
from sim.systems.mordheim.charts import NO_ROLL
from sim.systems.mordheim.checks import passes
from sim.systems.mordheim.enchantments import enchanted
from sim.systems.mordheim.harm import (
    PLAIN_WOUND,
    Harm,
    inflict,
    injured,
    lose_wounds,
    resolve,
    roll_injuries,
    suffer,
)
from sim.systems.mordheim.hitting import roll_to_hit
from sim.systems.mordheim.psychology import away_from, flee
from sim.systems.mordheim.specials import CHARACTERISTICS, Characteristic, Effect, label_of
from sim.systems.mordheim.spell_moves import SpellMove
from sim.systems.mordheim.spells import Enchantment, Lasts, Spell, Target
from sim.systems.mordheim.spent import spend
from sim.systems.mordheim.warriors import DOWN, Mark, warrior
from sim.systems.mordheim.wounding import Hit, Outcome, defence_of

# Mordheim, "Magic": the Eye of God's D6. On 2–5 it raises one characteristic.
GIFT_KILLS = 1
GIFT_RAISES_ALL = 6


def key_of(spell: Spell, target: Model) -> str:
    return f"cast {spell.name} {target.id}"


def can_cast(battle: Battle, model: Model) -> bool:
    spells = (s for s in warrior(model).magic if not casting.why_not_cast(battle, model, s))
    return any(casting.targets(battle, model, spell) for spell in spells)


def offers(battle: Battle, model: Model) -> Iterator[Offer[Step]]:
    for spell in warrior(model).magic:
        reason = casting.why_not_cast(battle, model, spell)
        found = [] if reason else casting.targets(battle, model, spell)
        reach = Range(spell.title, model.footprint, spell.range) if spell.range else None
        bonus, _ = casting.bonus_to_cast(battle, model, spell)
        for target in found:
            picked = spell.target in casting.AIMED_AT_ONE
            yield Option(
                key_of(spell, target),
                f"{spell.title} on {target.name}" if picked else spell.title,
                Cast(model.id, spell.name, target.id),
                hint=f"{spell.difficulty - bonus.total}+",
                target=target.id if target.on_table and target.id != model.id else None,
                range=reach,
                explain=partial(_explain, battle, model, spell, target),
            )
        if not found:
            greyed: Offer[Step] = barred(f"cast {spell.name}", spell.title, reason or "no target")
            yield replace(greyed, range=reach)


def _explain(battle: Battle, caster: Model, spell: Spell, target: Model) -> Preview:
    chance = casting.chance_to_cast(battle, caster, spell)
    victims = casting.struck(battle, caster, spell, target) if spell.harms else []
    lines = []
    for victim in victims:
        if hurt := casting.injuries(battle, caster, spell, victim).hurt:
            lines.append(f"{percent(chance * hurt)} to harm {victim.name}, in all")
        elif spell.scares:
            flees = chance * casting.chance_to_work(battle, spell, victim)
            lines.append(f"{percent(flees)} that {victim.name} flees, in all")
    caught = [*victims, *casting.splashed(battle, spell, target)]
    friends = [model.name for model in caught if model.side == caster.side]
    blast = Range(spell.title, target.footprint, spell.splash) if spell.splash else None
    return Preview(
        f"{spell.title}: {percent(chance)} to cast",
        lines or [spell.words],
        (caster.at, target.at) if target.on_table and target.id != caster.id else (),
        warning=f"It also hits {listed(friends)}" if friends else "",
        blast=blast,
    )


@saved("mordheim.cast")
class Cast(Step):
    model: str
    spell: str
    target: str

    async def run(self, battle: Battle) -> None:
        caster = battle.models[self.model]
        target = battle.models[self.target]
        spell = next((each for each in warrior(caster).magic if each.name == self.spell), None)
        if not spell or not caster.on_table or target not in casting.targets(battle, caster, spell):
            return
        bonus, again = casting.bonus_to_cast(battle, caster, spell)
        need = spell.difficulty - bonus.total
        reasons = f"difficulty {spell.difficulty}", *bonus.reasons
        rolled = await casting.roll_to_cast(need, again, caster.side, *reasons)
        caster = caster.marked(Mark.SHOT).without(Mark.HIDDEN)
        what = spell.title if target.id == caster.id else f"{spell.title} on {target.name}"
        if rolled < need:
            text = f"{caster.name} fails to cast {what} (needed {need}+)."
            cue = Blow(caster.id, caster.id, "Spell fails", True)
            battle.record("spell", text, caster, side=caster.side, cues=[cue])
            return
        cue = Blow(caster.id, target.id if target.on_table else caster.id, spell.title, True)
        battle.record("spell", f"{caster.name} casts {what}.", caster, side=caster.side, cues=[cue])
        if spell.once:
            spend(battle, caster, spell.name)
        await _CastSpell(battle, spell, caster.id).work(battle.models[target.id])


class _CastSpell:
    """A spell whose roll has passed, as it takes effect."""

    def __init__(self, battle: Battle, spell: Spell, caster: str) -> None:
        self.battle = battle
        self.spell = spell
        self._caster = caster

    @property
    def caster(self) -> Model:
        return self.battle.models[self._caster]

    async def work(self, target: Model) -> None:
        battle = self.battle
        spell = self.spell
        if spell.target == Target.FALLEN:
            await raising.bring_back(battle, self.caster, target, spell.range)
            return
        splashed = casting.splashed(battle, spell, target)
        struck = casting.struck(battle, self.caster, spell, target)
        for model in (*struck, *splashed):
            if await self._is_stopped(model, "dispel", "dispels"):
                return
        for model in self._still_in_play(struck):
            await self._work_on(model)
        for model in self._still_in_play(splashed):
            await self._splash(model)
        if spell.backlash and self._is_in_play(self.caster):
            await self._backlash()

    def _is_in_play(self, model: Model) -> bool:
        return not self.battle.result and self.battle.models[model.id].on_table

    def _still_in_play(self, models: list[Model]) -> Iterator[Model]:
        """Each as it is by the time that its turn comes."""
        for model in filter(self._is_in_play, models):
            yield self.battle.models[model.id]

    async def _is_stopped(self, model: Model, key: str, verb: str = "shrugs off") -> bool:
        need, rule = casting.guard_of(self.spell, model, key)
        if need == NO_ROLL or await Roll(rule, side=model.side, need=need) < need:
            return False
        self.battle.record("spell", f"{model.name} {verb} {self.spell.title}.", side=model.side)
        return True

    async def _splash(self, model: Model) -> None:
        if not await self._is_stopped(model, "spell_save"):
            await self._hit(model, [casting.splash_of(self.spell)])

    async def _work_on(self, model: Model) -> None:
        battle = self.battle
        spell = self.spell
        if await self._is_stopped(model, "spell_save"):
            return
        if spell.test and await passes(battle, model, spell.test):
            battle.record("spell", f"{model.name} withstands {spell.title}.", side=model.side)
            return
        if spell.hits:
            await self._roll_hits(model)
        elif spell.inflicts:
            await self._inflict(model)
        if self._is_in_play(model):
            await self._other_effects(battle.models[model.id])

    async def _other_effects(self, model: Model) -> None:
        """All that is not a hit or an injury."""
        battle = self.battle
        spell = self.spell
        if spell.gives:
            lasting = Enchantment(spell.name, spell.gives, spell.lasts, self.caster.side)
            battle.note(f"{spell.title} is on {model.name}.", enchanted(model, lasting))
        if spell.heals:
            self._heal(battle.models[model.id])
        if spell.gift:
            await self._gift(battle.models[model.id])
        if spell.moves:
            battle.then(SpellMove(model.id, spell.flies, spell.only_charges))
        model = battle.models[model.id]
        if spell.scares and casting.can_scare(battle, model):
            await flee(battle, model, away_from(model, [self.caster.at]))

    async def _roll_hits(self, model: Model) -> None:
        amount = formula(self.spell.hits)
        side = self.caster.side
        number = int(amount.plus)
        if amount.count:
            number += await Roll(f"hits: {amount}", amount.count, amount.sides, side=side)
        attack = casting.attack_on(self.battle, self.caster, self.spell, model)
        dice = await roll_to_hit(attack, number, side, ["Ballistic Skill alone"])
        if hits := [attack.hit for die in dice if die >= attack.need]:
            await self._hit(model, hits)
        else:
            self.battle.record("spell", f"{self.spell.title} misses {model.name}.", side=side)

    async def _hit(self, model: Model, hits: list[Hit]) -> None:
        harm = await resolve(self.battle, model, hits, None, caster=self.caster)
        await self._record(harm)

    async def _inflict(self, model: Model) -> None:
        if self.spell.inflicts == "a wound":
            harm = await lose_wounds(self.battle, model, [PLAIN_WOUND], self.caster.side)
            await self._record(harm)
            return
        if self.spell.inflicts == "an injury":
            outcome = await self._injury(model, Outcome.OUT)
        elif injured(model, Outcome.STUNNED).has(Mark.STUNNED):
            outcome = Outcome.STUNNED
        else:
            outcome = Outcome.KNOCKED_DOWN
        await self._record(Harm(injured(model, outcome), outcome))

    async def _injury(self, model: Model, at_worst: Outcome) -> Outcome:
        defence = defence_of(warrior(model), AT_REST)
        side = self.caster.side
        return await roll_injuries(self.battle, model, [PLAIN_WOUND], side, defence, at_worst)

    async def _record(self, harm: Harm) -> None:
        victim = harm.victim
        caster = self.caster
        if self.spell.drains and harm.outcome >= Outcome.WOUNDED:
            self.battle.explain(f"{caster.name} gains a Wound by it.")
            caster = caster.but(wounds=caster.wounds + 1)
        text = f"{self.spell.title} hits {victim.name}{harm.words}."
        await suffer(self.battle, "spell", text, harm, None if victim.id == caster.id else caster)

    async def _backlash(self) -> None:
        caster = self.caster
        outcome = await self._injury(caster, Outcome.STUNNED)
        text = f"{caster.name} pays for the spell, and is {outcome.label.lower()}."
        await inflict(self.battle, caster, outcome, text)

    def _heal(self, model: Model) -> None:
        fallen = casting.healed(self.battle, self.caster, self.spell)
        changed = {friend.id: friend.without(*DOWN) for friend in fallen}
        whole = max(model.wounds, warrior(model).stats.w)
        changed[model.id] = changed.get(model.id, model).but(wounds=whole)
        text = f"{model.name} is healed"
        if fallen:
            text += f", and {listed([friend.name for friend in fallen])} can stand"
        self.battle.record("heal", f"{text}.", *changed.values(), side=model.side)

    async def _gift(self, model: Model) -> None:
        reasons = ["1 is out of action, 2–5 raise one characteristic, 6 raises all"]
        roll = await Roll("gift", side=model.side, reasons=reasons)
        if roll == GIFT_KILLS:
            await inflict(self.battle, model, Outcome.OUT, f"The gift destroys {model.name}.")
            return
        if roll == GIFT_RAISES_ALL:
            raised = CHARACTERISTICS
            what = "every characteristic"
        else:
            raised = (await _choose_gift(model),)
            what = label_of(raised[0])
        changes: dict[str, Any] = {name: 1 for name in raised if name != "w"}
        gift = Enchantment(self.spell.name, Effect(**changes), Lasts.BATTLE, model.side)
        gifted = enchanted(model, gift)
        if "w" in raised:
            gifted = gifted.but(wounds=model.wounds + 1)
        self.battle.record("spell", f"{model.name} gains +1 {what}.", gifted, side=model.side)


async def _choose_gift(model: Model) -> Characteristic:
    assert model.side is not None
    gifts = [Option(name, f"+1 {label_of(name)}", name) for name in CHARACTERISTICS]
    prompt = f"Which characteristic does {model.name} raise?"
    return await Decision(model.side, "gift", prompt, gifts, about=model.id)
