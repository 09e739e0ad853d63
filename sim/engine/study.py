"""A terrain study: no game, only the rules that move terrain."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from sim.engine.battle import Battle, Step
from sim.engine.hooks import Hooks
from sim.engine.rule import Scenario, System
from sim.engine.turns import turn


@dataclass(frozen=True)
class Study(System):
    """Each round is one turn with nothing in it. It never ends, and asks nothing."""

    id: ClassVar[str] = "study"
    title: ClassVar[str] = "a terrain study"
    round_word: ClassVar[str] = "Turn"

    def install(self, hooks: Hooks) -> None:
        pass

    def round(self, battle: Battle) -> Sequence[Step]:
        return turn(None, ())


def is_study(scenario: Scenario) -> bool:
    return isinstance(scenario.system, Study)


def as_study(scenario: Scenario) -> Scenario:
    """A scenario with only its terrain, its loose pieces and the rules that move terrain."""
    rules = tuple(rule for rule in scenario.rules if rule.moves_terrain)
    layout = "seeded" if scenario.layout == "players" else scenario.layout
    source = {
        key: value
        for key, value in scenario.source.items()
        if key not in ("system", "forces", "start")
    }
    given = source.get("rules", {})
    source["rules"] = {rule.id: given[rule.id] for rule in rules if rule.id in given}
    source["layout"] = layout
    scenario = replace(scenario, placed=(), states=(), agenda=())
    return replace(scenario, system=Study(), rules=rules, forces=(), layout=layout, source=source)
