"""Short prompts through a person's first game. Each is shown once, when it first applies."""

from collections.abc import Callable
from dataclasses import dataclass

from sim.app.keyboard import Key, key_name
from sim.app.table.session import Session
from sim.app.ui import Column
from sim.engine.offers import Offer, Option, Place
from sim.engine.table.moving import Move
from sim.players.computer import HUMAN
from sim.render import theme


@dataclass(frozen=True)
class Lesson:
    id: str
    title: str
    words: str
    applies: Callable[[Session], bool]


def _offered(session: Session, wanted: Callable[[Offer[object]], bool]) -> bool:
    asked = session.decision
    return bool(asked and any(wanted(o) for id in (None, *asked.models) for o in asked.open(id)))


def _can_attack(session: Session) -> bool:
    side = session.decision.side if session.decision else None
    enemies = {model.id for model in session.playback.shown.enemies(side)}
    return _offered(session, lambda offer: isinstance(offer, Option) and offer.target in enemies)


LESSONS = (
    Lesson(
        "place",
        "Set up your side",
        "Drag each piece to where you want it, or press C and the computer does it. The bottom "
        "left corner always says what comes next.",
        lambda session: (
            not session.playback.shown.clock.round
            and _offered(session, lambda offer: isinstance(offer, Place))
        ),
    ),
    Lesson(
        "move",
        "Drag a model to move it",
        "The pale area is how far it can go, and rough ground shrinks it. When you have moved all "
        "that you want to, press Space.",
        lambda session: _offered(session, lambda offer: isinstance(offer, Move)),
    ),
    Lesson(
        "ground",
        "The ground moves",
        "After every turn the terrain rolls for itself. Gold marks the piece that is moving, and "
        "models wholly inside ride along. Space hurries it.",
        lambda session: session.watching_terrain,
    ),
    Lesson(
        "attack",
        "An enemy is in reach",
        "Click your model, then point at an enemy to see your chances. Click to attack, or drop "
        "your model on it to charge.",
        _can_attack,
    ),
    Lesson(
        "undo",
        "Nothing is final",
        f"{key_name(Key.UNDO)} takes back your last decision, and C lets the computer take one for "
        f"you. {key_name(Key.HELP)} lists the rules and the keys. The cards at the top left show "
        "who is winning.",
        lambda session: bool(session.decision) and session.playback.shown.clock.round > 1,
    ),
)


class Coach:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.lesson: Lesson | None = None
        self._looked: object = None
        self._began: object = None

    def update(self) -> None:
        """A lesson stays until it is dismissed, or the phase that it belongs to is over."""
        session = self.session
        clock = self.session.playback.shown.clock
        asked = session.decision
        # Looking builds every model's offers, so it is done once for each kind of question.
        now = clock, asked and asked.key, session.watching_terrain, self.lesson
        if now == self._looked or session.study or HUMAN not in session.players:
            return
        self._looked = now
        phase = (clock.turn, clock.phase)
        if self.lesson and phase != self._began:
            self.learnt()
        if not self.lesson:
            fresh = (lesson for lesson in LESSONS if lesson.id not in session.preferences.learnt)
            self.lesson = next((lesson for lesson in fresh if lesson.applies(session)), None)
            self._began = phase

    def learnt(self) -> None:
        if self.lesson:
            self.session.preferences.learnt.append(self.lesson.id)
            self.session.preferences.store()
        self.lesson = None

    def dismiss(self) -> None:
        self.session.preferences.learnt = [lesson.id for lesson in LESSONS]
        self.lesson = None
        self.session.preferences.store()

    def draw(self, column: Column) -> None:
        if not self.lesson:
            return
        column.text(self.lesson.title, 17, theme.GOOD, True)
        column.text(self.lesson.words, 14)
        column.take(8)
        never, got_it = column.cells(2, 28)
        if column.inked:
            column.ui.button(never, "No more tips", self.dismiss, "raised")
            column.ui.button(got_it, "Got it", self.learnt, "on")
