"""The foot of the left panel: whose decision it is, its answers, and the button that moves on."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from sim.app.table.controls import Controls
from sim.app.table.drags.drag import drag_for
from sim.app.table.targets import Targets, gathered
from sim.app.table.tray import DiceTray
from sim.app.ui import Action, Column, Style
from sim.engine.battle import Battle
from sim.engine.decisions import Decision
from sim.engine.offers import Offer, Option
from sim.engine.words import count
from sim.render import theme
from sim.render.captions import side_ink

MOST_ANSWERS = 4
"""More than these are listed above, where they can scroll."""


def answers(battle: Battle, decision: Decision[Any]) -> list[Offer[Any] | Targets]:
    """The answers to a plain question, which stand under its words."""
    offers = [offer for offer in decision.shown() if offer is not decision.passing]
    plain = not decision.models and all(o.barred or isinstance(o, Option) for o in offers)
    if len(offers) <= MOST_ANSWERS:
        return [*offers] if plain else []
    rows = gathered(battle, offers)
    return rows if plain and len(rows) <= MOST_ANSWERS else []


def draw_offer(
    column: Column, tray: DiceTray, row: Offer[Any] | Targets, model: str | None, odds: str = ""
) -> None:
    hand = tray.hand
    if isinstance(row, Targets):
        on = hand.aiming == row.action
        note = "click one" if on else count(len(row.options), "target")
        column.choice(row.label, note, partial(hand.aim_with, row.action), on, row, size=13)
        return
    hint, action = tray.button(row, model)
    held = model is None and row is getattr(hand.drag, "offer", None)
    hover = (row, model) if isinstance(row, Option) else row.range
    note = ". ".join(filter(None, (hint, odds)))
    on = held or hand.armed == row.key
    column.choice(row.label, note, action, on, hover, size=13, lifts=bool(drag_for(row)))


def draw_question(
    column: Column, screen: Controls, tray: DiceTray, odds: Mapping[str, str]
) -> None:
    """`odds` are those of each answer, by its key."""
    session = screen.session
    decision = None if screen.hand.free else session.decision
    title, words, side = screen.prompt()
    if title:
        column.text(title, 14, theme.TEXT if side is None else side_ink(side), True)
    if words:
        column.text(words, 12.5)
    column.take(6)
    for row in answers(screen.hand.battle, decision) if decision else ():
        draw_offer(
            column, tray, row, None, "" if isinstance(row, Targets) else odds.get(row.key, "")
        )
    if decision and decision.passing and decision.passing.key in odds:
        column.text(f"{decision.passing.label}: {odds[decision.passing.key]}", 12, theme.MUTED)
        column.take(4)
    if session.errand and session.next_part:
        label = f"{session.errand.label(screen.hand.battle)}  (Enter)"
        _main_button(column, label, session.go_on_with_errand, "main")
        column.take(5)
    label, action = screen.next_action()
    if action:
        style: Style = "gold" if session.watching_terrain and not decision else "main"
        style = "raised" if session.next_part else style
        _main_button(column, f"{label}  (Space)", screen.go_on, style, action == session.go_on)
    if session.handing_over.sides and not session.finished:
        _small_buttons(column, [("Take over  (Esc)", session.take_over, "")])
    if not decision:
        return
    if decision.standing:
        settle = partial(session.handing_over.standing.__setitem__, decision.standing)
        ways: list[tuple[str, Action, str]] = [
            ("Stop asking", partial(settle, "computer"), "The computer decides, from now on")
        ]
        if decision.passing:
            ways.append(("Never", partial(settle, "decline"), f"Always: {decision.passing.label}"))
        _small_buttons(column, ways)
    column.take(4)
    column.text("Let the computer play", 11, theme.MUTED)
    spans: list[tuple[str, Action, str]] = [
        ("This  (C)", session.hand_over, "This decision, and the rest of its kind in this phase"),
        ("The turn", partial(session.stand_in, False), "Your side, until this turn ends"),
        ("The game", partial(session.stand_in, True), "Your side, until you take over"),
    ]
    _small_buttons(column, spans, 2)


def _main_button(
    column: Column, label: str, action: Action, style: Style, rapid: bool = False
) -> None:
    rect = column.take(34)
    if column.inked:
        column.ui.button(rect, label, action, style, size=14, rapid=rapid)


def _small_buttons(column: Column, buttons: list[tuple[str, Action, str]], gap: float = 5) -> None:
    column.take(gap)
    for cell, (label, action, tip) in zip(column.cells(len(buttons), 23), buttons, strict=True):
        if column.inked:
            column.ui.button(cell, label, action, tip=tip, size=12)
