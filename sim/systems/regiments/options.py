"""The numbers that a designer might tune, under `[rules.old-world]` or `[rules.fantasy-8th]`."""

from dataclasses import dataclass
from typing import ClassVar

from sim.engine.battle import Battle
from sim.engine.rule import Inches, System, option
from sim.systems.regiments.editions import Edition


@dataclass(frozen=True)
class Options(System):
    edition: ClassVar[Edition]

    rounds: int = option(6, "How many rounds the battle lasts", least=1, most=100)
    random_length: bool = option(False, "After round 5 or later, 10+ on D6 plus the round ends it")
    no_mans_land: Inches = option(24.0, "The ground between the deployment zones", least=2)
    general_range: Inches = option(12.0, "How far the General lends his Leadership", least=0)
    march_block: Inches = option(8.0, "An enemy this near forces a test to march", least=0)
    panic_range: Inches = option(6.0, "How near a friend's fate causes Panic", least=0)
    general_points: int = option(100, "Victory points for the enemy General", least=0)
    margin: int = option(100, "The lead in victory points that wins", least=1)


def options(battle: Battle) -> Options:
    system = battle.scenario.system
    assert isinstance(system, Options)
    return system


def edition(battle: Battle) -> Edition:
    return options(battle).edition
