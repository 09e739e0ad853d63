"""Small battles of regiments, set out by hand."""

from dataclasses import replace

from sim.engine.game import Game
from sim.engine.offers import Answer
from sim.geometry.blocks import Block
from sim.systems.regiments.fights import Fights
from sim.systems.regiments.units import dressed, form_up, regiment
from tests.tables import rolling, running, scenario_of

OLD, EIGHTH = "old-world", "fantasy-8th"


def unit(x, y, facing=0, count=10, files=5, **entry):
    """Infantry on 1" bases, with the middle of the front edge at (x, y)."""
    plain = {"name": "Men", "count": count, "files": files, "base": "1x1", "points": 10}
    return (x, y, facing), plain | entry


def hero(x=0, y=0, facing=0, **entry):
    return unit(x, y, facing, 1, 1, **{"name": "Hero", "category": "character"} | entry)


FAR = unit(60, 46, 180, name="Reserves")


def battle_of(system, south, north=(FAR,), terrain=(), rules=None, army="", fights=(), seed=0):
    """Round 1, side 0 to play. Units are a1, a2, ... and b1, b2, ..."""
    forces = [
        {"roster": {"army": name, "units": [entry for _, entry in units]}}
        for name, units in ((army, south), ("", north))
    ]
    scenario = scenario_of(
        system=system, table=[72, 48], forces=forces, terrain=list(terrain), rules=rules or {}
    )
    battle = Game.start(scenario, seed).battle
    for each in form_up(list(battle.models.values())):
        x, y, facing = (south, north)[each.side][int(each.id[1:]) - 1][0]
        battle.note("", *dressed(battle, each.at(Block((x, y), facing, 0, 0))))
    battle.note("", battle.clock.but(round=1, turn=1, side=0), Fights(tuple(fights)))
    return battle


def mark(battle, id, name, value=1):
    battle.note("", *dressed(battle, regiment(battle, id).marked(name, value)))


def play(battle, *steps, dice=(), answers=()):
    """Run steps with exactly these dice. Each answer is an Answer or the key of a general offer."""
    game = running(battle, *steps)
    with rolling(game, *dice):
        game.advance()
        for answer in answers:
            game.answer(Answer(answer) if isinstance(answer, str) else answer)
            game.advance()
    return game


def rolled(battle, step, *dice):
    """Run one step, with these dice first and the seed's after. Gives every roll that it made."""
    start = len(battle.events)
    battle.dice = replace(battle.dice, typed=dice)
    running(battle, step).step()
    return [roll for event in battle.events[start:] for roll in event.dice]


def log(battle):
    return " ".join(event.text for event in battle.events if not event.quiet)


def step_once(battle, step, *dice, answers=()):
    """Run one step only, with exactly these dice. Gives each roll's label, dice and need."""
    start, game = len(battle.events), running(battle, step)
    with rolling(game, *dice):
        game.step()
        for answer in answers:
            game.answer(Answer(answer) if isinstance(answer, str) else answer)
    assert not game.pending, game.pending.prompt
    rolls = (roll for event in battle.events[start:] for roll in event.dice)
    return [(roll.label, len(roll.values), roll.need) for roll in rolls if roll.values]
