"""Refusing a mission that names what is not there, cannot be won, or is won before it begins."""

from collections.abc import Iterable, Iterator
from dataclasses import fields
from typing import Any

from sim.engine.amounts import formula
from sim.engine.battle import Battle
from sim.engine.dice import Dice
from sim.engine.errors import BadInput
from sim.engine.parts import BUILDING
from sim.engine.queries.rulings import DeployZone
from sim.engine.rule import Scenario
from sim.engine.table.places import Place, named, same_name
from sim.engine.turns import last_round
from sim.engine.words import count, listed, suggest
from sim.geometry.bases import Footprint
from sim.geometry.outline import Outline
from sim.rules.missions.deployment import ground_named
from sim.rules.missions.format import (
    ANY,
    BUILT_IN_PLACES,
    DICE,
    WHO,
    GoalEntry,
    number_of,
)
from sim.rules.missions.judging import break_point, markers_of, progress, quarry
from sim.rules.missions.plan import Layout, Stated, qualifies, seat_number, sides_in
from sim.rules.missions.sites import area_for, fronts_between, is_relative, sites, sites_of
from sim.rules.missions.state import Arrangement

_NEEDS = {
    "to": ("bring",),
    "off": ("bring",),
    "near": ("slay",),
    "contesting": ("slay",),
    "tested": ("claim",),
    "stays_held": ("hold",),
    "by_one": ("slay", "claim", "deed"),
    "in_one_round": ("slay", "claim", "deed"),
}
"""Keys that mean something only beside one of these verbs."""
_NO_LAST_ROUND = 1000
_SMALLEST_RADIUS = 0.5


def known_names(scenario: Scenario, mission: Layout) -> dict[str, list[str]]:
    """What each kind of field may name."""
    pieces: list[Place] = [*scenario.terrain, *scenario.markers]
    places = [zone.id for zone in mission.zones]
    places += [piece.id for piece in pieces]
    places += [piece.kind for piece in pieces]
    places += [tokens.kind for tokens in mission.tokens]
    roles = [seat.role for seat in mission.seats if seat.role]
    return {
        "place": list(dict.fromkeys((*places, *BUILT_IN_PLACES))),
        "role": roles,
        "who": [*roles, *WHO],
        "sort": [ANY, *scenario.system.sorts],
        "deed": list(scenario.system.deeds),
    }


def _entries(mission: Layout) -> Iterator[tuple[str, Any]]:
    """Each table of the mission, with its place in the file."""
    lists = {
        "forces": mission.seats,
        "goals": mission.goals,
        "tokens": mission.tokens,
        "reserves": mission.reserves,
    }
    for key, entries in lists.items():
        yield from ((f"{key}[{n}]", entry) for n, entry in enumerate(entries, 1))
    yield from ((f"markers ({id})", handling) for id, handling in mission.markers.items())
    yield "set-up", mission.set_up


def check_names(scenario: Scenario, mission: Layout) -> None:
    known = known_names(scenario, mission)
    for place, entry in _entries(mission):
        for field in (field for field in fields(entry) if "picks" in field.metadata):
            kind = field.metadata["picks"]
            value = getattr(entry, field.name)
            if kind == "place" and scenario.under_way:  # It may have been removed in play.
                continue
            allowed = [*known[kind], DICE] if field.name == "picks_zone" else known[kind]
            names = value if isinstance(value, tuple) else (value,)
            for name in filter(None, names):
                if not any(same_name(name, each) for each in allowed):
                    key = field.name.strip("_").replace("_", "-")
                    raise BadInput(f"{place}.{key}: {_unknown(kind, name, allowed, scenario)}")


def _unknown(kind: str, name: str, known: list[str], scenario: Scenario) -> str:
    game = scenario.system.title
    causes = {
        "place": f"no zone, marker or terrain has the id or kind {name!r}.",
        "role": f"no force has the role {name!r}.",
        "who": f"{name!r} is neither a role nor a way to name a side.",
        "sort": f"{game} has no sort of model called {name!r}.",
        "deed": f"{game} has no deed called {name!r}.",
    }
    mend = "Give a force that role." if kind == "role" and not known else suggest(name, known)
    return f"{causes[kind]} {mend}"


