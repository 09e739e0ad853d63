"""Which of the conditions that special rules ask about hold for a model now."""

from sim.engine.battle import Battle
from sim.engine.parts import BUILDING, Model
from sim.systems.mordheim.abilities import AT_REST, FIGHTING, ON_THE_CHARGE, SHOOTING, Situation
from sim.systems.mordheim.fights import engaged, first_round, opponents
from sim.systems.mordheim.specials import When
from sim.systems.mordheim.warriors import DOWN, Mark, warrior

_INDOORS = BUILDING, "ruin"


def situation(battle: Battle, model: Model) -> Situation:
    if model.has(Mark.CHARGED) or engaged(battle, model):
        return in_a_fight(battle, model)
    return _with_place(battle, model, AT_REST)


def in_a_fight(battle: Battle, model: Model, charging: bool = False) -> Situation:
    """With `charging`, as it would be after a charge."""
    if charging:
        return _with_place(battle, model, ON_THE_CHARGE)
    now = {*FIGHTING}
    if model.has(Mark.CHARGED):
        now.add(When.CHARGING)
    if first_round(battle, model):
        now.add(When.FIRST_ROUND)
    if asks := warrior(model).abilities.asks:
        foes = opponents(battle, model)
        if When.CHARGED in asks and any(foe.has(Mark.CHARGED) for foe in foes):
            now.add(When.CHARGED)
        upright = [foe for foe in foes if not foe.has(*DOWN)]
        if When.OUTNUMBERED in asks and len(upright) > 1:
            now.add(When.OUTNUMBERED)
    return _with_place(battle, model, frozenset(now))


def in_shooting(battle: Battle, model: Model) -> Situation:
    """For the shooter, or its target."""
    return _with_place(battle, model, SHOOTING)


def _with_place(battle: Battle, model: Model, now: Situation) -> Situation:
    if When.INDOORS not in warrior(model).abilities.asks:
        return now
    inside = any(piece.shape.holds(model.at) for piece in battle.pieces(*_INDOORS))
    return now | {When.INDOORS} if inside else now
