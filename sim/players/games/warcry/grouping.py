"""Dividing the warband into its battle groups."""

import math
from collections.abc import Iterator

from sim.engine.history import Intended
from sim.engine.offers import Answer
from sim.engine.parts import RESERVE, Model
from sim.geometry.plane import between
from sim.players.games.warcry.profiles import rated
from sim.players.view import View
from sim.systems.warcry.deployment import deployment_point
from sim.systems.warcry.fighters import Group, fighter

REASON = "so that the strong come early, and the slow start near"


def regroupings(view: View) -> Iterator[Intended]:
    """Each change names a fighter, and then whom it changes places with or which group it joins."""
    models = [model for model in view.battle.force(view.side) if model.where == RESERVE]
    wanted = _wanted(view, models)
    groups = {model.id: fighter(model).group for model in models}
    while misplaced := [id for id in groups if groups[id] != wanted[id]]:
        swaps = [(a, b) for a in misplaced for b in misplaced if groups[b] == wanted[a]]
        if swaps:
            id, other = max(swaps, key=lambda swap: wanted[swap[1]] == groups[swap[0]])
            groups[other] = groups[id]
        else:
            id = misplaced[0]
            other = wanted[misplaced[0]].lower()
        groups[id] = wanted[id]
        yield Answer(id), REASON
        yield Answer(other), REASON
    yield Answer("keep"), ""


def _wanted(view: View, models: list[Model]) -> dict[str, Group]:
    """The least useful third arrive late. Of the rest, the slowest start nearest the middle."""
    width, depth = view.battle.scenario.table
    posts = {group: deployment_point(view.battle, view.side, group) for group in Group}

    def distance(group: Group) -> float:
        return math.dist(between(*posts[group].ends, 0.5), (width / 2, depth / 2))

    late = max(Group, key=lambda group: posts[group].round)
    near, far = sorted((group for group in Group if group != late), key=distance)

    def missed(model: Model) -> tuple[float, bool]:
        profile = fighter(model)
        use = rated(profile)[0] * profile.move**view.weights.early_pace
        return round(use, 6), profile.group != late

    ordered = sorted(models, key=missed)
    held_back = len(models) // len(Group)
    early = sorted(ordered[held_back:], key=lambda m: (fighter(m).move, fighter(m).group != near))
    wanted = {model.id: late for model in ordered[:held_back]}
    for n, model in enumerate(early):
        wanted[model.id] = near if n < len(early) / 2 else far
    return wanted
