"""An ability's row, from the way that its card words it.

The wording is first put into short, standard terms. Then clause after clause must match one of the
patterns here. If anything is left over, or two clauses disagree, the ability is not played.
"""

import re
from collections.abc import Callable
from typing import Any

from sim.engine.errors import BadInput
from sim.files.schema import as_written, read_as
from sim.systems.warcry.talents import Talent

Row = dict[str, Any]

_N = r"(\d+|d3|d6|value|half|twice|roll)"

# In order: what cards say, and the standard term for it.
_TERMS = [
    (re.compile(pattern), term)
    for pattern, term in (
        (r"[”″]|''|(?<=\d) inch(?:es)?", '"'),
        (r"’", "'"),
        (r" \((?:rounding up|to a minimum of 1)\)", ""),
        (r"half (?:of )?the value of this ability", "half"),
        (r"(?:double|twice) the value of this ability", "twice"),
        (r"the value of this ability", "value"),
        (r"(equal to|subtract) the (?:value of the )?roll", r"\1 roll"),
        (r"this fighter's (\w+) characteristic", r"the \1 characteristic of me"),
        (r"this fighter's activation|their activation|this activation", "activation"),
        (r"this fighter|\bthem\b|\bthey\b", "me"),
        (r"the fighter being rolled for|that (?:enemy |friendly )?fighter", "it"),
        (r"\b(enemy|friendly) fighter", r"\1"),
        (r"damage points?", "damage"),
        (r" characteristics?| actions?\b", ""),
        (r"a (?:dice|die)\b", "1 dice"),
        (r"(?:a )?rolls? of (?=\d)|\ba (?=\d)", ""),
        (r"\branged\b", "missile"),
        (r"\b(?:can make|takes)\b", "makes"),
        (rf"a number of (dice|damage) (?:equal|up) to {_N}", r"\2 \1"),
        (rf"a number of damage ((?:allocated )?to \w+) (?:equal|up) to {_N}", r"\2 damage \1"),
        (rf"a number of inches( of me|) equal to {_N}", r'\2"\1'),
        (r"(attack made by me) that have a range of 3 or less", r"melee \1"),
        (r"allocated (?:to enemys )?by each", "by each"),
        (r"hit (?:and|or) critical hit", "blow"),
    )
]
_BETWEEN = re.compile(r"(?:[., ]|\b(?:in addition|then|and)\b)*")
_HEADING = re.compile(r"(?i)\W*(double|triple|quad|reaction)\W+([^(]+)(?:\(.*)?")

_ONLY_IF = r"a fighter can (?:only use this ability|use this ability only) if "
_KIND = r"(?:(melee|missile) )?"
_WITHIN = rf'within {_N}"(?: of me)?'
_WHO = r"(visible )?(enemy|friendly)s?(?: with the (\w+) runemark)?"
_BONUS = r"(?:a )?bonus (move|melee attack|attack|disengage)"
_ADD = rf"(add|subtract) {_N} (?:to|from) the "
_STATS = r"(attacks?|strength|attacks and strength) of "
_DAMAGE = r"damage (?:allocated to me )?by each (blow|hit|critical hit) from "
_OFFENCE = rf"{_ADD}(?:{_STATS}|{_DAMAGE})"

_BONUS_ORDER = "attack", "melee attack", "move", "disengage"
_BARS = {"use abilities": "ability", "make reactions": "reaction", "make disengage": "disengage"}
_SETTING = "needs", "near", "target", "visible", "runemark", "within", "dice", "lasts"
"""The keys that say when and on whom, and not what happens."""


def _signed(verb: str, size: str) -> str:
    return f"-{size}" if verb == "subtract" else size


def _who(seen: str, side: str, mark: str, reach: str) -> Row:
    target = "enemy" if side == "enemy" else "friend"
    return {"target": target, "visible": bool(seen), "runemark": mark, "within": reach}


def _each(seen: str, side: str, mark: str, reach: str) -> Row:
    return _who(seen, side, mark, reach) | {"target": "enemies" if side == "enemy" else "friends"}


def _offence(verb: str, size: str, stats: str, blows: str, weapons: str) -> Row:
    row: Row = {"weapons": weapons or "any"}
    if stats:
        names = [name for name in ("attacks", "strength") if name[:6] in stats]
        return row | dict.fromkeys(names, _signed(verb, size))
    return row | _by_blow(verb, size, blows, "damage", "critical-damage")


def _by_blow(verb: str, size: str, blows: str, every: str, critical: str) -> Row:
    change = _signed(verb, size)
    if blows == "hit":  # So its critical hits stay as they were.
        return {every: change, critical: size if verb == "subtract" else f"-{size}"}
    return {every if blows == "blow" else critical: change}


