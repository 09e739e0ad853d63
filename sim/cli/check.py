"""`birnam list` and `birnam check`."""

import sys
from collections import Counter, defaultdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Typer

from sim.cli import flags
from sim.engine.errors import BadInput
from sim.engine.words import listed

if TYPE_CHECKING:
    from sim.engine.rule import Scenario

commands = Typer()


@commands.command("list")
def list_bundled(json: flags.Json = False) -> None:
    """List the bundled scenarios, missions, rosters, features, rules and plans."""
    from dataclasses import fields

    from sim.files import catalogue, rosters
    from sim.files.disk import read_toml
    from sim.home import FEATURES, MISSIONS, ROSTERS, SCENARIOS
    from sim.players.plans import plans

    found: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for title, folder in (("scenarios", SCENARIOS), ("missions", MISSIONS)):
        for id, path in catalogue.bundled(folder).items():
            data = read_toml(path)
            found[title].append({"id": id, "name": data["name"], "system": data.get("system")})
    for id, path in catalogue.bundled(ROSTERS).items():
        data = rosters.read_roster(path)
        systems = [system.id for system in rosters.systems_of(data)]
        found["rosters"].append({"id": id, "name": data["name"], "systems": systems})
    for id, path in catalogue.bundled(FEATURES).items():
        data = read_toml(path)
        found["features"].append({"id": id, "name": data["name"], "kind": data["kind"]})
    for id, rule in (catalogue.rules() | catalogue.systems()).items():
        options = [field.name.replace("_", "-") for field in fields(rule)]
        found["rules"].append({"id": id, "name": rule.title, "options": options})
    for plan in plans().values():
        found["plans"].append({"id": plan.id, "name": plan.name, "about": plan.about})
    if json:
        flags.print_json(found)
        return
    for title, entries in found.items():
        print(title.capitalize())
        wide = 2 + max(len(entry["id"]) for entry in entries)
        wider = 2 + max(len(entry["name"]) for entry in entries)
        for entry in entries:
            id, name, detail = entry.values()
            detail = ", ".join(detail) if isinstance(detail, list) else detail or "terrain study"
            print(f"  {id:<{wide}}{name:<{wider}}{detail}")


@commands.command()
def check(
    file: Annotated[str, Argument(metavar="FILE", help="A scenario, roster, feature or save.")],
    settings: flags.Settings = None,
    json: flags.Json = False,
) -> None:
    """Validate a scenario, roster, feature or save, and say what was read."""
    from sim.files import catalogue, features, rosters
    from sim.files.disk import blaming
    from sim.files.opening import open_game
    from sim.files.saves import is_save
    from sim.files.scenarios import load_scenario
    from sim.files.values import slug
    from sim.home import FEATURES, ROSTERS
    from sim.lab.reaching import out_of_reach

    warnings: list[str] = []
    bundled = catalogue.bundled(ROSTERS) | catalogue.bundled(FEATURES)
    path = Path(file) if Path(file).is_file() else bundled.get(slug(file))
    if path and is_save(path):
        battle = open_game(file, settings=settings or ()).game.battle
        facts = _scenario_facts(battle.scenario) | {"kind": "save", "round": battle.clock.round}
        facts |= {"events": len(battle.events), "finished": bool(battle.result)}
    elif path and rosters.is_roster(data := rosters.read_roster(path)):
        facts = _roster_facts(path, data)
    elif path and features.is_feature(data):
        with blaming(path):
            feature = features.read_feature(data)
        facts = {"kind": "feature", "name": feature.name, "terrain": {feature.kind: 1}}
        facts["parts"] = len(feature.parts)
    else:
        scenario = load_scenario(file, settings or ())
        facts = _scenario_facts(scenario)
        warnings = out_of_reach(scenario)
    if settings and facts["kind"] != "scenario":
        raise BadInput(f"--set: it changes a scenario, and {file} is a {facts['kind']}. Drop it.")
    if json:
        flags.print_json(facts | {"warnings": warnings} if warnings else facts)
        return
    for warning in warnings:
        print(f"Warning: {warning}", file=sys.stderr)
    print(f"{file}: a valid {facts.pop('kind')}.")
    value: Any
    for key, value in facts.items():
        if key == "terrain":
            value = listed([f"{number} {name}" for name, number in value.items()])
        elif key == "table":
            value = f'{value[0]:g}×{value[1]:g}"'
        elif key == "forces":
            value = " against ".join(f"{force['name']} ({force['strength']})" for force in value)
        elif isinstance(value, list):
            value = ", ".join(value)
        if value not in ("", None):
            print(f"  {key:<10}{value}")


def _scenario_facts(scenario: "Scenario") -> dict[str, Any]:
    return {
        "kind": "scenario",
        "name": scenario.name,
        "system": scenario.system.id if scenario.forces else None,
        "table": list(scenario.table),
        "rules": [rule.id for rule in scenario.rules],
        "terrain": Counter(piece.kind for piece in scenario.terrain),
        "pieces": len(scenario.pieces),
        "forces": [
            {
                "name": force.name,
                "models": len(force.models),
                "points": scenario.cost(side),
                "strength": scenario.strength(side),
            }
            for side, force in enumerate(scenario.forces)
        ],
    }


def _roster_facts(path: Path, data: dict[str, Any]) -> dict[str, Any]:
    from sim.files import rosters
    from sim.files.disk import blaming

    with blaming(path):
        systems = rosters.systems_of(data)
        if not systems:
            raise BadInput("system: it names no game. Add one.")
        forces = [rosters.muster(data, system(), 0) for system in systems]
    return {
        "kind": "roster",
        "name": forces[0].name,
        "systems": [system.id for system in systems],
        "models": len(forces[0].models),
        "points": systems[0]().cost(forces[0].models),
        "names": list(dict.fromkeys(model.name for model in forces[0].models)),
    }
