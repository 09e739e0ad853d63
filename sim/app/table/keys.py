"""The table's keys. The help lists what is bound here."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from sim.app.keyboard import ARROWS, REMOVING, TURNS, Key, key_name
from sim.app.table.controls import Controls
from sim.app.table.referee import remove_selection, turn_selection
from sim.app.table.tools import Ruler, SightTool
from sim.app.ui import Action


@dataclass(frozen=True)
class Binding:
    """One with no `name` is another way to do what the one before it does."""

    key: str
    action: Action
    name: str = ""
    does: str = ""


def bindings(screen: Controls) -> Iterator[Binding]:
    session = screen.session
    hand = screen.hand

    def toggle(name: str) -> Action:
        return lambda: setattr(screen, name, not getattr(screen, name))

    def as_referee(action: Action) -> Action:
        return lambda: hand.free and action()

    def go_on_with_errand() -> None:
        if session.next_part:
            session.go_on_with_errand()

    def both(first: Key, second: Key) -> str:
        return f"{key_name(first)}, {key_name(second)}"

    yield Binding(
        Key.SPACE, screen.go_on, "Space", "Next: end the phase, or hurry or step the show"
    )
    yield Binding(Key.ESCAPE, screen.cancel, "Esc", "Cancel")
    yield Binding(Key.TAB, hand.select_next, "Tab", "Select the next model that can act")
    yield Binding("C", session.hand_over, "C", "Let the computer take this decision")
    yield Binding(Key.ENTER, go_on_with_errand, "Enter", "Go on with a move that was interrupted")
    yield Binding("D", screen.threats.toggle, "D", "Threats: where the enemy can reach next turn")
    yield Binding("H", screen.hint.ask, "H", "A hint. Press it again to take the hint")
    yield Binding("Y", session.toggle_reasons, "Y", "Show why the computer does what it does")
    yield Binding("W", screen.forecaster.step, "W", "Forecast the terrain 1, 2 or 4 turns ahead")
    yield Binding(
        Key.UNDO, session.undo, both(Key.UNDO, Key.REDO), "Undo and redo. The dice stay the same"
    )
    yield Binding(Key.REDO, session.redo)
    yield Binding(
        Key.FRESH_DICE, session.again, key_name(Key.FRESH_DICE), "Undo, and go on with fresh dice"
    )
    yield Binding(Key.SAVE, screen.save_as, both(Key.SAVE, Key.OPEN), "Save and open")
    yield Binding(Key.SAVE_AS, screen.save_as)
    yield Binding(Key.OPEN, screen.browse)
    yield Binding(
        Key.EDIT, screen.edit_position, key_name(Key.EDIT), "Make this position a scenario"
    )
    yield Binding("M", partial(screen.use, Ruler), "M, S", "The ruler, and the sight tool")
    yield Binding("S", partial(screen.use, SightTool))
    yield Binding("R", toggle("ranges"), "R", 'Ranges of 1", 3" and 6" round what is pointed at')
    yield Binding("T", toggle("trails"), "T", "Trails of where all the terrain has been")
    yield Binding("L", toggle("wide"), "L", "Hide the log, for a larger table")
    yield Binding("P", screen.toggle_pause, "P", "Pause and play")
    yield Binding(Key.SLOWER, partial(screen.change_speed, -1), "[ and ]", "Slower and faster")
    yield Binding(Key.FASTER, partial(screen.change_speed, 1))
    yield Binding("F", screen.fit, "F, +, −", "Fit the table, zoom in, zoom out")
    yield Binding(Key.ZOOM_IN, partial(screen.zoom, 1.25))
    yield Binding(Key.ZOOM_OUT, partial(screen.zoom, 0.8))
    for arrow, (east, north) in ARROWS.items():
        yield Binding(arrow, partial(screen.pan, -60 * east, 60 * north))
    yield Binding(
        Key.REFEREE,
        screen.toggle_referee,
        key_name(Key.REFEREE),
        "Referee: drag anything, Q and E turn it, Delete removes it",
    )
    for letter, way in TURNS.items():
        yield Binding(letter, as_referee(partial(turn_selection, hand, 15 * way)))
    for key in REMOVING:
        yield Binding(key, as_referee(partial(remove_selection, hand)))
    yield Binding(Key.HELP, screen.help, key_name(Key.HELP), "This help")