def check(scenario: Scenario, mission: Layout) -> None:
    if not scenario.forces:
        raise BadInput('goals: a mission needs a game. Add a system, such as "mordheim".')
    check_names(scenario, mission)
    if scenario.under_way:
        return
    battle = Battle(scenario, Dice(0))
    models = [model for force in scenario.forces for model in force.models]
    battle.record("set-up", "", *scenario.terrain, *scenario.markers, *models)
    for place, fault in (*_in_seats(battle, mission), *_in_tokens(mission)):
        raise BadInput(f"{place}: {fault}")
    for number, goal in enumerate(mission.stated, 1):
        for fault in _faults(battle, mission, goal):
            raise BadInput(f"goals[{number}]: {fault}")
    _check_outcome(battle, mission)


def _in_seats(battle: Battle, mission: Layout) -> Iterator[tuple[str, str]]:
    first, second = mission.seats
    if first.role and same_name(first.role, second.role):
        yield "forces[2].role", f"both forces are the {first.role}. Give each its own role."
    if min(len(first.deploy), len(second.deploy)) > 1 and len(first.deploy) != len(second.deploy):
        yield "forces[2].deploy", "one pick settles both zones. List as many as the first force."
    if mission.reserves and not battle.gather(DeployZone(0)):
        yield "reserves", "this game has reserves of its own. To use these, give each force a zone."
    for side in (0, 1):
        number = seat_number(battle, side)
        seat = mission.seats[number]
        place = f"forces[{number + 1}]"
        if seat.deploy and battle.scenario.forces[number].zone:
            yield f"{place}.deploy", "it has a zone as well. Keep one."
        for name in seat.deploy:
            if is_relative(name):
                yield f"{place}.deploy", f"{name!r} depends on where it deploys. Name an edge."
            elif not _holds_a_model(ground_named(battle, side, name, seat)):
                yield f"{place}.deploy", f"there is no room at {name!r}. Add `within`, such as 8."
        if not seat.garrison:
            continue
        for site in sites(battle, seat.garrison, side):
            if not site.piece or site.piece.kind != BUILDING:
                yield f"{place}.garrison", f"{site.name} is no building. Name one."


def _holds_a_model(ground: tuple[Outline, str] | None) -> bool:
    return bool(ground and not ground[0].polygon.buffer(-_SMALLEST_RADIUS).is_empty)


def _in_tokens(mission: Layout) -> Iterator[tuple[str, str]]:
    for number, entry in enumerate(mission.tokens, 1):
        if not entry.count or min(formula(entry.count).odds()) < 1:
            yield f"tokens[{number}].count", "there might be none. Make it at least 1."


def _faults(battle: Battle, mission: Layout, goal: Stated) -> Iterable[str]:
    entry = goal.entry
    if len(entry.verbs) > 1:
        return [f"it has {listed(list(entry.verbs))}. Give each a goal of its own."]
    for key, verbs in _NEEDS.items():
        if getattr(entry, key) and entry.verb not in verbs:
            written = key.replace("_", "-")
            return [f"`{written}` needs {listed(verbs, 'or')}. Add that, or remove it."]
    if not (entry.points or entry.wins or entry.reward):
        return ["it pays nothing. Add `points`, `wins` or `reward`."]
    if entry.off and not entry.to:
        return ["`off` needs `to`, the place to leave the table by. Add that."]
    last = min(last_round(battle) or _NO_LAST_ROUND, entry.until_round or _NO_LAST_ROUND)
    if entry.from_round > last:
        rounds = f"it starts in round {entry.from_round}, and ends in {last}"
        return [f"nobody can meet it: {rounds}. Lower `from-round`."]
    sides = sides_in(battle, entry.for_)
    faults = [*_in_markers(battle, mission, entry), *_too_many(battle, mission, goal, sides)]
    if entry.wins:
        for side in sides:
            faults += _won_already(battle, goal, side)
    return faults


