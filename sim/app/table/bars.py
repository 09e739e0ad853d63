"""The bar above the table, and the one below it."""

from functools import partial

from pygame import Rect

from sim.app.keyboard import Key, key_name
from sim.app.table.club import Club
from sim.app.table.controls import Controls
from sim.app.table.timeline import Timeline
from sim.app.table.tools import Ruler, SightTool
from sim.app.ui import Action, Style, Ui
from sim.engine.turns import last_round
from sim.players.computer import HUMAN
from sim.render import theme

_PACES = {"full": "Terrain: in full", "brisk": "Terrain: 5 s", "step": "Terrain: by step"}


def draw_top(ui: Ui, rect: Rect, screen: Controls) -> None:
    session = screen.session
    battle = screen.hand.battle
    scenario = battle.scenario
    clock = battle.clock
    ui.surface.fill(theme.PANEL, rect)
    buttons: list[tuple[str, Action, bool, str]] = [
        ("Measure", partial(screen.use, Ruler), isinstance(screen.tool, Ruler), "The ruler (M)"),
        (
            "Sight",
            partial(screen.use, SightTool),
            isinstance(screen.tool, SightTool),
            "Who sees whom (S)",
        ),
        ("Threats", screen.threats.toggle, screen.threats.on, "Where the enemy can reach (D)"),
        (
            "Referee",
            screen.toggle_referee,
            session.refereeing,
            f"Lift the rules and change anything ({key_name(Key.REFEREE)})",
        ),
        ("Save", screen.save_as, False, key_name(Key.SAVE)),
        (
            "Edit",
            screen.edit_position,
            False,
            f"Make this position a scenario ({key_name(Key.EDIT)})",
        ),
        ("Help", screen.help, False, f"Keys and rules ({key_name(Key.HELP)})"),
        ("Menu", screen.window.show_menu, False, "Continue in the menu brings the game back"),
    ]
    if screen.returns_to:
        buttons[-1] = "Back", partial(screen.window.show, screen.returns_to), False, "To the editor"
    right = rect.right - ui.px(12)
    for label, action, on, tip in reversed(buttons):
        width = ui.width(label, 12.5, True) + ui.px(20)
        button = Rect(right - width, rect.centery - ui.px(13), width, ui.px(26))
        ui.button(button, label, action, "on" if on else "plain", tip, 12.5)
        right = button.x - ui.px(5)

    widths = [ui.width(phase, 12.5, True) + ui.px(22) for phase in scenario.phases]
    total = sum(widths) + ui.px(5) * len(widths)
    x = start = min(screen.camera.view.centerx - total // 2, right - total - ui.px(10))
    acting = {rule.title for rule in scenario.rules}
    for phase, width in zip(scenario.phases, widths, strict=True):
        pill = Rect(x, rect.centery - ui.px(12), width, ui.px(24))
        now = phase == clock.phase
        ui.box(pill, (theme.GOLD if phase in acting else theme.CHALK) if now else theme.CARD, 12)
        ui.line(phase, pill, 12.5, theme.INK if now else theme.MUTED, True, 0.5)
        x = pill.right + ui.px(5)

    room = Rect(ui.px(16), rect.y, max(ui.px(60), start - ui.px(28)), rect.h)
    name = ui.line(scenario.name, Rect(room.x, room.y, room.w // 2, room.h), 18, bold=True)
    last = last_round(battle)
    when = f"{scenario.system.round_word} {clock.round}" + (
        f" of {last}" if last and last < 12 else ""
    )
    words = [
        when if clock.round else "Setting up",
        *([scenario.side_name(clock.side)] if clock.side is not None else []),
    ]
    ui.line(
        " · ".join(words),
        Rect(name.right + ui.px(14), room.y, room.right - name.right - ui.px(14), room.h),
        14,
        theme.MUTED,
    )


def draw_bottom(ui: Ui, rect: Rect, screen: Controls, club: Club, timeline: Timeline) -> None:
    session = screen.session
    preferences = screen.window.preferences
    ui.box(rect, theme.PANEL)
    buttons: list[tuple[str, Action | None, float, str]] = [
        (
            "Undo",
            session.undo if session.can_undo else None,
            54,
            f"Back to your last decision, with the same dice ({key_name(Key.UNDO)})",
        ),
        ("Redo", session.redo if session.game.can_redo else None, 54, key_name(Key.REDO)),
        (
            "Play" if session.paused else "Pause",
            screen.toggle_pause,
            56,
            "P. While paused, Space shows one thing at a time",
        ),
        (
            f"{preferences.speed:g}×",
            partial(screen.change_speed, 1, True),
            46,
            "Speed: [ slower, ] faster",
        ),
    ]
    if (
        any(rule.moves_terrain for rule in session.game.battle.scenario.rules)
        or session.watching_terrain
    ):
        buttons.append(
            (
                _PACES[preferences.terrain_pace],
                screen.change_pace,
                116,
                "How moving terrain is shown",
            )
        )
    if screen.forecaster.possible:
        turns = screen.forecaster.turns
        tip = "Where the terrain is likely to go (W)"
        buttons.append((f"Forecast: {turns or 'off'}", screen.forecaster.step, 96, tip))
    steppers = [label for label, *_ in buttons]
    if HUMAN in session.players and not session.study:
        hint = screen.hint.ask if session.decision and not screen.hand.free else None
        label = "Do it" if screen.hint.advice else "Hint"
        buttons.append((label, hint, 50, "What the strong player would do (H)"))
    if set(session.players) != {HUMAN} and not session.study:
        why = "Show in the log why the computer did each thing (Y)"
        buttons.append(("Why?", session.toggle_reasons, 52, why))
    x = rect.x + ui.px(8)
    for label, action, width, tip in buttons:
        button = Rect(x, rect.centery - ui.px(13), ui.px(width), ui.px(26))
        style: Style = "on" if label == "Why?" and session.reasons else "plain"
        ui.button(button, label, action, style, tip, 12.5, rapid=label in steppers)
        x = button.right + ui.px(5)
    right = rect.right - ui.px(8)
    for label, action, on, tip in reversed(club.buttons()):
        size = ui.width(label, 12.5, True) + ui.px(16)
        button = Rect(right - size, rect.centery - ui.px(13), size, ui.px(26))
        ui.button(button, label, action, "on" if on else "plain", tip, 12.5)
        right = button.x - ui.px(5)
    # The button takes the seed's place, so the timeline does not move under the hand.
    end = Rect(right - ui.px(92), rect.centery - ui.px(13), ui.px(92), ui.px(26))
    if session.reviewing:
        ui.button(end, "Back to now", session.back_to_now, "main", "Esc", 12.5)
    else:
        ui.line(f"Seed {session.game.seed}", end, 12, theme.MUTED, align=0.5)
    length = max(ui.px(40), end.x - x - ui.px(30))
    timeline.draw(ui, Rect(x + ui.px(16), rect.y, length, rect.h))
