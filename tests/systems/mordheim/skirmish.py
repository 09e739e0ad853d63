"""A small game of Mordheim with models stood exactly where a story needs them."""

from dataclasses import replace

from sim.engine.battle import Battle
from sim.engine.dice import Dice
from sim.engine.game import Game
from sim.engine.offers import Answer
from sim.engine.parts import Clock
from sim.systems.mordheim.fights import Fights
from tests.tables import piece, scenario_of

ROADS = piece("south", "road", [20, 0, 28, 6]), piece("north", "road", [20, 42, 28, 48])
HUMAN = {"m": 4, "ws": 3, "bs": 3, "s": 3, "t": 3, "w": 1, "i": 3, "a": 1, "ld": 7}


def man(x, y, *kit, marks=(), special=(), spells=(), base='1"', hero=False, where="table", **stats):
    """A warrior on a base an inch across, so that gaps are easy to reckon."""
    entry = {"stats": HUMAN | stats, "equipment": list(kit), "special": list(special)}
    entry |= {"base": base, "hero": hero, "spells": list(spells)}
    return entry, (x, y), dict.fromkeys(marks, 1), where


def skirmish(ours, theirs, terrain=(), rules=None, fights=(), goals=()):
    """Ours are a1, a2, ... and theirs b1, b2, ...; the first of each leads."""
    forces = [
        {
            "roster": {
                "name": name,
                "system": "mordheim",
                "warriors": [{"name": f"{name[0]}{n}", **m[0]} for n, m in enumerate(men, 1)],
            }
        }
        for name, men in (("Archers", ours), ("Bandits", theirs))
    ]
    mission = {"goals": list(goals)} if goals else {}
    scenario = scenario_of(
        system="mordheim", rules=rules or {}, terrain=list(terrain), forces=forces, **mission
    )
    models = [
        model.moved(at).but(marks=marks, where=where)
        for force, men in zip(scenario.forces, (ours, theirs), strict=True)
        for model, (_, at, marks, where) in zip(force.models, men, strict=True)
    ]
    state = Fights()
    for pair in fights:
        state = state.joined(*pair.split())
    battle = Battle(scenario, Dice(0))
    battle.record("set-up", "", *scenario.terrain, *models, state, Clock(1, 1, 0))
    return battle


def play(battle, *steps, dice="", answers=()):
    """Run steps until they end or ask more than `answers` covers, using exactly these dice."""
    battle.agenda = steps
    battle.dice = Dice(0, typed=tuple(float(die) for die in dice.split()))
    game = Game(battle)
    game.advance()
    for answer in answers:
        game.answer(Answer(*answer.split(" by ")) if isinstance(answer, str) else answer)
        game.advance()
    log = [f"{event.text} {event.rolls}" for event in battle.events]
    assert (battle.dice.typed, battle.dice.thrown) == ((), 0), f"dice not used exactly: {log}"
    battle.dice = replace(battle.dice, typed=())
    return game


def go(model, *points, how="move"):
    return Answer(how, model, points)


def state(battle, id):
    model = battle.models[id]
    if not model.on_table:
        return model.where
    states = "stunned", "knocked-down", "fleeing", "stuck", "trapped", "hidden"
    return next((mark for mark in states if model.has(mark)), "standing")


def offered(game, model):
    return [offer.key for offer in game.pending.open(model)]
