"""What the sheet says. All of it comes from what any scenario can be asked."""

from collections import Counter
from collections.abc import Container, Iterator, Sequence
from dataclasses import MISSING, dataclass, fields
from string import ascii_uppercase

import shapely

from sim.engine.battle import Battle
from sim.engine.game import Game
from sim.engine.goals import Bring, Hold, Leave, Reach
from sim.engine.parts import Model
from sim.engine.queries.display import Card, MissionWords, Notes, Zones
from sim.engine.queries.rulings import DeployZone
from sim.engine.rule import Rule, Scenario
from sim.engine.words import capital, inches
from sim.files.templates import plain
from sim.geometry.outline import Outline
from sim.geometry.plane import EPS, Size
from sim.lab.games import set_up
from sim.lab.sheet.chart import Chart, spot, terrain_key
from sim.lab.sheet.victory import victory
from sim.lab.story import unit_name
from sim.players.stakes import goals_of

_LAYOUTS = {
    "file": "Lay the terrain as on the map.",
    "seeded": "The terrain is scattered for each game. The map shows one way.",
    "players": "The players place the terrain in turn. The map shows one way.",
}


@dataclass(frozen=True)
class Line:
    """Models of one force that are all alike."""

    count: int
    name: str
    stats: Sequence[str]
    kit: str


@dataclass(frozen=True)
class Muster:
    name: str
    strength: str
    heads: Sequence[str]
    lines: Sequence[Line]


@dataclass(frozen=True)
class Contents:
    name: str
    game: str
    briefing: str
    chart: Chart
    key: Sequence[tuple[str, str, str]]
    """Each thing's mark on the map, its name, and its measurements."""
    setting_up: Sequence[str]
    victory: Sequence[str]
    forces: Sequence[Muster]
    rules: Sequence[tuple[str, str, str]]
    """Each rule's title, its words, and what this scenario changes in it."""
    verdict: str


def contents_of(scenario: Scenario, verdict: str, seed: int) -> Contents:
    bare = Game.start(scenario, seed).battle
    ready = set_up(scenario, seed) if scenario.forces else bare
    chart = Chart(scenario.table)
    deployment = list(_deployment(bare, chart))
    setting_up = [_LAYOUTS[scenario.layout], *(bare.gather(MissionWords("set-up")) or deployment)]
    chart.draw_terrain(list(ready.terrain.values()))
    key = [(str(n), *entry) for n, entry in enumerate(terrain_key(ready), 1)]
    key += _markers(ready, chart)
    if ready.markers.keys() - bare.markers.keys():
        setting_up.append("The lettered tokens are placed as the rules say. The map shows one way.")
    for model in bare.on_table():
        chart.draw(model.footprint.offset(0), f"model side{model.side}")
    if scenario.forces:
        _draw_goals(ready, chart)
        setting_up.append(_first_turn(scenario))
    how_to_win = list(victory(ready)) if scenario.forces else []
    width, depth = scenario.table
    game = f'{scenario.system.title if scenario.forces else "Terrain study"}, {width:g}×{depth:g}"'
    return Contents(
        name=scenario.name,
        game=game,
        briefing=scenario.briefing,
        chart=chart,
        key=key,
        setting_up=setting_up,
        victory=how_to_win,
        forces=[_muster(bare, side) for side in range(len(scenario.forces))],
        rules=list(_rules(scenario, {*setting_up, *how_to_win})),
        verdict=verdict,
    )


def _deployment(battle: Battle, chart: Chart) -> Iterator[str]:
    scenario = battle.scenario
    for side, force in enumerate(scenario.forces):
        if all(model.on_table for model in battle.force(side)) or scenario.under_way:
            yield f"{force.name} start where the map shows them."
        elif zones := battle.gather(DeployZone(side)):
            outline = zones[-1].outline
            chart.draw(outline.polygon, f"zone side{side}")
            yield f"{force.name} deploy {_where(outline, scenario.table)}."
        else:
            posts = [zone for zone in battle.gather(Zones()) if zone.side == side]
            places = []
            for post in posts:
                chart.draw(post.region, f"zone side{side}")
                centre = post.region.centroid
                chart.write((centre.x, centre.y), post.label, f"post side{side}")
                places.append(f"{post.label} about {spot((centre.x, centre.y))}")
            yield f"{force.name} deploy where their colour shows: {'; '.join(places)}."


