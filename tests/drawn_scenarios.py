"""Scenarios drawn at random from everything that a file may say, the ends of each range above all.

Options and roster entries are drawn from their dataclasses, so a new one is covered unasked.
"""

import copy
from dataclasses import fields
from functools import cache, partial
from random import Random
from typing import get_args, get_type_hints

import shapely

from sim.engine.amounts import formula
from sim.engine.errors import BadInput
from sim.engine.parts import KINDS
from sim.files import catalogue, rosters
from sim.files.scenario_format import TABLE_SIDES, MarkerEntry, PartEntry, PieceEntry
from sim.files.scenarios import load_scenario, read_scenario
from sim.files.starts import Placing
from sim.geometry.outline import polygons_in
from sim.geometry.plane import along
from sim.home import FEATURES, ROSTERS
from sim.rules.dice_tables.format import Row, Table
from tests.drawn_missions import MISSION_CHANGES
from tests.drawn_values import books_of, draw_base, vary
from tests.tables import bundled_scenarios

GAME_LENGTHS = "rounds", "turns"
"""Options that the caller caps, since they decide how long a game takes to play."""
MOST_ALIKE = 12
"""A larger count is seldom kept, since a crowd takes long to play."""

DICE = "D2", "D6", "2D6", "D66", "D100", "3D6-10"
MARKERS = "objective", "treasure", "relic", "flag"


def draw_scenario(seed, most_rounds):
    """The data of a scenario file that loads, and the words of each refusal on the way to it.

    It is built up change by change, and a change that is refused is taken back. That leaves it at
    the edge of what the loader accepts. Whole files drawn at once would nearly all be refused.
    """
    rng = Random(f"drawn scenario {seed}")
    refusals = []

    def loads(data):
        try:
            read_scenario(_capped(data, most_rounds))
        except BadInput as refusal:
            refusals.append(str(refusal))
            return False
        return True

    start = rng.choice([_bundled_table, _bare_table, _bare_table])
    while not loads(data := start(rng)):
        pass
    for change in _changes(rng, data):
        changed = copy.deepcopy(data)
        change(rng, changed)
        if changed != data and loads(changed):
            data = changed
    return data, refusals


def _changes(rng, data):
    rules = [id for id in catalogue.rules() if id in data["rules"] or rng.random() < 0.35]
    rng.shuffle(rules)  # One may need another to be there first.
    changes = [partial(_add_rule, id=id) for id in rules]
    changes += [_lay_out, _resize]
    changes += [_add_marker] * rng.choice([0, 0, 0, 4])
    changes += [_add_dice_table] * rng.choice([0, 0, 2, 4])
    if "system" in data:
        rules.append(data["system"])
        for side in (0, 1):
            changes += [partial(_vary_force, side=side)] * rng.choice([0, 1, 4])
            changes += [partial(_equip, side=side)] * rng.choice([0, 3, 10])
            changes += [partial(_add_zone, side=side)] * rng.choice([0, 0, 0, 1])
        changes += rng.choices(MISSION_CHANGES, k=rng.choice([0, 4, 16]))
        changes += [_place_model] * rng.choice([0, 0, 0, 5])
    for id in rules:
        changes += [partial(_vary_options, id=id)] * rng.choice([0, 1, 2])
    return changes


def _capped(data, most_rounds):
    if "system" in data:
        data["rules"].setdefault(data["system"], {})
    if set(data) & {"goals", "ending"}:
        ending = data.setdefault("ending", {})
        ending["rounds"] = min(ending.get("rounds", most_rounds), most_rounds)
        ending["roll-from"] = min(ending.get("roll-from", 0), ending["rounds"])
    for id, options in data["rules"].items():
        for field in fields(_rule(id)):
            if field.name in GAME_LENGTHS and (rounds := options.get(field.name, field.default)):
                options[field.name] = min(rounds, most_rounds)
    return data


# Tables


@cache
def _bundled(name):
    return dict(load_scenario(name).source)


def _bundled_table(rng):
    return {"rules": {}} | copy.deepcopy(_bundled(rng.choice(bundled_scenarios())))


def _lay_out(rng, data):
    data["layout"] = rng.choice(["file", "file", "seeded", "players"])
    data["swap"] = rng.random() < 0.3


