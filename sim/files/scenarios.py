"""Reads a scenario file, and refuses one that could not be played."""

from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from os import PathLike, fspath
from pathlib import Path
from typing import Any, TypeVar

from sim.engine.battle import Battle
from sim.engine.dice import Dice
from sim.engine.errors import BadInput
from sim.engine.parts import KINDS, Marker, Model, Piece, Terrain
from sim.engine.rule import Force, Rule, Scenario, System
from sim.engine.study import Study
from sim.engine.table.heights import surfaces
from sim.engine.table.legality import faults
from sim.engine.words import RIVAL, spoken, unnumbered
from sim.files import catalogue, features, rosters
from sim.files.disk import blaming, read_toml
from sim.files.missions import mission_in
from sim.files.scenario_format import MOST, TABLE_SIDES, PieceEntry, ScenarioFile, TerrainEntry
from sim.files.schema import choose, read_as
from sim.files.settings import apply_setting
from sim.files.sizes import resized
from sim.files.starts import started
from sim.files.values import slug, tidy_keys
from sim.geometry.plane import Pose
from sim.home import ROSTERS, SCENARIOS
from sim.rules.dice_tables.rule import DiceTables

T = TypeVar("T")


def load_scenario(
    name: str | PathLike[str], settings: Sequence[str] = (), *, swap: bool = False
) -> Scenario:
    """A bundled scenario or a file, with `--set` changes applied."""
    path = catalogue.locate(fspath(name), SCENARIOS, "scenario")
    with blaming(path):
        data = {"name": path.stem} | tidy_keys(read_toml(path))
        if rosters.is_roster(data):
            raise BadInput("it is a roster, not a scenario. Name it under [[forces]] in one.")
        if features.is_feature(data):
            raise BadInput("it is a feature, not a scenario. Name it under [[terrain]] in one.")
        rosters.check_format(data, rosters.FORMAT)
        _inline_rosters(data, path.parent)
        features.inline(data, path.parent)
        _apply_settings(data, settings)
        if swap:
            data["swap"] = data.get("swap") is not True
        return read_scenario(data)


def changed_scenario(scenario: Scenario, settings: Sequence[str]) -> Scenario:
    """The same scenario with more `--set` changes."""
    data = deepcopy(dict(scenario.source))
    _apply_settings(data, settings)
    return read_scenario(data)


def _apply_settings(data: dict[str, Any], settings: Sequence[str]) -> None:
    for setting in settings:
        apply_setting(data, setting)
        _inline_rosters(data, Path())
        features.inline(data, Path())


def read_scenario(data: dict[str, Any], *, check: bool = True) -> Scenario:
    """A scenario from its whole data, with tidy keys and its rosters inside it.

    Without `check`, one that reads well is returned even if it could not be played.
    """
    rosters.check_format(data, rosters.FORMAT)
    for key, most in MOST.items():
        if isinstance(data.get(key), list) and len(data[key]) > most:
            raise BadInput(
                f"{key}: there are {len(data[key])} entries, and the limit is {most}. Remove some."
            )
    features.inline(data, None)
    file = read_as(ScenarioFile, data)
    least, most_inches = TABLE_SIDES
    if not least <= min(file.table) <= max(file.table) <= most_inches:
        raise BadInput(
            f'table: {file.table[0]:g}×{file.table[1]:g}" is outside {least:g} to {most_inches:g}" '
            'a side. A bare number is inches: write feet as "4ft".'
        )
    if (bases := sum(entry.files * entry.ranks for entry in file.pieces)) > MOST["pieces"]:
        most = MOST["pieces"]
        raise BadInput(f"pieces: there are {bases} bases, and the limit is {most}. Remove some.")
    system, rules = _rules(file)
    terrain = tuple(_terrain(entry, n) for n, entry in enumerate(file.terrain, 1))
    markers = tuple(
        Marker(
            m.name or spoken(m.id or m.kind),
            slug(m.kind),
            m.base,
            m.at,
            0.0 if m.under else surfaces(terrain, m.at)[-1],
            id=m.id or f"marker-{n}",
        )
        for n, m in enumerate(file.markers, 1)
    )
    rules += tuple(filter(None, [mission_in(file, system, terrain, markers)]))
    scenario = Scenario(
        file.name or "Untitled",
        file.table,
        system,
        rules,
        terrain,
        tuple(model for n, entry in enumerate(file.pieces, 1) for model in _models(entry, n)),
        markers,
        _forces(file, system),
        file.layout,
        file.ground,
        file.briefing,
        file.swap,
        data,
    )
    scenario = started(scenario, file.start)
    if check:
        check_scenario(scenario)
    return scenario


def _inline_rosters(data: dict[str, Any], folder: Path) -> None:
    forces = data.get("forces")
    for n, force in enumerate(forces if isinstance(forces, list) else (), 1):
        if isinstance(force, dict) and isinstance(name := force.get("roster"), str):
            with blaming(f"forces[{n}].roster"):
                path = catalogue.locate(name.strip(), ROSTERS, "roster", folder)
                force["roster"] = rosters.read_roster(path)


def _chosen(typed: str, known: Mapping[str, T], what: str, place: str) -> T:
    try:
        return choose(typed, known, what)
    except ValueError as error:
        raise BadInput(f"{place}: {error}") from None


