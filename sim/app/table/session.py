"""A game being played in the window: who acts next, how fast it is shown, and going back."""

import secrets
import time
from collections.abc import Sequence
from typing import Any

from sim.app.preferences import Preferences
from sim.app.table.autosave import Autosave
from sim.app.table.errands import Errand
from sim.app.table.handing_over import STAND_IN, HandingOver
from sim.app.table.looking_ahead import with_moves
from sim.app.table.passing import passing_remark
from sim.app.table.playback import Playback
from sim.app.table.thinker import Thinker
from sim.engine.battle import Step
from sim.engine.decisions import Decision
from sim.engine.errors import Refused
from sim.engine.events import Event
from sim.engine.game import Game
from sim.engine.offers import Answer, Option
from sim.engine.referee import FreshDice
from sim.engine.study import is_study
from sim.players.computer import HUMAN, SEARCHERS, computer_names, give
from sim.render.animation import Animation

THINKING_TIME = 0.003
"""Seconds of a frame after which no further step is begun."""
PAUSE = 0.7
"""Seconds that a person must hesitate before the computer starts on its reply."""
BRISK_PHASE = 5.0
"""Seconds for a whole terrain phase, at the brisk pace."""


class Session:
    def __init__(self, game: Game, players: Sequence[str], preferences: Preferences) -> None:
        self.game = game
        self.preferences = preferences
        self.players = [
            name if name in (HUMAN, *computer_names()) else STAND_IN for name in players
        ]
        self.playback = Playback(game.battle)
        self.study = is_study(game.battle.scenario)
        self.paused = self.study
        self.reviewing = False
        """The timeline has been dragged back. The game itself waits where it was."""
        self.refereeing = False
        self.handing_over = HandingOver(game, self.players)
        self.errand: Errand | None = None
        self._next_part: tuple[object, object, Answer | None] = None, None, None
        self._target = ""
        """The key of the person's last attack."""
        self.answered = 0
        """How many answers and rulings a person has given."""
        self.autosave = Autosave()
        self.thinker = Thinker()
        self._saved_turn = game.battle.clock.turn
        self._asked: tuple[object, Decision[Any] | None] = None, None
        self._let_through = False
        self._hurrying = False
        self._deliberating = 0.0
        self._undo_stops_here = False
        self.reasons = HUMAN not in self.players
        """The computer's reasons are shown. They would give its plan away to an opponent."""

    # What is going on

    @property
    def caught_up(self) -> bool:
        return self.playback.cursor == len(self.game.battle.events)

    @property
    def decision(self) -> Decision[Any] | None:
        """The decision that a person can answer now."""
        ready = self.caught_up and not self.playback.busy and not self.reviewing
        if not ready or not self._for_a_person():
            return None
        if self._asked[0] is not self.game.pending:
            self._asked = self.game.pending, with_moves(self.game)
        return self._asked[1]

    @property
    def finished(self) -> bool:
        return self.game.over and self.caught_up and not self.playback.busy

    @property
    def viewer(self) -> int | None:
        """Whose secrets may be shown: the lone human's, or else the deciding human's."""
        if self.players.count(HUMAN) == 1:
            return self.players.index(HUMAN)
        return self.decision.side if self.decision else None

    @property
    def watching_terrain(self) -> bool:
        return bool(self.playback.animation and self.playback.animation.moves_terrain)

    @property
    def thinking(self) -> bool:
        """A slow computer player has the decision."""
        asked = self.game.pending
        return bool(asked and self.players[asked.side] in SEARCHERS)

    @property
    def waiting(self) -> bool:
        """The show stands still until Space is pressed."""
        if self.playback.busy or self.decision or self.finished or self._let_through:
            return False
        if self.paused or self.refereeing:
            return True
        upcoming = self.playback.upcoming(self.game.battle.events)
        stepping = self.preferences.terrain_pace == "step" and not self.study
        if not stepping or not upcoming:
            return False
        return self.watching_terrain or Animation(upcoming).moves_terrain

    @property
    def next_part(self) -> Answer | None:
        """How the person's last order would go on at this decision."""
        decision = self.decision
        errand = self.errand
        battle = self.game.battle
        if not decision or not errand or self.refereeing:
            return None
        if (errand.side, errand.turn) != (decision.side, battle.clock.turn):
            return None
        if self._next_part[0] is not decision or self._next_part[1] is not errand:
            self._next_part = decision, errand, errand.answer(battle, decision)
        return self._next_part[2]

    def reason_for(self, event: Event) -> str:
        """Why the computer did it, if that may be shown."""
        own = event.side is not None and self.players[event.side] == HUMAN
        return event.why if self.reasons or own else ""

    def _for_a_person(self) -> bool:
        return self.handing_over.is_for_a_person(self.game.pending)

    # Time

    def update(self, seconds: float) -> None:
        playback = self.playback
        events = self.game.battle.events
        playback.advance(seconds * self.speed)
        self._think_ahead(seconds)
        if playback.busy:
            if (asked := self.game.pending) and self.players[asked.side] != HUMAN:
                self.thinker.ask(self.game, self.players[asked.side])  # It thinks while we watch.
            return
        if not self.reviewing and not playback.upcoming(events):
            playback.begin_next(events)
            if not (self.paused or self.refereeing) or self._let_through:
                began = time.perf_counter()
                self._play_on()
                if time.perf_counter() - began > THINKING_TIME and playback.upcoming(events):
                    return  # Its panels are laid out in the next frame, as this one is spent.
        if playback.upcoming(events):
            if not self.waiting:
                playback.begin_next(events)
                # A round's heading is not worth a key press of its own.
                if playback.animation and playback.animation.event.kind != "round":
                    self._let_through = False
            return
        playback.begin_next(events)
        self.reviewing = False
        if (asked := self.decision) and asked.repeats and asked.offer(self._target):
            self._give(Answer(self._target), stop=False, carried=False)
        elif self.errand and self.next_part and not self.errand.asks_first(self.game.battle):
            self.go_on_with_errand(stop=False)
        elif self.decision:
            self._let_through = False
            self._hurrying = False
            if self.watching_terrain:
                playback.animation = None

    def _think_ahead(self, seconds: float) -> None:
        if self.study:
            return
        if set(self.players) != {HUMAN}:
            self.thinker.warm_up(self.game)
        self._deliberating = self._deliberating + seconds if self.decision else 0.0
        if self._deliberating > PAUSE and not set(self.players).isdisjoint(SEARCHERS):
            self.thinker.guess(self.game, self.players)

    @property
    def speed(self) -> float:
        speed = self.preferences.speed
        if self.watching_terrain and (self._hurrying or self.preferences.terrain_pace == "brisk"):
            shown = self.playback.shown
            pieces = sum(piece.traits.blocks_sight for piece in shown.terrain.values())
            return speed * max(1.0, pieces * 1.8 / BRISK_PHASE)
        return speed * (4 if self._hurrying else 1)

    def _play_on(self) -> None:
        """Let the rules and the computer act until there is something to show."""
        game = self.game
        deadline = time.perf_counter() + THINKING_TIME
        while not game.over and not self._for_a_person():
            if not game.pending:
                game.step()
            elif not self._let_computer_decide(game.pending):
                return
            if game.battle.clock.turn != self._saved_turn:
                self.handing_over.take_back_kind()
                self.save()
            if self.playback.upcoming(game.battle.events) or time.perf_counter() > deadline:
                return

    def _let_computer_decide(self, asked: Decision[Any]) -> bool:
        """False while it is still thinking."""
        self.handing_over.come_to(asked)
        if asked.passing and self.handing_over.declines(asked):
            self.game.answer(Answer(asked.passing.key), stop=False)
            return True
        choice = self.thinker.choice(self.game, self.handing_over.player_for(asked))
        if choice:
            give(self.game, choice, stop=self._undo_stops_here)
            self._undo_stops_here = False
        return bool(choice)

    def save(self) -> None:
        """A study that has only been looked at is not worth a place under Continue."""
        self._saved_turn = self.game.battle.clock.turn
        worth_keeping = self.answered if self.study else len(self.game.battle.events) > 1
        if worth_keeping or self.autosave.path:
            self.autosave.write(self.game, self.players)

    # What a person can do

    def skip(self) -> None:
        """Stop acting out what has happened, and show it all done."""
        if not self.reviewing:
            self.playback.seek(self.game.battle.events, len(self.game.battle.events))

    def catch_up(self) -> None:
        """A person reaches for the table: if it is theirs to touch, stop making them watch."""
        if self.study or self.refereeing or self._for_a_person():
            self.paused |= self.study
            self.skip()

    def answer(
        self, answer: Answer, stop: bool = True, carried: bool = False, once: bool = False
    ) -> None:
        """`carried` says that the hand has moved the model there already.

        An attack in several parts goes on at the same target, unless it is made only `once`.
        """
        asked = self.game.pending
        offer = asked.offer(answer.offer, answer.model) if asked else None
        repeats = bool(asked and asked.repeats)
        self._give(answer, stop, carried)
        if self.errand and not self.errand.survives(answer):
            self.errand = None
        if isinstance(offer, Option) and offer.target and (answer.model or repeats):
            self._target = "" if once else offer.key

    def go_on_with_errand(self, stop: bool = True) -> None:
        if not self.errand or not (answer := self.next_part):
            self.errand = None
            raise Refused("Nobody has anywhere to go on to")
        self.errand.resume(self.game.battle)
        self._give(answer, stop, carried=False)

    def _give(self, answer: Answer, stop: bool, carried: bool) -> None:
        shown = self.decision
        asked = self.game.pending
        if shown and shown.or_move and asked and asked.passing and not asked.allows(answer):
            shown.accept(answer)  # A move that is refused must not cost the charges.
            self.game.answer(Answer(asked.passing.key), stop=stop)
            self.game.advance()
            stop = False
        self.game.answer(answer, stop=stop, remark=passing_remark(self.game, answer))
        self.answered += 1
        self.handing_over.take_back_kind()
        self.paused = False
        if carried:
            self.game.step()
            self._skip_own_move()

    def _skip_own_move(self) -> None:
        events = self.game.battle.events
        upcoming = self.playback.upcoming(events)
        if upcoming and not upcoming.dice:
            self.playback.begin_next(events)
            self.playback.seek(events, self.playback.cursor)
        while not self.game.pending and not self.game.over and not self.playback.upcoming(events):
            self.game.step()
        if not self.playback.upcoming(events):
            self.skip()

    def toggle_reasons(self) -> None:
        self.reasons = not self.reasons

    def hand_over(self) -> None:
        """Let the computer take this decision, and the rest of its kind this phase."""
        if self.decision and (asked := self.game.pending):
            self.handing_over.hand_over_kind(asked)
            self.paused = False
            self._undo_stops_here = True
            self._play_on()

    def stand_in(self, whole_game: bool) -> None:
        """Let the computer finish this side's turn, or its game."""
        if decision := self.decision:
            self.handing_over.hand_over_side(decision.side, whole_game)
            self.errand = None
            self.paused = False
            self._undo_stops_here = True

    def take_over(self) -> None:
        self.handing_over.take_back_sides()
        self.errand = None

    def back_to_now(self) -> None:
        self.review(len(self.game.battle.events))

    def go_on(self) -> None:
        """The space bar, when there is nothing to decide."""
        if self.waiting:
            self._let_through = True
        elif self.paused:
            self.playback.time = 1.0
        else:
            self._hurrying = True

    def rule(self, step: Step) -> None:
        """A referee's change, made to the table as it is shown."""
        if self.reviewing:
            raise Refused("This is the past. Choose Play on from here first")
        self.game.interject(step)
        self.answered += 1
        self.skip()

    # Going back

    def _is_watched(self) -> bool:
        return self.study or HUMAN not in self.players

    @property
    def can_undo(self) -> bool:
        return self.playback.cursor > 1 if self._is_watched() else self.game.can_undo

    def undo(self) -> None:
        """To a person's last decision; where nobody decides, to before the last thing shown."""
        if not self._is_watched():
            self.game.undo()
        elif self.can_undo:
            shown = self.playback.shown.events
            worth = (
                n
                for n in range(len(shown) - 1, 0, -1)
                if not shown[n].quiet and shown[n].kind != "round"
            )
            self.game.go_back(next(worth, 1))
        else:
            raise Refused("There is nothing to undo")
        self._arrive()

    def redo(self) -> None:
        self.game.redo()
        self._arrive()

    def again(self) -> None:
        """Undo, and go on with other dice."""
        self.undo()
        self.game.restart_step()
        self.game.interject(FreshDice(secrets.randbelow(10**9)), stop=False)
        self._arrive()

    def review(self, cursor: int) -> None:
        events = self.game.battle.events
        self.playback.seek(events, min(len(events), max(1, cursor)))
        self.reviewing = not self.caught_up
        self.paused = self.reviewing or self._is_watched()
        self._let_through = False

    def play_on_from_here(self) -> None:
        """The game as it went the first time stays under Continue."""
        self.save()
        self.autosave.branch()
        self.game.go_back(self.playback.cursor)
        self._arrive()
        self.paused = self.study

    def _arrive(self) -> None:
        self.take_over()
        self._target = ""
        self._undo_stops_here = False
        self.handing_over.take_back_kind()
        self.reviewing = False
        self._let_through = False
        self._hurrying = False
        self.paused = self._is_watched()
        self._saved_turn = self.game.battle.clock.turn
        self.skip()
