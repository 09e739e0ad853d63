"""What the window shows of a fighter, a piece of terrain and a warband."""

from collections.abc import Iterator

from sim.engine.battle import Battle
from sim.engine.parts import CASUALTY, RESERVE, Model, Terrain
from sim.engine.queries.display import Card, Debrief, Health, Notes, Standing, Stat
from sim.engine.table.heights import bearer, parts_of
from sim.engine.words import capital, count, inches, listed
from sim.systems.warcry import boosts, keywords, stats, victory, wording
from sim.systems.warcry.activation import ready
from sim.systems.warcry.fighters import fighter
from sim.systems.warcry.harm import may_fall
from sim.systems.warcry.measuring import foes
from sim.systems.warcry.state import Standings, carried, victory_of


def card(battle: Battle, model: Model) -> Card:
    """The Strength in its stat line is that of its first weapon."""
    profile = fighter(model)
    weapon = profile.weapons[0]
    toughness, toughness_changes = stats.toughness(battle, model)
    strength, strength_changes = stats.strength(battle, model, weapon)
    return Card(
        model.name,
        f"{profile.group} group · {profile.points} points",
        (
            Stat.of("M", stats.move(battle, model), profile.move, stats.why_move(battle, model)),
            Stat.of("T", toughness, profile.toughness, toughness_changes.reasons),
            Stat.of("W", model.wounds, profile.wounds),
            Stat.of("S", strength, weapon.strength, strength_changes.reasons),
        ),
        keywords.COLUMNS,
        tuple(keywords.weapons(battle, model)),
        tuple(keywords.keywords(battle, model)),
    )


def health(battle: Battle, query: Health) -> Iterator[float]:
    yield query.model.wounds / fighter(query.model).wounds


def notes(battle: Battle, query: Notes) -> Iterator[str]:
    if isinstance(query.piece, Terrain):
        for part in parts_of(query.piece):
            types = "low terrain" if part.low else ", ".join(part.types)
            yield f"{capital(part.name or query.piece.kind)}: {types}, {inches(part.top)} high"
        return
    model = query.piece
    if not model.on_table:
        return
    for boost in boosts.in_force(battle, model):
        talent = boost.talent
        value = f" (value {boost.value})" if talent.by_value else ""
        yield f"{talent.name}{value}: {wording.lingering(talent) or wording.about(talent)}"
    if model.z:
        platform = bearer(battle.terrain.values(), model.at, model.z)
        where = f"On {platform.name}" if platform else "Climbing"
        risk = ", and may fall if attacked" if may_fall(battle, model) else ""
        yield f"{where}, {inches(model.z)} up{risk}"
    if token := carried(battle, model):
        yield f"Carrying {token.name}"
    if close := foes(battle, model):
        yield f"Fighting {listed([foe.name for foe in close])}"


def standing_of(battle: Battle, query: Standing) -> Iterator[str]:
    side = query.side
    force = battle.force(query.side)
    leads = battle.clock.round and not battle.result and battle.state(Standings).initiative == side
    if how := victory_of(battle):
        points = count(victory.score(battle, side), "point")
        yield f"{victory.NAMES[how]}: {points}" + (" · initiative" if leads else "")
    elif leads:
        yield "Has the initiative"
    places = [model.where for model in force]
    counts = []
    if battle.clock.phase == "Combat":
        counts.append(f"{len(ready(battle, side))} to activate")
    counts.append(f"{places.count(CASUALTY)} down")
    if RESERVE in places:
        counts.append(f"{places.count(RESERVE)} to come")
    yield ", ".join(counts)


def debrief(battle: Battle, query: Debrief) -> Iterator[tuple[str, str]]:
    for model in battle.force(query.side):
        fate = f"{model.wounds} of {count(fighter(model).wounds, 'wound')} left"
        yield model.name, "taken down" if model.where == CASUALTY else fate
