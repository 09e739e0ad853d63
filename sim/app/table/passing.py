"""The line that the log gets when a person moves on with something left to do."""

from sim.app.table.errands import may_attack
from sim.engine.game import Game
from sim.engine.offers import Answer
from sim.engine.queries.display import Formations
from sim.engine.words import listed

MOST_NAMED = 3
ACTIVATIONS = "activate", "act"
"""Most of these end with something left, such as a Dash. Only an attack is worth a line."""


def passing_remark(game: Game, answer: Answer) -> str:
    """Empty unless the answer passes while models can act. Deploying leaves nothing undone."""
    asked = game.pending
    battle = game.battle
    if not asked or not asked.passing or answer.offer != asked.passing.key:
        return ""
    models = [battle.models[id] for id in asked.models]
    units = {id: unit for unit in battle.gather(Formations()) for id in unit.everyone}
    if asked.key == "manoeuvre":
        # Most units end a move with inches to spare.
        models = [model for model in models if not units[model.id].moved]
    names = [units.get(model.id, model).name for model in models]
    if not names or asked.key == "deploy":
        return ""
    if asked.key in ACTIVATIONS and not may_attack(battle, asked):
        return ""
    if len(names) > MOST_NAMED:
        names[MOST_NAMED - 1 :] = [f"{len(names) - MOST_NAMED + 1} more"]
    return f"{asked.passing.label}, though {listed(names)} could still act."
