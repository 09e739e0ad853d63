"""The abilities that a fighter is offered, and paying for one with dice."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import ClassVar

from sim.engine.battle import Battle, Step
from sim.engine.decisions import Decision
from sim.engine.offers import Offer, Preview
from sim.engine.parts import Model
from sim.engine.queries.spending import Spend
from sim.engine.ranges import Range
from sim.engine.saved import saved
from sim.engine.words import capital, inches
from sim.systems.warcry import wording
from sim.systems.warcry.boosts import for_one_activation
from sim.systems.warcry.fighters import Mark, Runemark, fighter, side_of
from sim.systems.warcry.figures import amount, by_value
from sim.systems.warcry.hooks import TRIPLE, Abilities, Ability, Action, Use
from sim.systems.warcry.measuring import hidden_by, near
from sim.systems.warcry.outcomes import Inspires, OneOf, OutcomeOption
from sim.systems.warcry.state import SET_NAMES, Activation, hand, set_name
from sim.systems.warcry.talents import SET_SIZES, Talent
from sim.systems.warcry.using import AbilityUse, unmet

INSPIRING_REACH = 6.0
HIGHEST_VALUE = 6


def core(battle: Battle, query: Abilities) -> Iterator[Ability]:
    model = query.model
    profile = fighter(query.model)
    for talent in profile.abilities.values():
        # It is hidden, and not greyed, since every fighter has Reckoning and can seldom use it.
        hidden = talent.needs == "half down" and unmet(battle, model, talent)
        if talent.cost != "reaction" and not hidden:
            yield _ability(battle, model, talent)
    if profile.has(Runemark.HERO):
        yield _inspiring_presence(battle, model)


def _ability(battle: Battle, model: Model, talent: Talent) -> Ability:
    size = SET_SIZES[talent.cost]
    best = AbilityUse(battle, model, talent, _best_value(battle, model, talent))
    reach = amount(talent.within, best.value)
    return Ability(
        talent.name,
        size,
        wording.about(talent),
        partial(_use, talent),
        _too_late(battle, model, talent) or unmet(battle, model, talent) or best.why_useless(),
        talent.by_value,
        lambda value: AbilityUse(battle, model, talent, value).outcomes(),
        None if talent.target == "self" else Range(talent.name, model.footprint, reach),
        talent,
    )


def _best_value(battle: Battle, model: Model, talent: Talent) -> int:
    """The highest value that could pay. Until the dice are chosen, only its reach needs one."""
    if not by_value(talent.within):
        return HIGHEST_VALUE
    sets = hand(battle, side_of(model)).sets
    able = (value for size, value in sets if size >= SET_SIZES[talent.cost])
    return max(able, default=HIGHEST_VALUE)


def _too_late(battle: Battle, model: Model, talent: Talent) -> str:
    """An ability that only improves actions is no use once they are spent."""
    state = battle.state(Activation)
    if state.model != model.id or state.actions or talent.bonus or talent.heal:
        return ""
    for_its_actions = talent.after_move or (talent.lingers and for_one_activation(talent))
    return "no actions left" if for_its_actions else ""


async def _use(talent: Talent, battle: Battle, use: Use) -> None:
    await AbilityUse(battle, use.model, talent, use.value).use(use.opening, use.paid)


def _inspiring_presence(battle: Battle, model: Model) -> Ability:
    friends = _inspirable(battle, model)
    return Ability(
        "Inspiring Presence",
        TRIPLE,
        f"a visible friend within {inches(INSPIRING_REACH)} activates next",
        _inspire,
        "" if friends else "no friend to inspire",
        outcomes=lambda _: [OneOf([[Inspires(friend)] for friend in friends])],
        range=Range("Inspiring Presence", model.footprint, INSPIRING_REACH),
    )


def _inspirable(battle: Battle, model: Model) -> list[Model]:
    fresh = (m for m in battle.side(model.side) if not m.has(Mark.DONE, Mark.WAITING))
    return [m for m in near(model, INSPIRING_REACH, fresh) if not hidden_by(battle, model, m)]


async def _inspire(battle: Battle, use: Use) -> None:
    offers = [
        OutcomeOption(
            friend.id, f"Inspire {friend.name}", friend, [Inspires(friend)], target=friend.id
        )
        for friend in _inspirable(battle, use.model)
    ]
    friend = await Decision(side_of(use.model), "inspire", "Who activates next?", offers)
    state = battle.state(Activation).but(inspired=friend.id)
    text = f"{use.opening}: {friend.name} activates next."
    battle.record("ability", text, *use.paid, state, side=friend.side)


def abilities_of(battle: Battle, model: Model) -> list[Ability]:
    return battle.gather(Abilities(model))


def payers(battle: Battle, model: Model, ability: Ability) -> Sequence[int]:
    """The sets that could pay, counting from 1, with the natural choice first.

    That is the smallest set: of its highest value if the value matters, and else of its lowest.
    """
    able = []
    for number, (size, value) in enumerate(hand(battle, side_of(model)).sets, 1):
        if size >= ability.size:
            able.append((size, -value if ability.by_value else value, number))
    return [number for _, _, number in sorted(able)]


def ability_offers(battle: Battle, model: Model) -> Iterator[Offer[Step]]:
    """Only those for which the side has dice: the rest would crowd the menu."""
    sets = hand(battle, side_of(model)).sets
    if not any(size > 1 for size, _ in sets):
        return
    for ability in abilities_of(battle, model):
        if not (able := payers(battle, model, ability)):
            continue
        if ability.barred:
            yield Offer(ability.key, ability.name, barred=ability.barred, range=ability.range)
            continue
        paid = partial(UseAbility, model.id, ability.key)
        lines = [capital(ability.about), f"Needs a {SET_NAMES[ability.size]} or better"]
        yield Spend(
            ability.key,
            ability.name,
            paid(able[0]),
            able,
            paid,
            hint=set_name(*sets[able[0] - 1]),
            range=ability.range,
            explain=partial(Preview, ability.name, lines),
        )


@saved("warcry.ability")
class UseAbility(Action):
    kind: ClassVar[str] = "ability"

    model: str
    ability: str
    dice: int

    async def run(self, battle: Battle) -> None:
        model = battle.models[self.model]
        ability = next(a for a in battle.gather(Abilities(model)) if a.key == self.ability)
        held = hand(battle, side_of(model))
        size, value = held.sets[self.dice - 1]
        opening = f"{model.name} uses {ability.name} ({set_name(size, value)})"
        await ability.use(battle, Use(model, value, (held.spent(self.dice),), opening))
