"""The tables and forces that the computer is tuned on, and others that it is only judged on."""

from dataclasses import dataclass
from functools import cache

from sim.engine.rule import Scenario
from sim.files.scenarios import load_scenario


@dataclass(frozen=True)
class Table:
    scenario: str
    settings: tuple[str, ...] = ()
    label: str = ""

    @property
    def title(self) -> str:
        return self.label or self.scenario


@cache
def scenario_of(table: Table, swap: bool = False) -> Scenario:
    return load_scenario(table.scenario, table.settings, swap=swap)


def _forces(first: str, second: str) -> tuple[str, str]:
    return f"forces.1.roster={first}", f"forces.2.roster={second}"


_SEEDED = "layout=seeded"
_RUINS = "benchmarks/scenarios/ruins.toml"
_TOWN = "benchmarks/scenarios/town-mordheim.toml"
_HOLD = "rules.hold-objective.objective=ruin", "rules.hold-objective.within=1"
_MORDHEIM = "system=mordheim", "rules.mordheim.rounds=8"

TUNING = {
    "mordheim": [
        Table("tainted-copse", (_SEEDED,)),
        Table("tainted-copse", (_SEEDED, *_forces("ratmen", "mercenaries"))),
        Table("tainted-copse", (_SEEDED, *_forces("mercenaries", "mercenaries"))),
        Table("tainted-copse", (_SEEDED, *_forces("undead", "ratmen"))),
        Table(_RUINS, (_SEEDED, *_MORDHEIM, *_forces("mercenaries", "ratmen"), *_HOLD)),
        Table(_TOWN),
        Table(_TOWN, _forces("undead", "mercenaries")),
        Table(_TOWN, _forces("ratmen", "ratmen")),
    ],
    "trench-crusade": [
        Table("cursed-relics", (_SEEDED,)),
        Table("cursed-relics", (_SEEDED, *_forces("heretic-legion", "new-antioch"))),
        Table("cursed-relics", (_SEEDED, "rules.cursed-relics.secret-orders=true")),
        Table(_RUINS, (_SEEDED, *_HOLD)),
    ],
    "warcry": [
        Table("sundered-scales-mire"),
        Table("sundered-scales-mire", _forces("jade-obelisk", "hunters-of-huanchi")),
        Table("sundered-scales-mire", ("rules.warcry.map=bloodbath",)),
        Table("sundered-scales-mire", ("rules.warcry.victory=treasure-hunters",)),
    ],
    "regiments": [
        Table("special-feature", (_SEEDED,)),
        Table("special-feature", (_SEEDED, *_forces("orcs-and-goblins", "empire"))),
        Table("lustrian-jungle", (_SEEDED,)),
        Table("lustrian-jungle", (_SEEDED, *_forces("empire", "lizardmen"))),
    ],
}
"""By the name of a file of weights. None is a bundled game's own table."""


def unseen() -> list[Table]:
    """Missions and match-ups that tuning never meets."""
    crossing = "rules.cross-the-table={within=2, to-win=25}"
    return [
        Table(_RUINS, (*_MORDHEIM, *_forces("mercenaries", "undead"), crossing), "Breakthrough"),
        Table(_RUINS, (*_MORDHEIM, *_forces("undead", "mercenaries")), "Street fight"),
        Table(_RUINS, ("rules.cross-the-table={within=12}",), "Over the top"),
        Table(_RUINS, ("rules.casualties={}",), "Trench raid"),
        Table("relic-wood", (), "Relic Wood"),
        Table("sundered-scales", ("rules.warcry.victory=no-quarter",), "No Quarter"),
        Table("sundered-scales", ("rules.warcry.victory=reaper",), "Reaper"),
        Table("special-feature", _forces("lizardmen", "orcs-and-goblins"), "Lizards and Orcs"),
        Table("special-feature", ("rules.cross-the-table={within=12, points=10}",), "Push on"),
        Table("lustrian-jungle", ("rules.hold-objective.objective=jungle",), "Hold the jungles"),
    ]
