"""The abilities that are in force on a fighter: those that have marked it, and auras in reach."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from sim.engine.battle import Battle
from sim.engine.parts import Model, Part
from sim.engine.queries.rulings import Bars
from sim.engine.saved import saved
from sim.systems.warcry.fighters import Mark, Weapon, fighter
from sim.systems.warcry.figures import amount
from sim.systems.warcry.measuring import hidden_by, near
from sim.systems.warcry.state import Activation
from sim.systems.warcry.talents import Talent

_USES = " uses "

# Older saves have a mark for each of these: its ability, and the value that one of the mark means.
_OLDER_MARKS: dict[str, tuple[str, int]] = {
    Mark.RUSHING: ("Rush", 1),
    Mark.ONSLAUGHT: ("Onslaught", 1),
    Mark.CLIMBER: ("Agile Climbers", 1),
    Mark.SHATTERING: ("Rock-shattering Blow", 1),
    Mark.HAMMERING: ("Hammering Strikes", 2),
    Mark.VENOM: ("Envenomed Weapons", 1),
}


@dataclass(frozen=True)
class Boost:
    """An ability in force, for better or worse, with the value of the dice that paid for it."""

    talent: Talent
    value: int = 0
    mark: str = ""

    def change(self, key: str) -> int:
        return amount(getattr(self.talent, key), self.value)


@saved("warcry.auras")
class Auras(Part):
    """Each as the mark that names its user and its ability, and a value."""

    raised: tuple[tuple[str, int], ...] = ()


def mark_of(user: Model, talent: Talent) -> str:
    """The mark that an ability leaves. Its count is the value of the dice that paid."""
    return f"{user.id}{_USES}{talent.key}"


def _source(battle: Battle, mark: str) -> tuple[Model, Talent] | None:
    id, _, key = mark.partition(_USES)
    user = battle.models.get(id)  # A position may have been edited since.
    talent = user and fighter(user).abilities.get(key)
    return (user, talent) if user and talent else None


def marked_on(battle: Battle, model: Model) -> list[Boost]:
    found = []
    for mark, value in model.marks.items():
        if _USES in mark and (source := _source(battle, mark)):
            found.append(Boost(source[1], value, mark))
        elif mark in _OLDER_MARKS:
            name, each = _OLDER_MARKS[mark]
            found.append(Boost(Talent.book()[name], value * each, mark))
    return found


def in_force(battle: Battle, model: Model) -> list[Boost]:
    found = marked_on(battle, model) if model.marks else []
    for mark, value in battle.state(Auras).raised:
        if (source := _source(battle, mark)) and reaches(battle, *source, value, model):
            found.append(Boost(source[1], value))
    return found


def reaches(battle: Battle, user: Model, talent: Talent, value: int, other: Model) -> bool:
    """Whether a fighter is one that an ability could be used on. Nobody is visible to itself."""
    is_enemy = other.side != user.side
    if not user.on_table or is_enemy != talent.on_enemy:
        return False
    if talent.runemark and not fighter(other).has(talent.runemark):
        return False
    if other.id == user.id:
        return talent.on_all and not talent.visible
    if not near(user, amount(talent.within, value), [other]):
        return False
    return not (talent.visible and hidden_by(battle, user, other))


def improves(battle: Battle, talent: Talent, weapon: Weapon, target: Model | None) -> bool:
    """Whether it changes an attack by the fighter that it is in force on."""
    if not talent.offensive or not talent.suits(weapon.melee):
        return False
    if talent.against_wounds and not (target and fighter(target).wounds >= talent.against_wounds):
        return False
    if talent.needs == "a wound" and talent.target == "self":
        return target is not None and target.id in battle.state(Activation).damaged
    return True


def ended(battle: Battle, model: Model, ends: Callable[[Talent], bool]) -> Model:
    """Without some of the abilities that have marked it."""
    return model.without(*(each.mark for each in marked_on(battle, model) if ends(each.talent)))


def for_one_activation(talent: Talent) -> bool:
    return talent.after_move or (talent.target == "self" and talent.lasts != "round")


def barring(battle: Battle, model: Model, action: str) -> list[str]:
    return [each.talent.name for each in in_force(battle, model) if action in each.talent.bars]


def bars(battle: Battle, query: Bars) -> Iterator[str]:
    return (f"barred by {name}" for name in barring(battle, query.model, query.action))