def _resize(rng, data):
    if rng.random() < 0.15:
        data["table"][0] = rng.choice([data["table"][0] + 7.3, TABLE_SIDES[1]])


def _bare_table(rng):
    sides = *TABLE_SIDES, 12, 22, 24, 24, 30, 36, 36, 48, 48, 48, 72, 72, 37.7
    table = [rng.choice(sides), rng.choice(sides)]
    data = {"name": "Drawn", "table": table, "rules": {}, "terrain": _terrain(rng, table)}
    if rng.random() < 0.1:
        pieces = ({"at": _spot(rng, table)} for _ in range(rng.randint(0, 4)))
        data["pieces"] = [vary(rng, PieceEntry, piece, 0.25) for piece in pieces]
        return data
    system = rng.choice(list(catalogue.systems().values()))
    data["system"] = system.id
    names = rng.choices(list(rosters.bundled_rosters(system())), k=2)
    data["forces"] = [{"roster": rosters.read_roster(ROSTERS / f"{n}.toml")} for n in names]
    return data


def _spot(rng, table):
    return [round(rng.uniform(0.05, 0.95) * side, 2) for side in table]


def _terrain(rng, table):
    """Pieces that are on the table and apart, as the loader asks."""
    width, depth = table
    entries = []
    taken = []
    if rng.random() < 0.3:  # The roads that Tainted Copse needs.
        half = rng.choice([min(5, width / 2), width / 2])
        deep = rng.choice([min(6, depth / 2), depth / 4])
        for south in (0, depth - deep):
            taken.append(shapely.box(width / 2 - half, south, width / 2 + half, south + deep))
            entries.append({"kind": "road", "outline": _corners(taken[-1])})
    if rng.random() < 0.2:  # The piece that Special Feature needs.
        monolith = shapely.Point(width / 2, depth / 2).buffer(rng.choice([0.1, 2, 3]), 2)
        if not shapely.intersects(monolith, taken).any():
            taken.append(monolith)
            entries.append({"kind": "feature", "outline": _corners(monolith)})
    kinds = [*KINDS, *["forest", "jungle", "swamp", "rock", "building"] * 3]
    kinds.remove("feature")
    for _ in range(rng.choice([0, 3, 10, 30])):
        entry, shape = _piece(rng, rng.choice(kinds), table)
        inside = shape.is_valid and shapely.box(0, 0, *table).covers(shape)
        if inside and not shapely.intersects(shape, taken).any():
            entries.append(entry)
            taken.append(shape)
    return entries


def _piece(rng, kind, table):
    at = _spot(rng, table)
    if rng.random() < 0.15:
        name = rng.choice(list(catalogue.bundled(FEATURES)))
        entry = {"feature": name, "at": at, "facing": rng.uniform(0, 360)}
        alone = read_scenario({"table": table, "terrain": [dict(entry)]}, check=False)
        return entry, alone.terrain[0].shape.polygon
    shape = _shape(rng, at, table)
    entry = {"kind": kind, "outline": _corners(shape)}
    if KINDS[kind].types and rng.random() < 0.6:
        entry["type"] = rng.choice(KINDS[kind].types)
    if kind == "building":
        entry["floors"] = rng.randint(1, 6)
    elif rng.random() < 0.08:
        part = vary(rng, PartEntry, {"outline": _corners(shape)}, 0.5)
        part["bottom"] = min(part.get("bottom", 0), part.get("top", 1) / 2)
        entry["parts"] = [part]
    return entry, shape


def _shape(rng, at, table):
    if rng.random() < 0.08:  # Right across the table.
        return shapely.box(0, at[1], table[0], at[1] + rng.choice([0.05, 1, 4]))
    size = rng.choice([0.1, 1, 2, 3, 3, 5, 5, min(table) / 3])
    corners = rng.choice([3, 4, 7, 12, 40])
    dent = rng.choice([0, 0.3, 0.85])
    start = rng.uniform(0, 360)
    bearings = (start + 360 * n / corners for n in range(corners))
    return shapely.Polygon([along(at, way, size * rng.uniform(1 - dent, 1)) for way in bearings])


