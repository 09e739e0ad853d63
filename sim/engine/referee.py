"""Referee mode: steps that lift the rules. Each is logged and can be undone."""

from dataclasses import replace

from sim.engine.battle import Battle, Step
from sim.engine.dice import chance
from sim.engine.moments import Displaced
from sim.engine.parts import Marker, Model, Piece, Terrain
from sim.engine.saved import saved
from sim.engine.table.carrying import held_markers


@saved("referee.ruling")
class Ruling(Step):
    """Unlike other steps it holds pieces, as they are to stand: it runs at once."""

    text: str
    changed: tuple[Piece, ...] = ()
    removed: tuple[Piece, ...] = ()

    async def run(self, battle: Battle) -> None:
        models = [piece for piece in self.changed if isinstance(piece, Model)]
        gone = {model.id for model in models if not model.on_table}
        markers = [
            marker.but(carrier=None) if marker.carrier in gone else marker
            for marker in held_markers(battle, models)
        ]
        text = f"Referee: {self.text}"
        battle.record("referee", text, *markers, *self.changed, removed=self.removed)
        await battle.fire(Displaced(tuple(model.id for model in models)))


@saved("referee.load-dice")
class LoadDice(Step):
    values: tuple[int, ...]

    async def run(self, battle: Battle) -> None:
        battle.dice = replace(battle.dice, loaded=self.values)
        chosen = ", ".join(map(str, self.values))
        text = f"the next D6 will show {chosen}" if chosen else "the dice roll freely again"
        battle.record("referee", f"Referee: {text}.")


@saved("referee.fresh-dice")
class FreshDice(Step):
    salt: int

    async def run(self, battle: Battle) -> None:
        battle.dice = replace(battle.dice, seed=int(chance(battle.dice.seed, self.salt) * 1e9))
        battle.record("referee", "Play goes on from here with fresh dice.")


def unused_id(battle: Battle, stem: str) -> str:
    pieces: list[Model | Marker | Terrain] = [*battle.scenario.terrain]
    taken = {*battle.models, *battle.markers, *battle.terrain, *(piece.id for piece in pieces)}
    number = 1
    while f"{stem}-{number}" in taken:
        number += 1
    return f"{stem}-{number}"
