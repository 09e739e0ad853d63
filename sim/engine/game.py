"""Runs a battle's steps, and is the one door through which every decision is answered."""

from collections.abc import Coroutine, Sequence
from dataclasses import replace
from typing import Any

from sim.engine.battle import Battle, Step
from sim.engine.decisions import Decision
from sim.engine.dice import Dice, Throw
from sim.engine.errors import Refused
from sim.engine.history import Bookmark, History, Intent, Reply
from sim.engine.offers import Answer
from sim.engine.queries.rulings import Aftermath
from sim.engine.real_dice import next_die
from sim.engine.rule import Scenario
from sim.engine.study import is_study
from sim.engine.turns import SetUp


class Game:
    """A battle in play. Either a decision is `pending`, or `step` has work to do, or it is over."""

    def __init__(self, battle: Battle) -> None:
        """Take up a battle that stands between two steps."""
        self.battle = battle
        self.pending: Decision[Any] | None = None
        self.bookmarks = [Bookmark(len(battle.events), battle.agenda, battle.dice)]
        self.restarted = False
        """Saved replies no longer fitted their questions, so the step began again."""
        self._running: Coroutine[Any, Any, None] | None = None
        self._throw: Throw[Any] | None = None
        """The throw that the pending decision asks a real die for."""
        self._futures: list[History] = []

    @classmethod
    def start(cls, scenario: Scenario, seed: int, dice: Sequence[float] = ()) -> "Game":
        """A new game with its table set. `dice` are used before the seed's."""
        battle = Battle(scenario, Dice(seed, typed=tuple(dice)))
        battle.agenda = (SetUp(),)
        game = cls(battle)
        game.step()
        return game

    @classmethod
    def resume(cls, scenario: Scenario, history: History) -> "Game":
        game = cls(Battle(scenario, history.bookmarks[-1].dice))
        game._restore(history)
        return game

    @property
    def seed(self) -> int:
        return self.bookmarks[0].dice.seed

    @property
    def over(self) -> bool:
        return not self.pending and bool(self.battle.result or not self.battle.agenda)

    @property
    def history(self) -> History:
        return History(self.battle.events.copy(), self.bookmarks.copy(), bool(self.pending))

    def intent(self, side: int) -> Intent | None:
        """The one that came with a side's last answer."""
        for mark in reversed(self.bookmarks):
            for reply in reversed(mark.replies):
                if reply.side == side and reply.intent:
                    return reply.intent
        return None

    def step(self) -> None:
        """Run the next step until it ends or needs a decision."""
        if not self.pending and not self.over:
            self._running = self.battle.agenda[0].run(self.battle)
            self._drive(None)

    def advance(self) -> None:
        """Run steps until a decision is needed or the game is over.

        A study may never come to either, so it also stops when its next turn begins.
        """
        study = is_study(self.battle.scenario)
        this_round = self.battle.clock.round
        while not self.pending and not self.over:
            self.step()
            if study and self.battle.clock.round > this_round:
                return

    def answer(
        self,
        answer: Answer,
        *,
        why: str = "",
        stop: bool = True,
        remark: str = "",
        intent: Intent | None = None,
    ) -> None:
        """Answer the pending decision. A refused answer raises Refused and changes nothing.

        `stop` says that undo should come back here, as it should for a person's choice.
        `remark` is a line for the log, where the answer would leave none.
        """
        if not self.pending:
            raise Refused("There is nothing to decide now")
        value = self.pending.accept(answer)
        self._futures.clear()
        reply = Reply(
            self.pending.key,
            self.pending.side,
            answer,
            len(self.battle.events),
            why,
            stop,
            remark,
            intent,
        )
        mark = self.bookmarks[-1]
        replies = (*mark.replies, reply)
        self.bookmarks[-1] = Bookmark(mark.events, mark.agenda, mark.dice, replies, why=mark.why)
        if remark:
            self.battle.record("remark", remark, side=reply.side)
        passing = self.pending.passing
        if not passing or answer.offer != passing.key:  # Passing leads to no event to explain.
            self.battle.why = self.battle.why or why  # An action keeps the reason that began it.
        self._drive(value)

    def interject(self, step: Step, *, stop: bool = True) -> None:
        """Run a referee's step now, and then ask the pending question afresh."""
        mark = self.bookmarks[-1]
        if self.battle.result:
            raise Refused("The game is over. Undo, or go back along the timeline, to play on")
        if len(self.battle.events) > mark.events or mark.replies:
            raise Refused("An action is under way. Answer its question first")
        asking = self.pending is not None
        self._futures.clear()
        self._rewind(len(self.bookmarks) - 1, ())
        self.battle.agenda = (step, *mark.agenda)
        self.bookmarks[-1] = replace(mark, agenda=self.battle.agenda, stop=stop)
        self.step()
        if asking and is_study(self.battle.scenario):
            self.step()  # If it no longer asks, the rest of the turn is still there to watch.
        elif asking:
            self.advance()

    def fork(self, side: int, seed: int) -> "Game":
        """The game as a side knows it, at the same decision, with dice that it cannot foresee."""
        mark = self.bookmarks[-1]
        past = self.battle.copy()
        while len(past.events) > mark.events:
            past.revert()
        battle = past.seen_by(side)
        battle.agenda = mark.agenda
        battle.dice = mark.dice
        twin = Game(battle)
        if self.pending:
            twin._rewind(0, mark.replies, ask=True)
        battle.dice = Dice(seed)
        return twin

    # Going back

    @property
    def can_undo(self) -> bool:
        return self._last_stop() is not None

    @property
    def can_redo(self) -> bool:
        return bool(self._futures)

    def undo(self) -> None:
        """Go back to a person's last choice. The dice stay as they were."""
        if not (found := self._last_stop()):
            raise Refused("There is nothing to undo")
        self._futures.append(self.history)
        index, replies = found
        mark = self.bookmarks[index]
        if replies is None:
            self.bookmarks[index] = Bookmark(mark.events, mark.agenda[1:], mark.dice)
            self._rewind(index, ())
        else:
            self._rewind(index, mark.replies[:replies], ask=True)

    def redo(self) -> None:
        if not self._futures:
            raise Refused("There is nothing to redo")
        self._restore(self._futures.pop())

    def go_back(self, events: int) -> None:
        """Take up play from the start of the step during which there were so many events."""
        self._futures.append(self.history)
        earlier = [n for n, mark in enumerate(self.bookmarks) if mark.events <= max(events, 1)]
        index = earlier[-1]
        while index > 1 and self.bookmarks[index - 1].events == self.bookmarks[index].events:
            index -= 1  # Back to before any choice that left no event.
        mark = self.bookmarks[index]
        if mark.stop:
            self.bookmarks[index] = Bookmark(mark.events, mark.agenda[1:], mark.dice)
        self._rewind(index, ())

    def restart_step(self) -> None:
        """Take back whatever the running step has done so far."""
        self._rewind(len(self.bookmarks) - 1, ())

    def _last_stop(self) -> tuple[int, int | None] | None:
        """Where undo goes: a bookmark's index, and how many of its replies to keep.

        That number is None if the bookmark is a referee's step, which is to be dropped.
        """
        for index in range(len(self.bookmarks) - 1, -1, -1):
            mark = self.bookmarks[index]
            if stops := [n for n, reply in enumerate(mark.replies) if reply.stop]:
                return index, stops[-1]
            if mark.stop:
                return index, None
        return None

    def _restore(self, history: History) -> None:
        events = self.battle.events
        theirs = history.events
        shorter = min(len(events), len(theirs))
        shared = next((n for n in range(shorter) if events[n] is not theirs[n]), shorter)
        while len(events) > shared:
            self.battle.revert()
        for event in theirs[shared:]:
            self.battle.apply(event)
        self.bookmarks = history.bookmarks.copy()
        self._rewind(len(self.bookmarks) - 1, self.bookmarks[-1].replies, ask=history.asking)

    def _rewind(self, index: int, replies: Sequence[Reply], ask: bool = False) -> None:
        """Stand at the start of a step; with `ask`, run it again with the replies so far."""
        if self._running:
            self._running.close()
        self._running = self.pending = self._throw = None
        mark = self.bookmarks[index]
        self.bookmarks[index:] = [replace(mark, replies=())]
        while len(self.battle.events) > mark.events:
            self.battle.revert()
        self.battle.agenda = mark.agenda
        self.battle.dice = mark.dice
        self.battle.why = mark.why
        self.battle.drop_step()
        if ask:
            self.step()
            self._replay(index, replies)

    def _replay(self, index: int, replies: Sequence[Reply]) -> None:
        futures = self._futures.copy()
        for reply in replies:
            asked = self.pending
            if not asked or asked.key != reply.key or not asked.allows(reply.answer):
                self._rewind(min(index, len(self.bookmarks) - 1), (), ask=True)
                self.restarted = True
                break
            self.answer(
                reply.answer,
                why=reply.why,
                stop=reply.stop,
                remark=reply.remark,
                intent=reply.intent,
            )
        self._futures = futures

    def _drive(self, value: object) -> None:
        """Send a value into the running step, and meet its requests until one needs a player."""
        assert self._running
        throw = self._throw
        self._throw = self.pending = None
        if throw:
            if isinstance(value, int | float):  # A real die. None leaves the rest to the program.
                dice = self.battle.dice
                self.battle.dice = replace(dice, typed=(*dice.typed, value))
                if self._asks_for(throw):
                    return None
            value = self.battle.throw(throw)
        while True:
            try:
                request = self._running.send(value)
            except StopIteration:
                return self._finish()
            if isinstance(request, Throw):
                if self._asks_for(request):
                    return None
                value = self.battle.throw(request)
            elif only := request.only_answer():
                value = request.accept(only)
            else:
                self.pending = request
                return None

    def _asks_for(self, throw: Throw[Any]) -> bool:
        self.pending = next_die(self.battle, throw)
        self._throw = throw if self.pending else None
        return self.pending is not None

    def _finish(self) -> None:
        self._running = None
        mark = self.bookmarks[-1]
        battle = self.battle
        at_once: Sequence[Step] = ()
        if Aftermath in battle.scenario.hooks.by_type and len(battle.events) > mark.events:
            at_once = battle.gather(Aftermath(battle.events[mark.events :]))
        battle.finish_step(at_once)
        following = Bookmark(len(battle.events), battle.agenda, battle.dice, why=battle.why)
        if mark.replies or mark.stop or following.events > mark.events:
            self.bookmarks.append(following)
        else:  # A step that left no trace is no place to come back to.
            self.bookmarks[-1] = following
