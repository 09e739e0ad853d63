"""Who is fighting whom. Only a charge starts a fight; standing close by does not."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import chain

from sim.engine.battle import Battle
from sim.engine.parts import Model, Part
from sim.engine.queries.rulings import Engagements, Faults
from sim.engine.saved import saved

CONTACT = 0.005
"""Bases this close are in contact. It is less than the gap that terrain leaves between them."""


@saved("mordheim.fight")
class Fight:
    a: str
    b: str
    fresh: bool = True
    """No round of it has been fought yet."""


@saved("mordheim.fights")
class Fights(Part):
    pairs: tuple[Fight, ...] = ()

    @cached_property
    def foes(self) -> dict[str, list[str]]:
        """Whom each model that is in a fight is fighting."""
        foes: dict[str, list[str]] = {}
        for fight in self.pairs:
            foes.setdefault(fight.a, []).append(fight.b)
            foes.setdefault(fight.b, []).append(fight.a)
        return foes

    def of(self, model: str) -> list[Fight]:
        return [fight for fight in self.pairs if model in (fight.a, fight.b)]

    def joined(self, a: str, b: str) -> "Fights":
        return Fights((*self.pairs, Fight(a, b)))

    def left_by(self, model: str) -> "Fights":
        return Fights(tuple(fight for fight in self.pairs if model not in (fight.a, fight.b)))

    def fought(self, models: tuple[str, ...]) -> "Fights":
        """After a round of the combat between these models."""
        return Fights(tuple(replace(f, fresh=False) if f.a in models else f for f in self.pairs))

    def brawls(self) -> list[tuple[str, ...]]:
        """The models of each separate combat."""
        groups: list[list[str]] = []
        for fight in self.pairs:
            linked = [group for group in groups if fight.a in group or fight.b in group]
            merged = dict.fromkeys(chain(*linked, (fight.a, fight.b)))
            groups = [group for group in groups if group not in linked]
            groups.append(list(merged))
        return [tuple(group) for group in groups]


def opponents(battle: Battle, model: Model) -> list[Model]:
    foes = battle.state(Fights).foes.get(model.id)
    return [battle.models[id] for id in foes] if foes else []


def engaged(battle: Battle, model: Model) -> bool:
    return model.id in battle.state(Fights).foes


def first_round(battle: Battle, model: Model) -> bool:
    return all(fight.fresh for fight in battle.state(Fights).of(model.id))


def engagements(battle: Battle, query: Engagements) -> list[str]:
    return battle.state(Fights).foes.get(query.model.id, [])


def parted(battle: Battle) -> list[Fight]:
    """The fights whose models no longer touch."""

    def touching(a: Model, b: Model) -> bool:
        return a.on_table and b.on_table and a.within(CONTACT, b)

    pairs = battle.state(Fights).pairs
    return [f for f in pairs if not touching(battle.models[f.a], battle.models[f.b])]


def broken_fights(battle: Battle, _: Faults) -> Iterator[str]:
    for fight in parted(battle):
        yield f"{fight.a!r} and {fight.b!r} are fighting, but do not touch"
