"""A playtest's findings, and how its variants compare."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from functools import partial
from typing import Any

from sim.engine.words import capital, count, listed, percent
from sim.files.values import length
from sim.lab.accounts.account import Account, Comparison
from sim.lab.cautions import Caution
from sim.lab.findings import Findings, counts
from sim.lab.margins import Shift
from sim.lab.playtest import Playtest
from sim.lab.tables import Grid, Table
from sim.lab.variants import WITHOUT, removals
from sim.lab.verdict import Verdict, Word


def of_playtest(test: Playtest) -> Account:
    found = [Findings(test, batch) for batch in test.batches]
    if not test.batches[-1].varied:
        return Account(test=test, details=found, json=found[0].as_json)
    shifts = [None, *(test.shift(batch) for batch in test.batches[1:])]
    compared = [
        Comparison(
            each.batch.title or ", ".join(each.batch.varied.values()),
            each.by_force[0],
            str(shift or ""),
            _number(each),
        )
        for each, shift in zip(found, shifts, strict=True)
    ]
    account = Account(
        test=test,
        details=found,
        json=partial(_json, found, shifts),
        compared=compared,
        varied=", ".join(test.batches[0].varied),
        remarks="Change from the first, in all games",
    )
    if test.compares_rules:
        return _of_rules(account, found, [shift for shift in shifts if shift])
    keys = list(test.batches[0].varied)
    if len(keys) == 2:
        return replace(account, grid=_grid(found, *keys))
    if len(found) > 1 and all(row.at is not None for row in compared):
        return replace(account, key=keys[0])
    return account


def _number(found: Findings) -> float | None:
    with suppress(ValueError):
        (value,) = found.batch.varied.values()
        return length(value)
    return None


def _grid(found: Sequence[Findings], down: str, across: str) -> Grid:
    """A roster goes by its force's name."""

    def labels(key: str) -> dict[str, str]:
        sides = {"forces.1.roster": 0, "forces.2.roster": 1}
        names = {each.batch.varied[key]: each.names[sides.get(key, 0)] for each in found}
        names = {value: name.removeprefix("Rival ") for value, name in names.items()}
        if key in sides and len(set(names.values())) == len(names):
            return names
        return {value: value for value in names}

    rows = labels(down)
    columns = labels(across)
    cells = {tuple(each.batch.varied.values()): each.by_force[0] for each in found}
    shares = [
        [cells[row, column].share if cells[row, column].of else None for column in columns]
        for row in rows
    ]
    note = f"The first force's share of the decided games. Down: {down}. Across: {across}."
    return Grid("Match-ups", list(rows.values()), list(columns.values()), shares, note)


def _of_rules(account: Account, found: Sequence[Findings], shifts: Sequence[Shift]) -> Account:
    written = found[0]
    effects = [_effect(each, shift) for each, shift in zip(found[1:], shifts, strict=True)]
    tested = [each.label for each in found]
    needed = [title for title, _, _ in removals(written.scenario) if WITHOUT + title not in tested]
    warnings = []
    if needed:
        text = f"It cannot be played without {listed(needed)}, so that is not compared."
        warnings.append(Caution("rule-needed", text))

    def json() -> dict[str, Any]:
        whole = account.json()
        for variant, each, effect in zip(whole["variants"][1:], found[1:], effects, strict=True):
            variant |= {"without": each.label.removeprefix(WITHOUT), "effect": effect}
        whole["warnings"] += map(asdict, warnings)
        return written.as_json() | whole

    word: Word = "leaning" if any(shift.clear for shift in shifts) else "unclear"
    return replace(
        account,
        details=[written],
        json=json,
        answer=Verdict(word, " ".join(effects)),
        warnings=warnings,
        tables=[_games_table(found)],
    )


def _effect(without: Findings, shift: Shift) -> str:
    """The shift is from having the rule to not having it."""
    rule = capital(without.label.removeprefix(WITHOUT))
    first = without.names[0]
    fewer = round(100 * shift.high)
    more = round(-100 * shift.low)
    if not shift.clear:
        return (
            f"{rule} favours neither side that these games can show: with it {first} win from "
            f"{fewer} fewer to {more} more games in 100."
        )
    helped = shift.change < 0
    least, most = sorted((abs(fewer), abs(more)))
    games = count(round(100 * abs(shift.change)), "more game" if helped else "fewer game")
    return (
        f"{rule} {'favours' if helped else 'works against'} {first}: with it they win {games} in "
        f"100 ({least} to {most})."
    )


def _games_table(found: Sequence[Findings]) -> Table:
    rows = []
    for each in (each for each in found if each.finished):
        reason = max(each.reasons, key=each.reasons.__getitem__)
        games = len(each.finished)
        ending = f"{capital(reason)}, {percent(each.reasons[reason] / games)}"
        rounds = each.rounds["mean"]
        losses = sum(each.losses)
        rows.append(
            [each.label, f"{rounds:.1f}", f"{losses:.1f}", percent(each.draws / games), ending]
        )
    return Table(["A mean game", "Rounds", "Models lost", "Drawn", "Usual ending"], rows)


def _json(found: Sequence[Findings], shifts: Sequence[Shift | None]) -> dict[str, Any]:
    """The counts are over all games, and the rest is under `variants`."""
    variants = [
        {"varied": dict(each.batch.varied)} | each.as_json() | {"shift": shift and asdict(shift)}
        for each, shift in zip(found, shifts, strict=True)
    ]
    warnings = dict.fromkeys(warning for each in found for warning in each.warnings)
    whole = {"warnings": list(map(asdict, warnings)), "variants": variants}
    return counts([each.batch for each in found]) | whole
