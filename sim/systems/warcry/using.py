"""Using an ability: whether it can be, on whom, what that would do, and doing it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from sim.engine.battle import Battle, Step
from sim.engine.decisions import Decision
from sim.engine.dice import Handful, Roll
from sim.engine.parts import CASUALTY, Model, Part
from sim.engine.saved import saved
from sim.engine.words import count
from sim.systems.warcry import boosts, figures, wording
from sim.systems.warcry import outcomes as does
from sim.systems.warcry.bonus import FriendsBonus
from sim.systems.warcry.boosts import Auras, mark_of
from sim.systems.warcry.fighters import Mark, fighter, side_of
from sim.systems.warcry.figures import amount
from sim.systems.warcry.harm import hurt
from sim.systems.warcry.measuring import ENGAGED, foes, near
from sim.systems.warcry.outcomes import Damage, Outcome, OutcomeOption
from sim.systems.warcry.state import Activation, hand
from sim.systems.warcry.talents import Talent

_LOWERED = {Mark.FRAIL: "Toughness", Mark.SLOWED: "Move"}


def unmet(battle: Battle, model: Model, talent: Talent) -> str:
    """What it needs and lacks, if anything."""
    state = battle.state(Activation)
    active = state.model == model.id
    reach = f'within {talent.near}"'
    match talent.needs:
        case "a takedown" if not (active and state.felled):
            return "must take an enemy down first"
        case "a wound" if not (active and state.damaged):
            return "must wound first"
        case "first round" if battle.clock.round > 1:
            return "only in the first round"
        case "half down":
            force = battle.force(model.side)
            if 2 * sum(other.where == CASUALTY for other in force) < len(force):
                return "half its warband must be down"
        case "enemy near" if not _enemies_near(battle, model, talent.near):
            return f"no enemy {reach}"
        case "no enemy near" if _enemies_near(battle, model, talent.near):
            return f"enemy {reach}"
        case "hurt friend near":
            if not any(map(_is_hurt, near(model, talent.near, battle.side(model.side)))):
                return f"no hurt friend {reach}"
    return ""


def _enemies_near(battle: Battle, model: Model, reach: int) -> list[Model]:
    if reach == ENGAGED:
        return foes(battle, model)
    return near(model, reach, battle.enemies(model.side))


def _is_hurt(model: Model) -> bool:
    return model.wounds < fighter(model).wounds


@dataclass(frozen=True)
class AbilityTarget:
    """One target. `lowered` is the mark of what it loses, where the user chooses that."""

    model: Model
    lowered: Mark | None = None


@dataclass
class AbilityUse:
    """A fighter's ability, paid for with dice of this value."""

    battle: Battle
    user: Model
    talent: Talent
    value: int

    def _amount(self, figure: str) -> int:
        return amount(figure, self.value)

    def targets(self) -> Iterator[Model]:
        battle = self.battle
        talent = self.talent
        user = self.user
        if talent.target == "self":
            others = [user]
        elif talent.on_enemy:
            others = battle.enemies(user.side)
        else:
            others = battle.side(user.side)
        only_heals = talent.heal and not (talent.lingers or talent.bonus or talent.wild_dice)
        for other in others:
            if only_heals and not _is_hurt(other):
                continue
            if talent.target == "self" or boosts.reaches(battle, user, talent, self.value, other):
                yield other

    def why_useless(self) -> str:
        """Why it would do nothing now, if so."""
        if self.talent.aura or self.talent.after_move or any(self.targets()):
            return ""
        if self.talent.target == "self":
            return "unhurt"
        if self.talent.on_enemy:
            return "no enemy in sight" if self.talent.visible else "no enemy in reach"
        return "no hurt friend in reach" if self.talent.heal else "no friend in reach"

    # What it would do

    def outcomes(self) -> Sequence[Outcome]:
        if self.talent.target == "self":
            return self._outcomes(AbilityTarget(self.user))
        if self.talent.on_all:
            return [
                each for model in self.targets() for each in self._outcomes(AbilityTarget(model))
            ]
        return [does.OneOf([offer.outcomes for offer in self._offers()])]

    def _offers(self) -> list[OutcomeOption[AbilityTarget]]:
        offers = []
        for model in self.targets():
            ways = {model.id: (f"{self.talent.name}: {model.name}", AbilityTarget(model))}
            if less := self._amount(self.talent.lowers):
                ways = {
                    f"{mark} {model.id}": (
                        f"−{less} {stat}: {model.name}",
                        AbilityTarget(model, mark),
                    )
                    for mark, stat in _LOWERED.items()
                }
            for key, (label, aimed) in ways.items():
                offers.append(
                    OutcomeOption(key, label, aimed, self._outcomes(aimed), target=model.id)
                )
        return offers

    def _outcomes(self, aimed: AbilityTarget) -> list[Outcome]:
        talent = self.talent
        model = aimed.model
        found: list[Outcome] = []
        if talent.harm:
            found.append(does.Harms(model, self._damage))
        if talent.heal:
            mean = does.mean_of(figures.odds(talent.heal, self.value))
            found.append(does.Heals(model, round(mean)))
        if aimed.lowered == Mark.FRAIL:
            found.append(does.Weakens(model, toughness=self._amount(talent.lowers)))
        elif aimed.lowered:
            found.append(does.Weakens(model, move=self._amount(talent.lowers)))
        if talent.bonus and talent.target == "self":
            found.append(does.GrantsActions(talent.bonus_kinds))
        elif talent.bonus:
            found.append(does.LendsActions(model, talent.bonus_kinds))
        if talent.lingers and not boosts.for_one_activation(talent):
            found.append(does.Changes(model, self._marked(model)))
        found += [does.GrantsWildDie()] * talent.wild_dice
        if talent.on and not talent.harm:
            return [replace(each, chance=does.at_least(talent.on)) for each in found]
        return found

    def _harm_of(self, face: int) -> str:
        talent = self.talent
        if talent.high_on and face >= talent.high_on:
            return talent.high_harm
        return talent.harm if face >= talent.on else ""

    @cached_property
    def _damage(self) -> Damage:
        if not self.talent.on:
            return figures.odds(self.talent.harm, self.value)
        one_die: dict[int, float] = defaultdict(float)
        for face in range(1, 7):
            for damage, chance in figures.odds(self._harm_of(face), self.value, face).items():
                one_die[damage] += chance / 6
        return does.summed(one_die, self._amount(self.talent.dice))

    def _marked(self, model: Model) -> Model:
        return model.marked(mark_of(self.user, self.talent), self.value)

    def boosted(self) -> Model:
        """Its user, once it is in force."""
        return self._marked(self.user)

    # Doing it

    async def use(self, opening: str, paid: Sequence[Part]) -> None:
        talent = self.talent
        if not (talent.aura or talent.after_move):
            await self.apply(opening, paid)
            return
        change: Part = self.boosted()
        if talent.aura:
            auras = self.battle.state(Auras)
            change = auras.but(raised=(*auras.raised, (mark_of(self.user, talent), self.value)))
        self._record(f"{opening}: {wording.about(talent)}.", change, *paid)

    async def apply(self, opening: str, paid: Sequence[Part]) -> None:
        talent = self.talent
        if talent.target == "self":
            chosen = [AbilityTarget(self.user)]
        elif talent.on_all:
            chosen = [AbilityTarget(model) for model in self.targets()]
        elif offers := self._offers():
            prompt = f"Choose a target for {talent.name}"
            chosen = [await Decision(side_of(self.user), "ability-target", prompt, offers)]
        else:
            chosen = []
        if not chosen:
            self._record(f"{opening}, but nobody is in reach.", *paid)
        for aimed in chosen:
            await self._apply_to(aimed, opening, paid)
            paid = ()
            opening = f"{self.user.name}'s {talent.name}"

    async def _apply_to(self, aimed: AbilityTarget, opening: str, paid: Sequence[Part]) -> None:
        talent = self.talent
        model = aimed.model
        on_whom = "" if model.id == self.user.id else f" on {model.name}"
        if talent.harm:
            damage = await self._roll_damage()
            ranged = self._amount(talent.within) > ENGAGED
            text = opening + on_whom
            hurt(self.battle, model.id, damage, text, *paid, source=self.user, ranged=ranged)
            model = self.battle.models[model.id]
            if not model.on_table or not (talent.lingers or talent.lowers):
                return
            paid = ()
        elif talent.on and await Roll(talent.name, side=self.user.side, need=talent.on) < talent.on:
            self._record(f"{opening}{on_whom}, and fails.", *paid)
            return
        words = []
        if talent.heal:
            healed = await self._healed(model)
            words.append(f"heals {count(healed.wounds - model.wounds, 'wound')}")
            model = healed
        if aimed.lowered:
            less = self._amount(talent.lowers)
            words.append(f"−{less} {_LOWERED[aimed.lowered]} this round")
            model = model.marked(aimed.lowered, model.count(aimed.lowered) + less)
        if talent.bonus:
            words.append(count(len(talent.bonus), "bonus action"))
            paid = *paid, *self._grant(model)
        if talent.lingers:
            words.append(wording.lingering(talent))
            model = self._marked(model)
        if talent.wild_dice:
            words.append(count(talent.wild_dice, "wild die", "wild dice"))
        self._record(f"{opening}{on_whom}: {'; '.join(words)}.", model, *paid)
        if talent.wild_dice:
            held = hand(self.battle, side_of(model))
            self.battle.note("It is kept for later.", held.but(wild=held.wild + talent.wild_dice))

    async def _roll_damage(self) -> int:
        talent = self.talent
        side = self.user.side
        if not talent.on:
            return await figures.roll(talent.harm, self.value, "damage", side)
        rolls = await Handful(talent.name, self._amount(talent.dice), side=side, need=talent.on)
        total = 0
        for face in rolls:
            total += await figures.roll(self._harm_of(face), self.value, "damage", side, face)
        return total

    async def _healed(self, model: Model) -> Model:
        most = await figures.roll(self.talent.heal, self.value, "healing", model.side)
        if model.wounds + most > fighter(model).wounds:
            self.battle.explain(f"It could heal {most}, but that is all it had lost.")
        return model.but(wounds=min(fighter(model).wounds, model.wounds + most))

    def _grant(self, model: Model) -> list[Part]:
        """Its user's bonus actions are part of the activation. A friend's come between."""
        kinds = self.talent.bonus_kinds
        reach = self._amount(self.talent.bonus_move)
        if model.id == self.user.id:
            return [self.battle.state(Activation).but(bonus=kinds, bonus_reach=reach)]
        self.battle.then(*(FriendsBonus(model.id, each, reach) for each in kinds))
        return []

    def _record(self, text: str, *parts: Part) -> None:
        self.battle.record("ability", text, *parts, side=self.user.side)


@saved("warcry.after-move")
class AfterMove(Step):
    """Abilities that lasted for one move end, and those that were waiting for a move act."""

    model: str

    async def run(self, battle: Battle) -> None:
        model = battle.models[self.model]
        for boost in boosts.marked_on(battle, model):
            talent = boost.talent
            model = battle.models[self.model]
            using = AbilityUse(battle, model, talent, boost.value)
            if talent.after_move and any(using.targets()):
                battle.note(f"{talent.name} is spent.", model.without(boost.mark))
                await using.apply(f"{model.name}'s {talent.name}", ())
            elif talent.lasts == "next action" and not talent.offensive:
                battle.note(f"{talent.name} is spent.", model.without(boost.mark))