def _rules(file: ScenarioFile) -> tuple[System, tuple[Rule, ...]]:
    kind = _chosen(file.system, catalogue.systems(), "system", "system") if file.system else Study
    system = read_as(kind, file.rules.get(kind.id, {}), f"rules.{kind.id}")
    rules: list[Rule] = []
    for id, options in file.rules.items():
        if id != kind.id and options is not False:
            known = catalogue.rules()
            try:
                rule = _chosen(id, known, "rule", f"rules.{id}")
            except BadInput as error:
                raise BadInput(f"{error} For a rule of your own, add --rules DIR.") from None
            rules.append(read_as(rule, {} if options is True else options, f"rules.{id}"))
    if tables := [
        replace(t, id=slug(t.id or t.name) or f"table-{n}") for n, t in enumerate(file.tables, 1)
    ]:
        rules.append(DiceTables(tuple(tables)))
    return system, tuple(rules)


def _terrain(entry: TerrainEntry, number: int) -> Terrain:
    place = f"terrain[{number}]" + (f" ({entry.id})" if entry.id else "")
    entry, outline, parts = features.unpack(entry, place)
    kind = _chosen(entry.kind, {kind: kind for kind in KINDS}, "kind", f"{place}.kind")
    variety = ""
    if entry.type:
        types = {name: name for name in KINDS[kind].types}
        variety = _chosen(entry.type, types, f"type of {kind}", f"{place}.type")
    if entry.facing and not entry.at:
        raise BadInput(f"{place}.facing: it needs `at`, the point to turn about. Add that.")
    pose = Pose(entry.at or (0, 0), entry.facing)
    shape = outline.placed(pose) if entry.at and not parts else outline
    id = entry.id or f"{kind}-{number}"
    piece = Terrain.standing(id, entry.name or spoken(id), kind, shape, variety)
    if parts:  # It keeps its turn, so that its art lies the way it does.
        return piece.built_from(parts).but(pose=pose.moved_to(pose.place(piece.at)))
    return piece


def _models(entry: PieceEntry, number: int) -> Iterator[Model]:
    id = entry.id or f"piece-{number}"
    model = Model(entry.name or spoken(id), entry.side, entry.base, id=id)
    if entry.files * entry.ranks == 1:
        yield model.moved(entry.at, entry.facing)
        return
    pose = Pose(entry.at, entry.facing)
    for n in range(entry.files * entry.ranks):
        rank, file = divmod(n, entry.files)
        across = (file - (entry.files - 1) / 2) * entry.base.width
        back = (rank - (entry.ranks - 1) / 2) * entry.base.depth
        yield model.but(id=f"{id}-{n + 1}", unit=id).moved(
            pose.place((across, -back)), entry.facing
        )


def _forces(file: ScenarioFile, system: System) -> tuple[Force, ...]:
    if isinstance(system, Study):
        if file.forces:
            raise BadInput('forces: a terrain study has none. Add a system, such as "mordheim".')
        return ()
    if len(file.forces) != 2:
        raise BadInput(f"forces: a game needs two [[forces]], and there are {len(file.forces)}.")
    if file.pieces:
        raise BadInput("pieces: they have no stat lines, so only a terrain study takes them.")
    forces = []
    for side, entry in enumerate(file.forces):
        with blaming(f"forces[{side + 1}].roster"):
            force = rosters.muster(dict(entry.roster), system, side)
        if entry.zone and not entry.zone.on_table(file.table):
            raise BadInput(f"forces[{side + 1}].zone: it lies off the table. Move it on.")
        if entry.size:
            with blaming(f"forces[{side + 1}].size"):
                roster = resized(dict(entry.roster), system.id, entry.size - len(force.models))
                force = rosters.muster(roster, system, side)
        forces.append(
            replace(
                force,
                name=entry.name or force.name,
                zone=entry.zone,
                first=entry.first,
                head_start=entry.head_start,
                role=entry.role,
            )
        )
    if forces[0].first and forces[1].first:
        raise BadInput("forces[2].first: both forces would go first. Keep it on one.")
    if forces[0].name == forces[1].name:
        forces[1] = replace(forces[1], name=f"{RIVAL} {forces[1].name}")
    return forces[0], _told_apart(forces[1], forces[0])


def _told_apart(force: Force, other: Force) -> Force:
    """With a word before each name that the other force uses too, whatever its number."""
    theirs = {unnumbered(model.name)[0].casefold() for model in other.models}
    taken = theirs | {unnumbered(model.name)[0].casefold() for model in force.models}
    models = []
    for model in force.models:
        shared = unnumbered(model.name)[0].casefold() in theirs
        while shared:
            profile = model.profile and model.profile.prefixed(RIVAL)
            model = model.but(name=f"{RIVAL} {model.name}", profile=profile)
            shared = unnumbered(model.name)[0].casefold() in taken
        models.append(model)
    return replace(force, models=tuple(models))


def check_scenario(scenario: Scenario) -> None:
    groups: dict[str, Sequence[Piece]] = {
        "terrain": scenario.terrain,
        "pieces": scenario.pieces,
        "markers": scenario.markers,
        "start.models": scenario.placed,
    }
    places: dict[str, str] = {}
    for key, pieces in groups.items():
        for piece in pieces:
            if piece.id in places:
                raise BadInput(f"{key} ({piece.id}): this id is used twice. Give each its own.")
            places[piece.id] = f"{key} ({piece.id})"
    _ = scenario.hooks  # Installing them refuses a rule that needs what its system lacks.
    battle = Battle(scenario, Dice(0))
    battle.record("set-up", "", *scenario.terrain, *scenario.pieces, *scenario.markers)
    battle.record("set-up", "", *scenario.placed)
    for culprit, cause in faults(battle):
        place = places[culprit.id] if culprit else "start.models" if scenario.placed else "terrain"
        raise BadInput(f"{place}: {cause}. Move it.")
    for rule in (*scenario.rules, scenario.system):
        rule.check(scenario)