def _in_markers(battle: Battle, mission: Layout, entry: GoalEntry) -> Iterator[str]:
    name = entry.bring or entry.claim
    markers = named(name, battle.markers.values())
    tokens = [each for each in mission.tokens if same_name(each.kind, name)]
    if name and not markers and not tokens:
        yield f"nobody can meet it: {name!r} is no marker or token. Name one."
    elif entry.bring:
        handlings = [*tokens, *(mission.markers.get(marker.id) for marker in markers)]
        if not any(handling and handling.carried for handling in handlings):
            yield f"nobody can meet it: {name!r} cannot be picked up. Give it `carried = true`."


def _too_many(battle: Battle, mission: Layout, goal: Stated, sides: list[int]) -> Iterator[str]:
    entry = goal.entry
    tokens = [t for t in mission.tokens if same_name(t.kind, entry.bring or entry.hold)]
    laid = sum(int(max(formula(each.count).odds())) for each in tokens)

    def most(side: int) -> int:
        if entry.slay:
            return len(quarry(battle, goal, side))
        if entry.bring:
            return laid + len(markers_of(battle, goal))
        if entry.hold:
            return laid + len(sites_of(battle, goal, side))
        lasting = tuple(sort for sort in entry.only if sort != "standing")
        return sum(qualifies(battle, model, lasting) for model in battle.force(side))

    if entry.verb in ("hold", "reach", "leave", "bring", "slay"):
        best = max(map(most, sides))
        need = max(1, number_of(entry.count, best))
        if need > best:
            what = {"hold": "place", "bring": "marker"}.get(entry.verb, "model")
            there = f"only {best}. Lower `count`" if best else "none that count. Name others"
            be = "is" if best == 1 else "are"
            yield f"nobody can meet it: it takes {count(need, what)}, and there {be} {there}."


def _won_already(battle: Battle, goal: Stated, side: int) -> Iterator[str]:
    entry = goal.entry
    won = "it is won before anyone moves"
    if entry.timing == "end-of-game" or entry.from_round > 1:
        return
    if not entry.verb:
        yield f'{won}, as it has no verb. Add one, or `when = "end-of-game"`.'
    elif entry.break_ and progress(battle, goal, side).have:
        left, least = break_point(battle, goal, side)
        yield f"{won}: the enemy starts with {left}, which is under {least}. Lower it."
    elif entry.reach or entry.leave:
        for each in _as_picked(battle):
            for zone in each.gather(DeployZone(side))[-1:]:
                for site in sites_of(each, goal, side):
                    area = area_for(goal, site)
                    if Footprint.of(zone.outline).within(area.within, area.ground):
                        who = f"the {entry.for_}" if entry.for_ else "a side"
                        yield f"{won}: {who} can deploy at {site.name}. Move one, or give it `for`."


def _as_picked(battle: Battle) -> Iterator[Battle]:
    """The table with each pick of zones."""
    mission = battle.scenario.rule(Layout)
    for pick in range(max(1, *(len(seat.deploy) for seat in mission.seats))):
        each = battle.copy()
        each.note("", Arrangement(zone=pick))
        zones = [zone.outline for side in (0, 1) for zone in each.gather(DeployZone(side))[-1:]]
        if zones:
            table = each.scenario.table
            each.note("", fronts_between(table, zones[0].centroid, zones[1].centroid))
        yield each


def _check_outcome(battle: Battle, mission: Layout) -> None:
    """Goals that are always met, and pay both sides alike, decide nothing."""
    deciding = [goal for goal in mission.goals if goal.wins or goal.points]
    if deciding and all(not goal.verb and not goal.for_ for goal in deciding):
        raise BadInput(
            "goals: nobody can win, as both sides always meet every goal. Add a verb, or `for`."
        )
    ending = mission.ending
    if ending.to_win and not any(goal.points > 0 for goal in mission.goals):
        raise BadInput(
            "ending.to-win: no goal gives points, so nobody can win by it. Add `points`."
        )
    if ending.roll_from and ending.roll_from > (last_round(battle) or _NO_LAST_ROUND):
        raise BadInput("ending.roll-from: the game is over by then. Lower it, or raise `rounds`.")
