"""What a search for the fairest value has shown."""

from dataclasses import asdict
from typing import Any

from sim.engine.words import count
from sim.lab.accounts.account import Account, Comparison
from sim.lab.balance import Balance
from sim.lab.dials import number, spelt
from sim.lab.findings import Findings, counts
from sim.lab.margins import Share
from sim.lab.tables import Table
from sim.lab.verdict import LOPSIDED, Verdict


def of_balance(test: Balance) -> Account:
    written = test.batches[0]
    compared = []
    if written not in test.tried.values():
        compared.append(Comparison("As written", test.share(written)))
    for value, batch in sorted(test.tried.items()):
        label = spelt(value) + ", as written" * (batch is written)
        compared.append(Comparison(label, test.share(batch), at=value))
    for value, batch in test.given_up.items():
        compared.append(Comparison(f"{spelt(value)}, chosen first", test.share(batch), at=value))
    found = None
    if test.confirming and test.best is not None:
        found = Findings(test, test.confirming)
        share = found.by_force[0]
        label = f"{spelt(test.best)}, on fresh seeds"
        compared.append(Comparison(label, share, at=test.best, chosen=True))
    answer = _answer(test, found)
    changed = bool(written.games and test.dial and test.best != test.dial.present)

    def json() -> dict[str, Any]:
        empty = {"count": 0, "of": 0, "low": 0.0, "high": 1.0}
        confirmed = found.as_json() if found else {"by_force": [empty, empty], "warnings": []}
        search = {
            "key": test.dial and test.dial.key,
            "value": None if test.best is None else number(test.best),
            "found": test.found,
            "text": answer.text,
            "before": asdict(test.share(test.before)),
            "tried": [
                {"value": number(value)} | asdict(test.share(batch))
                for value, batch in sorted(test.tried.items())
            ],
        }
        return confirmed | counts(test.batches) | search

    return Account(
        test=test,
        details=[found] if found and found.games else [],
        json=json,
        answer=answer,
        compared=compared,
        tables=[_before_and_after(test, found)] if changed and found and found.finished else [],
        key=test.dial.key if test.dial and test.tried else "",
    )


def _before_and_after(test: Balance, after: Findings) -> Table:
    """The reasons: where the points, the losses and the wins came from, and where they do now."""
    before = Findings(test, test.before)
    old = _mean_game(before)
    new = _mean_game(after)
    rows = [
        [name, *("{:.1f} : {:.1f}".format(*each.get(name, (0, 0))) for each in (old, new))]
        for name in old | new
    ]
    note = f"{' : '.join(after.names)}, in a mean game. Wins are of 10 games."
    return Table(["Before and after", "As written", "Changed"], rows, note)


def _mean_game(found: Findings) -> dict[str, list[float]]:
    figures = {f"Points: {source}": points for source, points in found.points.items()}
    figures["Models lost"] = found.losses
    for reason, _, wins in found.endings:
        if any(wins):
            figures[f"Wins: {reason}"] = [10 * won / len(found.finished) for won in wins]
    return figures


def _answer(test: Balance, found: Findings | None) -> Verdict:
    dial = test.dial
    best = test.best
    if not dial or best is None:
        return Verdict("unclear", "No value has been chosen yet.")
    setting = f"{dial.key} = {spelt(best)}"
    if not test.finished or not found:
        return Verdict("unclear", f"The best value so far, which is not confirmed, is {setting}.")
    share = found.by_force[0]
    if dial.key.endswith(".size"):
        side = int(dial.key.startswith("forces.2"))
        setting += f" ({found.names[side]}: {found.scenario.strength(side)})"
    fact = "no game on fresh seeds had a winner"
    if share.of:
        fact = f"{found.names[0]} take {share} of {count(share.of, 'decided game')} on fresh seeds"
    if test.found and found.verdict.word in ("unfair", "leaning"):
        even = f"The forces are even with {setting}, but that is not all."
        return Verdict(found.verdict.word, f"{even} {found.verdict.text}{_as_written(test)}")
    if test.found and best == dial.present:
        return Verdict("fair", f"It is fair as written, with {setting}: {fact}.")
    if test.found:
        return Verdict("fair", f"It is fair with {setting}: {fact}.{_as_written(test)}")
    values = f"No value from {spelt(dial.low)} to {spelt(dial.high)}"
    closest = f"The closest is {setting}, where {fact}."
    other = "a wider range or another key"
    advice = "More games may settle it."
    if best in (dial.low, dial.high):
        advice = "More games or a wider range may settle it."
    if _is_lopsided(share) and not share.low < 0.5 < share.high:
        if test.likeliest is None:
            return Verdict("unfair", f"{values} is fair. {closest} Try {other}.")
        advice = f"Try more games, {other}."
    if test.likeliest is not None and test.likeliest != best:
        closest = f"The search chose {setting}, where {fact}."
        closest += f" By all the games, {spelt(test.likeliest)} looks fairer."
    return Verdict("unclear", f"{values} was shown to be fair. {closest} {advice}")


def _is_lopsided(share: Share) -> bool:
    return share.of > 0 and abs(share.share - 0.5) > LOPSIDED - 0.5


def _as_written(test: Balance) -> str:
    before = test.share(test.before)
    if not before.of:
        return ""
    doubt = ", so it may have been fair already" if before.low < 0.5 < before.high else ""
    return f" As written they took {before} of {before.of}{doubt}."