def _guard(verb: str, size: str, blows: str, weapons: str) -> Row:
    return _by_blow(verb, size, blows, "damage-taken", "critical-taken") | {
        "weapons": weapons or "any"
    }


def _bonus(who: str, first: str, other: str, reach: str) -> Row:
    kinds = first if not other else " or ".join(sorted([first, other], key=_BONUS_ORDER.index))
    return {"bonus": [kinds], "bonus-move": reach, "whom": who}


# `whom` is `me` or `it`, the fighter that an earlier clause picked.
_CLAUSES: list[tuple[str, Callable[..., Row]]] = [
    # What it needs
    (
        _ONLY_IF + "an enemy has been taken down by an attack made by me (?:in )?activation",
        lambda: {"needs": "a takedown"},
    ),
    (_ONLY_IF + "it is the first battle round", lambda: {"needs": "first round"}),
    (
        _ONLY_IF + rf"me are {_WITHIN} of an enemy",
        lambda near: {"needs": "enemy near", "near": near},
    ),
    (
        _ONLY_IF + rf"there is another friendly {_WITHIN} with 1 or more damage allocated to me",
        lambda near: {"needs": "hurt friend near", "near": near},
    ),
    (
        rf"a fighter cannot use this ability if me are {_WITHIN} of any enemys",
        lambda near: {"needs": "no enemy near", "near": near},
    ),
    (
        rf"a fighter makes this reaction (?:when|after) me are targeted by an? {_KIND}attack "
        "but before the hit rolls are made",
        lambda weapons: {"weapons": weapons or "any"},
    ),
    # When, and on whom
    (r"until the end of (?:the|this) battle round", lambda: {"lasts": "round"}),
    (r"until the end of activation", lambda: {"lasts": "activation"}),
    (
        r'the next time me finishes a move within 1" of an enemy',
        lambda: {"after-move": True},
    ),
    (rf"pick an? {_WHO} (?:that is )?{_WITHIN}", _who),
    (
        rf"roll 1 dice for each {_WHO} {_WITHIN}",
        lambda *who: _each(*who),
    ),
    (rf"roll {_N} dice", lambda dice: {"dice": dice}),
    # Damage and healing
    (
        rf"(?:on|for each) (\d)(?:-(\d)|(\+)|), allocate {_N} damage to it",
        lambda low, high, up, harm: {
            "chart": [(int(low), 6 if up else int(high or low), harm)],
            "whom": "it",
        },
    ),
    (r"on (\d)\+", lambda on: {"on": int(on)}),
    (rf"allocate {_N} damage to it", lambda harm: {"harm": harm, "whom": "it"}),
    (
        rf"allocate {_N} damage to (?:all|each) {_WHO} {_WITHIN}",
        lambda harm, *who: _each(*who) | {"harm": harm},
    ),
    (rf"remove {_N} damage allocated to (me|it)", lambda heal, who: {"heal": heal, "whom": who}),
    (
        rf"remove {_N} damage (?:allocated to|from) each {_WHO} {_WITHIN}",
        lambda heal, *who: _each(*who) | {"heal": heal},
    ),
    # Bonus actions
    (rf'(me|it) makes {_BONUS}(?: or {_BONUS})?(?: (?:of )?up to {_N}")?', _bonus),
    (
        rf"{_OFFENCE}that (?:bonus )?attack",
        lambda *change: {"that attack": change},
    ),
    # Its own attacks, Move and Toughness
    (
        rf"{_OFFENCE}the next {_KIND}attack made by me (?:in )?activation",
        lambda *change: _offence(*change) | {"lasts": "next action", "whom": "me"},
    ),
    (
        rf"{_OFFENCE}{_KIND}attack made by me"
        r"(?: (?:and )?that target an enemy with a wounds of (\d+) or more)?",
        lambda *words: _offence(*words[:-1]) | {"against-wounds": words[-1], "whom": "me"},
    ),
    (
        rf"(?:hit rolls for )?{_KIND}attack made by me score a critical hit on (\d)\+",
        lambda weapons, on: {"weapons": weapons or "any", "critical-on": on, "whom": "me"},
    ),
    (
        rf"{_ADD}move of me for (?:the|their) next move (?:me make )?(?:in )?activation",
        lambda verb, size: {"move": _signed(verb, size), "lasts": "next action", "whom": "me"},
    ),
    (
        rf"{_ADD}(move|toughness) of (me|it)\b",
        lambda verb, size, stat, who: {stat: _signed(verb, size), "whom": who},
    ),
    (
        rf"{_ADD}attacks of {_KIND}attack (?:made by enemys )?that target me",
        lambda verb, size, weapons: {
            "attacks-taken": _signed(verb, size),
            "weapons": weapons or "any",
            "whom": "me",
        },
    ),
    (
        rf"{_ADD}{_DAMAGE}{_KIND}attack that target me",
        lambda *change: _guard(*change) | {"whom": "me"},
    ),
    (
        r"count up to (two|three) critical hits from that attack as hits instead",
        lambda many: {"plain-criticals": {"two": 2, "three": 3}[many]},
    ),
    (r"(?:during|for) that attack", lambda: {"for one attack": True}),
    # Auras
    (
        rf"{_OFFENCE}{_KIND}attack made by {_WHO} while me are {_WITHIN}",
        lambda *words: _offence(*words[:5]) | _each(*words[5:]),
    ),
    (
        rf"{_ADD}{_DAMAGE}{_KIND}attack that target {_WHO} while me are {_WITHIN}",
        lambda *words: _guard(*words[:4]) | _each(*words[4:]),
    ),
    (
        rf"{_ADD}(move|toughness) of {_WHO} while me (?:are|make a move that starts) {_WITHIN}",
        lambda verb, size, stat, *who: {stat: _signed(verb, size)} | _each(*who),
    ),
    # Bars
    (
        r"it cannot make (move or disengage|move|disengage|reactions)",
        lambda bars: {"bars": bars.removesuffix("s").split(" or "), "whom": "it"},
    ),
    (
        rf"{_WHO} cannot (use abilities|make reactions|make disengage) while me are {_WITHIN}",
        lambda seen, side, mark, bar, reach: (
            _each(seen, side, mark, reach) | {"bars": [_BARS[bar]]}
        ),
    ),
]
_PATTERNS = [(re.compile(pattern), row) for pattern, row in _CLAUSES]


