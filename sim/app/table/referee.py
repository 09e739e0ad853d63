"""The referee's controls, which a terrain study has too."""

import math
from collections.abc import Sequence
from functools import partial

from sim.app.table.drags.freely import FreeDrag
from sim.app.table.drags.holder import Movable
from sim.app.table.hand import Hand
from sim.app.table.picking import unit_of
from sim.app.ui import Action, Column
from sim.engine.battle import Battle
from sim.engine.dice import chance
from sim.engine.parts import CASUALTY, KINDS, RESERVE, Marker, Model, Terrain
from sim.engine.queries.display import Condition, Conditions
from sim.engine.referee import LoadDice, Ruling, unused_id
from sim.engine.words import capital, count
from sim.geometry.bases import Base
from sim.geometry.outline import Outline
from sim.geometry.plane import along


def draw_referee(column: Column, hand: Hand) -> None:
    battle = hand.battle
    piece = hand.selected
    if hand.questioner.question or not isinstance(piece, Model | Marker):
        hand.questioner.draw_card(column)
    if piece:
        column.heading(f"Change {'it' if len(hand.selection) == 1 else 'the first'}")
        turn = partial(turn_selection, hand)
        _buttons(
            column,
            [
                ("Turn left", partial(turn, -15)),
                ("Turn right", partial(turn, 15)),
                ("Copy", partial(_copy, hand, piece)),
                ("Remove", partial(remove_selection, hand)),
            ],
            2,
        )
    if isinstance(piece, Model) and piece.profile:
        wound = partial(_set_wounds, hand, piece)
        _buttons(
            column,
            [
                ("Lose a wound", partial(wound, piece.wounds - 1) if piece.wounds > 1 else None),
                ("Gain a wound", partial(wound, piece.wounds + 1)),
            ],
            2,
        )
    if isinstance(piece, Model | Terrain):
        for condition in battle.gather(Conditions()):
            if condition.on_terrain == isinstance(piece, Terrain):
                value = piece.count(condition.mark)
                aside = str(value) if condition.most > 1 else "yes" if value else "no"
                column.choice(
                    condition.label,
                    aside,
                    partial(_cycle, hand, piece, condition),
                    bool(value),
                    rapid=True,
                )
    column.heading("Add")
    adds: list[tuple[str, Action | None]] = [
        (capital(kind), partial(_add_terrain, hand, kind)) for kind in _kinds(battle)
    ]
    adds.append(("Marker", partial(_add_marker, hand)))
    if hand.session.study:
        adds.append(("Model", partial(_add_model, hand)))
    _buttons(column, adds, 3)
    loaded = hand.session.game.battle.dice.loaded
    column.heading("Next rolls" + (f": {', '.join(map(str, loaded))}" if loaded else ""))
    load: list[tuple[str, Action | None]] = [
        (str(n), partial(hand.session.rule, LoadDice((*loaded, n)))) for n in range(1, 7)
    ]
    _buttons(
        column, [*load, ("Clear", partial(hand.session.rule, LoadDice(())) if loaded else None)], 7
    )
    if away := [
        model for model in battle.models.values() if not model.on_table and model.where != RESERVE
    ]:
        column.heading("Bring back")
        for model in away[:40]:
            column.choice(
                model.name,
                model.where,
                partial(_put_in_hand, hand, [model.but(wounds=max(1, model.wounds))]),
            )


def _kinds(battle: Battle) -> list[str]:
    """The scenario's own, and two that suit any table. A built piece is added by copying it."""
    pieces = *battle.scenario.terrain, *battle.terrain.values()
    wanted = {"forest", "rock", *(piece.kind for piece in pieces if not piece.parts)}
    return [kind for kind in KINDS if kind in wanted]


def _buttons(column: Column, buttons: Sequence[tuple[str, Action | None]], across: int) -> None:
    for first in range(0, len(buttons), across):
        for cell, (label, action) in zip(
            column.cells(across, 26, 4), buttons[first:], strict=False
        ):
            column.ui.button(cell, label, action, size=12, rapid=label != "Remove")
        column.take(4)


def _whole(hand: Hand, piece: Movable) -> list[Movable]:
    return [*unit_of(hand.battle, piece)] if isinstance(piece, Model) else [piece]


def turn_selection(hand: Hand, degrees: float) -> None:
    if piece := hand.selected:
        drag = FreeDrag(hand, _whole(hand, piece), piece.at)
        drag.turn(degrees)
        drag.aim()
        drag.drop()


def remove_selection(hand: Hand) -> None:
    """A model that is removed is a casualty."""
    if pieces := hand.selection:
        models = tuple(p.but(where=CASUALTY, marks={}) for p in pieces if isinstance(p, Model))
        others = tuple(p for p in pieces if not isinstance(p, Model))
        who = f"{pieces[0].name} is" if len(pieces) == 1 else f"{len(pieces)} models are"
        hand.session.rule(Ruling(f"{who} removed.", models, others))


def _set_wounds(hand: Hand, model: Model, wounds: int) -> None:
    hand.session.rule(
        Ruling(f"{model.name} has {count(wounds, 'wound')}.", (model.but(wounds=wounds),))
    )


def _cycle(hand: Hand, piece: Model | Terrain, condition: Condition) -> None:
    value = (piece.count(condition.mark) + 1) % (condition.most + 1)
    state = f"{'now' if value else 'no longer'} {condition.label.lower()}" + f" ({value})" * (
        value > 1
    )
    changed = tuple(each.marked(condition.mark, value) for each in _whole(hand, piece))
    hand.session.rule(Ruling(f"{piece.name}: {state}.", changed))


def _put_in_hand(hand: Hand, pieces: Sequence[Movable]) -> None:
    hand.hold(FreeDrag(hand, pieces, pieces[0].at, new=True))


def _copy(hand: Hand, piece: Movable) -> None:
    twin = piece.but(id=unused_id(hand.battle, piece.id), name=f"{piece.name} (copy)", marks={})
    _put_in_hand(hand, [twin.but(leader=False) if isinstance(twin, Model) else twin])


def _add_terrain(hand: Hand, kind: str) -> None:
    id = unused_id(hand.battle, kind)
    shape = Outline.box(-2.5, -0.75, 2.5, 0.75)
    if kind not in ("road", "wall", "ruin", "trench", "wire"):
        lean = chance(id) * math.tau
        rim = (
            along((0, 0), n * 15, 1 + 0.09 * math.cos(math.radians(n * 45) + lean))
            for n in range(24)
        )
        shape = Outline.of((x * 3.4, y * 2.4) for x, y in rim)
    _put_in_hand(hand, [Terrain.standing(id, capital(id.replace("-", " ")), kind, shape)])


def _add_marker(hand: Hand) -> None:
    _put_in_hand(
        hand, [Marker("Marker", "marker", Base.round_mm(25), id=unused_id(hand.battle, "marker"))]
    )


def _add_model(hand: Hand) -> None:
    id = unused_id(hand.battle, "model")
    _put_in_hand(hand, [Model(capital(id.replace("-", " ")), 0, Base.round_mm(25), id=id)])
