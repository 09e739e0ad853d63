"""All that decides how each model is drawn, read from a battle once after each change."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from sim.engine.battle import Battle
from sim.engine.parts import Model
from sim.engine.queries.display import Condition, Conditions, Formation, Formations, Glyph, Health
from sim.engine.words import RIVAL, unnumbered
from sim.geometry.bases import Base
from sim.render.heights import is_under
from sim.render.miniatures.figure import Figure
from sim.render.miniatures.guessing import figure_of

TURN_STEP = 15
"""Degrees between the ways that a figure on a round base may look."""


@dataclass(frozen=True)
class States:
    """What a model wears on its base."""

    badges: tuple[tuple[Glyph, int], ...] = ()
    health: float = 1
    leader: bool = False
    fallen: bool = False
    hidden: bool = False
    carried: tuple[str, ...] = ()
    """The kinds of the markers that it has."""
    height: float = 0
    under: bool = False
    """It stands beneath a deck."""

    @property
    def spent(self) -> bool:
        return any(glyph == "tick" for glyph, _ in self.badges)


@dataclass(frozen=True)
class Dress:
    base: Base
    side: int | None
    figure: Figure
    tag: str
    """Its letters and its number. The rank and file have none."""
    states: States

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        """Its pictures are looked up several times in every frame."""
        return hash((self.base, self.side, self.figure, self.tag, self.states))


class Wardrobe:
    """Models that are drawn alike share one `Dress`."""

    def __init__(self, battle: Battle) -> None:
        self.formations = formations(battle)
        self._conditions = [each for each in battle.gather(Conditions()) if not each.on_terrain]
        self._posts: dict[str | None, str] = {}
        for unit in self.formations:
            self._posts |= dict.fromkeys(unit.characters, "character")
            self._posts |= {unit.standard: "banner", unit.musician: "drum"}
        self._carried: dict[str | None, tuple[str, ...]] = {}
        for marker in battle.markers.values():
            self._carried[marker.carrier] = *self._carried.get(marker.carrier, ()), marker.kind
        self._letters = {side: letters(battle.force(side)) for side in (0, 1, None)}
        self._glances = _glances(battle.on_table())
        self._decks = [p for piece in battle.terrain.values() for p in piece.built if p.platform]
        self._dresses: dict[object, Dress] = {}
        self._worn: dict[str, Dress] = {}

    @staticmethod
    def of(battle: Battle) -> "Wardrobe":
        return battle.for_now("wardrobe", lambda: Wardrobe(battle))

    def facing(self, model: Model) -> int:
        """No rule cares where a round base faces, so its figure looks at the nearest enemy."""
        return self._glances.get(model.id, round(model.facing) % 360)

    def dress(self, battle: Battle, model: Model) -> Dress:
        """Of a model as it stands, or of a copy that is on its way somewhere."""
        if battle.models.get(model.id) is not model:
            return self._dress(battle, model)
        if model.id not in self._worn:
            self._worn[model.id] = self._dress(battle, model)
        return self._worn[model.id]

    def _dress(self, battle: Battle, model: Model) -> Dress:
        post = self._posts.get(model.id, "")
        carried = self._carried.get(model.id, ())
        who = model.unit if model.unit and not post else model.id
        level = round(model.z, 1), is_under(model, self._decks)
        key = who, model.name, model.side, model.wounds, carried, level, *model.marks.items()
        if key not in self._dresses:
            figure = figure_of(battle, model)
            states = replace(self._states(battle, model, carried), height=level[0], under=level[1])
            if states.fallen:
                figure = replace(figure, fallen=True, held=())
            if post in ("banner", "drum"):
                figure = replace(figure, held=(post,))
            tag = "" if model.unit and post != "character" else self.tag(model)
            self._dresses[key] = Dress(model.base, model.side, figure, tag, states)
        return self._dresses[key]

    def tag(self, model: Model) -> str:
        stem, number = unnumbered(model.name)
        known = self._letters[model.side].get(stem)
        return (known or letters([model])[stem]) + number

    def _states(self, battle: Battle, model: Model, carried: tuple[str, ...]) -> States:
        worn: list[Condition] = [each for each in self._conditions if model.has(each.mark)]
        return States(
            tuple((each.glyph, model.count(each.mark)) for each in worn),
            min(battle.gather(Health(model)), default=1),
            model.leader,
            any(each.pose == "fallen" for each in worn),
            any(each.pose == "hidden" for each in worn),
            carried,
        )


def formations(battle: Battle) -> list[Formation]:
    """The game's own, and a plain one for any other models that share a unit, as in a study."""
    found = [unit for unit in battle.gather(Formations()) if unit.started > 1 or unit.characters]
    known = {id for unit in found for id in unit.everyone}
    for models in battle.units():
        if models[0].unit and models[0].id not in known:
            ids = tuple(model.id for model in models)
            found.append(Formation(models[0].name, ids, len(ids)))
    return found


def letters(force: Iterable[Model]) -> dict[str, str]:
    """For each name in a force, without its number. No two are alike unless a roster says so."""
    models = {unnumbered(model.name)[0]: model for model in force}
    chosen = {stem: model.initial for stem, model in models.items() if model.initial}
    for stem in models:
        if stem not in chosen:
            words = [word for word in stem.split() if word != RIVAL] or [stem or "?"]
            first = words[0][0].upper()
            seconds = [*(word[0].upper() for word in words[1:]), *"".join(words)[1:].lower()]
            choices = [first, *(first + second for second in seconds if second.isalpha())]
            chosen[stem] = next((each for each in choices if each not in chosen.values()), first)
    return chosen


def _glances(models: Sequence[Model]) -> dict[str, int]:
    lookers = [model for model in models if model.base.shape == "round" and not model.unit]
    if not lookers or len({model.side for model in models}) < 2:
        return {}
    spots = np.array([complex(*model.at) for model in models])
    sides = np.array([-1 if model.side is None else model.side for model in models])
    own = np.array([-1 if model.side is None else model.side for model in lookers])
    ways = spots - np.array([complex(*model.at) for model in lookers])[:, None]
    nearest = np.where(sides == own[:, None], np.inf, np.abs(ways)).argmin(axis=1)
    bearings = 90 - np.angle(ways[np.arange(len(lookers)), nearest], deg=True)
    steps = (np.round(bearings / TURN_STEP).astype(int) * TURN_STEP % 360).tolist()
    return {model.id: bearing for model, bearing in zip(lookers, steps, strict=True)}