def cost_and_name(heading: str) -> tuple[str, str]:
    """Of `[Double] Name (who has it)`. The cost is empty if it gives none."""
    match = _HEADING.fullmatch(heading)
    return (match[1].lower(), match[2].strip()) if match else ("", heading)


def row_of(heading: str, wording: str) -> Row | None:
    """As a roster would write it, or None if its wording is not plainly one of the shapes."""
    cost, name = cost_and_name(heading)
    row = _clauses(_in_terms(wording)) if cost else None
    if not row or not _resolve(row, reaction=cost == "reaction"):
        return None
    try:
        written: Row = as_written(read_as(Talent, row | {"name": name, "cost": cost}))
    except BadInput:
        return None
    del written["name"]
    return {"name": name, "cost": cost} | {key: _bare(value) for key, value in written.items()}


def _bare(value: Any) -> Any:
    return int(value) if isinstance(value, str) and re.fullmatch(r"-?\d+", value) else value


def _in_terms(wording: str) -> str:
    text = " ".join(wording.lower().replace("\N{BRAILLE PATTERN BLANK}", " ").split())
    for pattern, term in _TERMS:
        text = pattern.sub(term, text)
    return text


def _clauses(text: str) -> Row | None:
    row: Row = {}
    while text:
        matches = [(match, make) for pattern, make in _PATTERNS if (match := pattern.match(text))]
        if not matches:
            return None
        match, make = max(matches, key=lambda pair: pair[0].end())
        for key, value in make(*match.groups("")).items():
            if isinstance(value, list):
                row[key] = row.get(key, []) + value
            elif value != "" and row.setdefault(key, value) != value:
                return None
        if "on" in row and "gated" not in row:
            row["gated"] = not row.keys() - {*_SETTING, "on"}
        text = text[match.end() :]
        text = _BETWEEN.sub("", text, count=1)
    return row


def _resolve(row: Row, reaction: bool) -> bool:
    """Turn what the clauses noted for each other into a roster's keys. False if they do not fit."""
    whom = row.pop("whom", "")
    if whom and (whom == "me") == ("target" in row):
        return False
    if not row.pop("gated", True):  # Something happens before the roll, whatever it shows.
        return False
    if row.pop("for one attack", False) and not reaction:
        return False
    if change := row.pop("that attack", None):
        # A reaction's attack is the enemy's, and an ability's is its own bonus attack.
        verb, size, stats, blows = change
        if reaction and not stats:
            row |= _by_blow(verb, size, blows, "damage-taken", "critical-taken")
        elif reaction and stats == "attacks":
            row["attacks-taken"] = _signed(verb, size)
        elif "lasts" not in row:
            row |= _offence(verb, size, stats, blows, "") | {"lasts": "bonus actions"}
        else:
            return False
    return _chart(row, row.pop("chart", []))


def _chart(row: Row, chart: list[tuple[int, int, str]]) -> bool:
    """One or two runs of faces, which go up to 6 without a gap."""
    if not chart:
        return True
    (low, high, harm), *higher = chart
    if "on" in row or "harm" in row or higher[1:]:
        return False
    row |= {"on": low, "harm": harm}
    if not higher:
        return high == 6
    ((high_on, highest, high_harm),) = higher
    row |= {"high-on": high_on, "high-harm": high_harm}
    return (high + 1, highest) == (high_on, 6)
