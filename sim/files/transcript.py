"""A game's log as plain text: turn by turn, with each roll and each reason under its event."""

from collections.abc import Iterator

from sim.engine.battle import Battle
from sim.engine.chronicle import Chronicle, roll_lines
from sim.engine.events import Event, Scores
from sim.engine.rule import Scenario
from sim.engine.scoring import final_scores

DETAIL = " " * 6


def transcript(battle: Battle) -> Iterator[str]:
    """A key event has a star. The last line is the result, if there is one."""
    scenario = battle.scenario
    events = battle.events
    for chapter in Chronicle(scenario).chapters(events):
        if chapter.start:
            yield from ("", chapter.title)
        for index in chapter.events:
            event = events[index]
            why = f" ({event.why})" if event.why else ""
            margin = "* " if index in chapter.keys else "  " if index else ""
            yield f"{margin}{event.text}{why}"
            yield from (DETAIL + line for line in _details(scenario, event))
    if battle.result:
        yield ""
        if (scores := final_scores(battle)).rows:
            yield from _table(scenario, scores)
        yield battle.result.text


def _details(scenario: Scenario, event: Event) -> Iterator[str]:
    for title, dice, reasons in roll_lines(scenario, event.dice):
        yield f"{title} [{dice}] {reasons}".rstrip()
    if event.scores:
        yield from _table(scenario, event.scores)
    if event.because:
        yield " ".join(event.because)


def _table(scenario: Scenario, scores: Scores) -> Iterator[str]:
    first = scenario.side_name(0)
    second = scenario.side_name(1)
    rows = [(scores.title, first, second), *scores.rows, ("Total", *scores.totals)]
    width = max(len(name) for name, _, _ in rows)
    for name, ours, theirs in rows:
        yield f"{name:{width}}  {ours:>{len(first)}}  {theirs:>{len(second)}}"