def _where(zone: Outline, table: Size) -> str:
    west, south, east, north = zone.bounds
    width, depth = table
    if zone.polygon.area > (east - west) * (north - south) - EPS:
        strips = {
            "south": (0, 0, width, north, north),
            "north": (0, south, width, depth, depth - south),
            "west": (0, 0, east, depth, east),
            "east": (west, 0, width, depth, width - west),
        }
        for edge, (*bounds, deep) in strips.items():
            if tuple(bounds) == zone.bounds:
                return f"within {inches(deep)} of the {edge} edge"
    return f"in the shaded zone, from {spot((west, south))} to {spot((east, north))}"


def _first_turn(scenario: Scenario) -> str:
    if scenario.first_side is None:
        return "The first turn is settled as the rules say."
    return f"{scenario.side_name(scenario.first_side)} take the first turn, with no roll."


def _markers(battle: Battle, chart: Chart) -> Iterator[tuple[str, str, str]]:
    for n, marker in enumerate(battle.markers.values()):
        letter = ascii_uppercase[n % 26] + (str(n // 26) if n >= 26 else "")
        chart.draw(shapely.Point(marker.at).buffer(max(battle.scenario.table) / 50), "token")
        chart.write(marker.at, letter, "letter")
        yield (
            letter,
            capital(marker.name),
            spot(marker.at) + f" {inches(marker.z)} up" * bool(marker.z),
        )


def _draw_goals(battle: Battle, chart: Chart) -> None:
    table = shapely.box(0, 0, *battle.scenario.table)
    goals = [goal for side in (0, 1) for goal in goals_of(battle, side)]
    # A rule that words its own victory measures it exactly. Its goals only guide the computer.
    worded = any(rule.victory_clauses for rule in battle.scenario.rules)
    areas = [
        goal.area
        for goal in goals
        if isinstance(goal, Hold | Reach | Leave | Bring) and goal.area
        if not (worded and goal.own_score and not isinstance(goal, Hold))
    ]
    for region in dict.fromkeys(area.ground.offset(area.within) & table for area in areas):
        chart.draw(region, "goal")


def _muster(battle: Battle, side: int) -> Muster:
    scenario = battle.scenario

    def described(model: Model) -> tuple[str, tuple[str, ...], str, str | None]:
        card = scenario.system.card(battle, model)
        keywords = ", ".join(keyword.name for keyword in card.keywords)
        parts = card.subtitle, _weapons(card), keywords, *battle.gather(Notes(model))
        kit = ". ".join(part.rstrip(".") for part in parts if part)
        return unit_name(model), tuple(stat.value for stat in card.stats), kit, model.unit

    models = scenario.forces[side].models
    lines = [Line(n, *alike[:3]) for alike, n in Counter(map(described, models)).items()]
    heads = [stat.name for stat in scenario.system.card(battle, models[0]).stats]
    return Muster(scenario.side_name(side), scenario.strength(side), heads, lines)


def _weapons(card: Card) -> str:
    """A weapon with a whole profile of its own is spelt out. The rule book lists the others."""
    if len(card.columns) <= 2:
        return ", ".join(weapon.name for weapon in card.weapons)
    return ", ".join(
        f"{weapon.name} {weapon.figures[0]} "
        + " ".join(map("".join, zip(card.columns[1:], weapon.figures[1:], strict=True)))
        for weapon in card.weapons
    )


def _rules(scenario: Scenario, said_above: Container[str]) -> Iterator[tuple[str, str, str]]:
    for rule in (*scenario.rules, scenario.system):
        left_out = {*rule.idle_clauses(scenario), *rule.victory_clauses}
        texts = (text for id, text in rule.clauses.items() if id not in left_out)
        words = " ".join(text for text in texts if text not in said_above)
        changes = " ".join(_changes(rule))
        if words or changes:
            yield rule.title, words, changes


def _changes(rule: Rule) -> Iterator[str]:
    """A rule's words give its printed numbers, so each that differs here is spelt out."""
    for option in fields(rule):
        value = getattr(rule, option.name)
        about = option.metadata.get("about")
        if about and option.default is not MISSING and value != option.default:
            said = {True: "yes", False: "no"}[value] if isinstance(value, bool) else plain(value)
            yield f"{about}: {', '.join(map(str, said)) if isinstance(said, list) else said}."