def _corners(shape):
    return shapely.get_coordinates(shape)[:-1].tolist()


def _add_marker(rng, data):
    marker = {"at": _spot(rng, data["table"]), "kind": rng.choice(MARKERS)}
    data.setdefault("markers", []).append(vary(rng, MarkerEntry, marker, 0.3))


# Forces and rules


def _roster(data, side):
    """A force's roster, with its dataclass and the key of its entries."""
    roster = data["forces"][side]["roster"]
    [key] = [k for k, v in roster.items() if isinstance(v, list) and v and isinstance(v[0], dict)]
    return _rule(data["system"]).roster, roster, key


def _equip(rng, data, side):
    """Give one entry a weapon, a rule or a spell: a bundled one, or its own with other numbers."""
    kind, roster, key = _roster(data, side)
    books = books_of(get_args(get_type_hints(kind)[key])[0])
    listed_under = rng.choice(list(books))
    rows = rng.choice(roster[key]).setdefault(listed_under, [])
    name = rng.choice(list(books[listed_under].book()))
    own = vary(rng, books[listed_under], {"name": f"own {name}", "like": name}, 0.08)
    rows.append(rng.choice([name, own]))


def _vary_force(rng, data, side):
    """Change one entry of a roster, or now and then field that entry alone."""
    kind, roster, key = _roster(data, side)
    entry = rng.choice(roster[key])
    vary(rng, kind, {key: [entry]}, rng.choice([0.1, 0.3]))
    if entry.get("count", 1) > MOST_ALIKE and rng.random() < 0.9:
        entry["count"] = MOST_ALIKE
    if rng.random() < 0.3:
        entry["base"] = draw_base(rng)
    if rng.random() < 0.08:
        roster[key] = [entry]


def _add_zone(rng, data, side):
    table = data["table"]
    zone = _shape(rng, _spot(rng, table), table).buffer(rng.choice([2, 6]), 1)
    zone &= shapely.box(0, 0, *table)
    data["forces"][side]["zone"] = _corners(polygons_in(zone)[0].exterior)


def _place_model(rng, data):
    forces = read_scenario(data, check=False).forces
    placing = {"id": rng.choice(rng.choice(forces).models).id, "at": _spot(rng, data["table"])}
    start = data.setdefault("start", {"models": [], "swap": data["swap"]})
    start["models"].append(vary(rng, Placing, placing, 0.25))


def _rule(id):
    return (catalogue.systems() | catalogue.rules())[id]


def _add_rule(rng, data, id):
    data["rules"].setdefault(id, {})


def _vary_options(rng, data, id):
    if id in data["rules"]:
        vary(rng, _rule(id), data["rules"][id], rng.choice([0.15, 0.4, 1]))


def _add_dice_table(rng, data):
    tables = data.setdefault("tables", [])
    table = vary(rng, Table, {"id": f"table-{len(tables) + 1}"}, 0.6)
    table["die"] = rng.choice(DICE)
    plain = [entry["kind"] for entry in data["terrain"] if "outline" in entry]
    table["each"] = rng.choice([*plain, "", "relic", "objective"])
    results = [int(result) for result in formula(table["die"]).odds() if result >= 0]
    lowest = min(formula(table["die"]).odds())
    cuts = sorted(rng.sample(results[:-1], min(3, len(results) - 1)))
    starts = [int(lowest), *(results[results.index(cut) + 1] for cut in cuts)]
    spans = zip(starts, [*cuts, results[-1]], strict=True)
    table["rows"] = {f"{low}-{high}": _row(rng, table, plain) for low, high in spans}
    tables.append(table)


def _row(rng, table, terrain_kinds):
    """Mostly without the effects that its table could not have."""
    row = vary(rng, Row, {}, 0.3)
    if rng.random() < 0.02:
        return row
    by_piece = table.get("per") != "model"
    on_terrain = table["each"] in terrain_kinds
    if not (by_piece and on_terrain):
        row = {key: value for key, value in row.items() if key not in ("drift", "turn", "swap")}
    if by_piece and not on_terrain:
        row.pop("remove", None)
    if row.get("hits") in ("0.5", "10D100", "1000"):
        del row["hits"]
    return row
