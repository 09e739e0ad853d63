"""How a scenario is won, in sentences made from its goals."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sim.engine.battle import Battle
from sim.engine.goals import Break, Bring, Goal, Hold, Leave, Reach, Slay
from sim.engine.queries.display import MissionWords
from sim.engine.scoring import Margin, Replaces
from sim.engine.turns import last_round
from sim.engine.words import capital, count, inches, listed
from sim.players.stakes import goals_of

_WHEN = {
    "at-once": "at once",
    "end-of-turn": "as each turn ends",
    "end-of-round": "as each round ends",
    "end-of-game": "when the game ends",
}
_HOLDING = {"most": "more models", "nearest": "the nearest unit", "alone": "the only models"}
_BRINGING = {"each": "each piece", "any": "having any piece", "most": "having more pieces"}


def victory(battle: Battle) -> Iterator[str]:
    """`battle` stands at the start of play, so that nothing has yet been counted off."""
    scenario = battle.scenario
    replaced = any(battle.gather(Replaces()))
    worded = [
        rule.clauses[id] for rule in scenario.rules for id in rule.victory_clauses if not replaced
    ]
    if worded:
        yield " ".join(worded)
    yield from battle.gather(MissionWords("victory"))
    every = [goal for side in (0, 1) for goal in goals_of(battle, side)]
    goals = [
        [g for g in goals_of(battle, side) if not (worded and g.own_score) and not g.stated]
        for side in (0, 1)
    ]
    sentences = [list(_sentences(battle, each)) for each in goals]
    yield from (capital(line) for line in sentences[0] if line in sentences[1])
    for side in (0, 1):
        own = [capital(line) for line in sentences[side] if line not in sentences[1 - side]]
        if own:
            yield f"{scenario.side_name(side)}: {' '.join(own)}"
    for force in scenario.forces:
        if force.head_start:
            yield f"{force.name} start with {count(force.head_start, 'point')}."
    scored = worded or any(force.head_start for force in scenario.forces)
    scored = scored or any(goal.points or isinstance(goal, Slay) for goal in every)
    margin = 1 if replaced else max(battle.gather(Margin()), default=1)
    ending = "it is a draw"
    if scored:
        ending = (
            f"a lead of {count(margin, 'point')} wins" if margin > 1 else "the higher score wins"
        )
    if rounds := last_round(battle):
        yield f"The game ends after round {rounds} at the latest, and then {ending}."


def _sentences(battle: Battle, goals: Sequence[Goal]) -> Iterator[str]:
    """Places that are held on the same terms share a sentence."""
    holds: dict[str, list[Hold]] = {}
    for goal in goals:
        if isinstance(goal, Hold):
            holds.setdefault(_sentence(battle, replace(goal, name="")), []).append(goal)
        elif sentence := _sentence(battle, goal):
            yield sentence
    for alike in holds.values():
        names = listed([goal.name for goal in alike])
        yield _sentence(battle, replace(alike[0], name="each of " * (len(alike) > 1) + names))
        if any(goal.dormant for goal in alike):
            active = listed([goal.name for goal in alike if not goal.dormant]) or "none"
            yield (
                f"only those that are active score. At the start that is {active}, and the "
                "game's rules say how others follow."
            )


def _sentence(battle: Battle, goal: Goal) -> str:
    when = _WHEN[goal.when]
    if goal.first_round > 1:
        when += f", from round {goal.first_round}"
    prize = "win" if goal.wins else f"score {count(round(goal.points), 'point')}"
    if isinstance(goal, Break):
        nerve = " and then fails a test of its nerve" if goal.chance < 1 else ""
        return f"win if the enemy loses {count(goal.count, 'model')}{nerve}."
    if isinstance(goal, Slay):
        return _slaying(battle, goal)
    if isinstance(goal, Hold):
        place = f"within {inches(goal.area.within)} of" if goal.area.within else "in"
        return f"{when}, {prize} for having {_HOLDING[goal.by]} {place} {goal.name}."
    if isinstance(goal, Leave):
        models = count(goal.count, "model") if goal.wins else "each model"
        return f"{when}, {prize} for taking {models} off the table by {goal.name}."
    if isinstance(goal, Reach):
        models = f"having {count(goal.count, 'model')}" if goal.wins else "each model"
        return f"{when}, {prize} for {models} at {goal.name}."
    if isinstance(goal, Bring):
        place = f"in {goal.name}" if goal.area else f"of {goal.name} in hand"
        return f"{when}, {prize} for {_BRINGING[goal.pays]} {place}."
    return ""


def _slaying(battle: Battle, goal: Slay) -> str:
    """A game's own count of kills has more to it than a figure a model."""
    troops = {n for id, n in goal.bounties.items() if not battle.models[id].leader}
    leaders = [n for id, n in goal.bounties.items() if battle.models[id].leader]
    if goal.own_score or len(troops) != 1:
        return f"enemy losses score, as the game's own rules count {goal.name}."
    (each,) = troops
    more = "".join(f", and {n:g} for their leader" for n in leaders if n != each)
    return f"score {count(round(each), 'point')} for each enemy casualty{more}."
