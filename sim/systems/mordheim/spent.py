"""What a warrior has only once in a battle, and has used."""

from sim.engine.battle import Battle
from sim.engine.parts import Model, Part
from sim.engine.saved import saved
from sim.systems.mordheim.warriors import warrior

# The keys of the effects that are good only once. Spells and the war horn are spent too.
CHARM = "charm"
ONE_RE_ROLL = "one_re_roll"
RELIC = "passes_first_test"


@saved("mordheim.spent")
class Spent(Part):
    """Its id is a model's. It is no mark, since it changes in the middle of that model's rolls."""

    things: tuple[str, ...] = ()


def has_left(battle: Battle, model: Model, key: str) -> bool:
    """`key` is one of an effect's keys."""
    return key in warrior(model).abilities.keys and not is_spent(battle, model, key)


def is_spent(battle: Battle, model: Model, thing: str) -> bool:
    return thing in battle.state(Spent, model.id).things


def spend(battle: Battle, model: Model, thing: str) -> None:
    spent = battle.state(Spent, model.id)
    battle.note(f"{model.name} uses up {thing}.", spent.but(things=(*spent.things, str(thing))))
