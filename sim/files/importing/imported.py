"""What an import gives: a roster, and the account of the list that it came from."""

from dataclasses import asdict, dataclass
from typing import Any

import tomlkit

from sim.engine.words import count
from sim.files import catalogue
from sim.files.importing.ledger import Fate, Record, points_in_words
from sim.files.importing.names import key
from sim.files.schema import LONGEST_TEXT


@dataclass(frozen=True)
class Share:
    """Of the items and rules that matter in battle. A stand-in is not `played`."""

    played: int
    items: int

    @classmethod
    def of(cls, records: list[Record]) -> "Share":
        played = sum(record.items for record in records if record.fate == Fate.PLAYED)
        return cls(played, sum(record.items for record in records))

    @property
    def percent(self) -> int:
        """Rounded down, so that 100 means all."""
        return 100 * self.played // self.items if self.items else 100


@dataclass(frozen=True)
class Imported:
    """`units` are those that are fielded, as the list has them."""

    roster: dict[str, Any]
    units: list[dict[str, Any]]
    records: list[Record]
    advice: str = ""
    """How to have more of it played."""

    def __post_init__(self) -> None:
        """The roster keeps what it leaves out, so that a playtest can warn of it."""
        if self.ignored:
            self.roster["not-played"] = [line[:LONGEST_TEXT] for line in self.ignored]

    @property
    def name(self) -> str:
        return str(self.roster["name"])

    @property
    def system(self) -> str:
        return str(self.roster["system"])

    @property
    def points(self) -> float:
        """The list's total, with whatever is left out."""
        return _total(self.records)

    @property
    def unplayed(self) -> dict[str, list[str]]:
        """What is not played as printed, under each unit's name."""
        lost: dict[str, list[str]] = {}
        said = set()
        for record in self.records:
            repeat = record.who, key(record.words) or record.words
            counts = record.models or record.points  # Two such units are two losses.
            if record.lost and record.what and (counts or repeat not in said):
                said.add(repeat)
                lost.setdefault(record.who, []).append(record.words)
        return lost

    @property
    def ignored(self) -> list[str]:
        return [f"{who}: {what}" for who, lost in self.unplayed.items() for what in lost]

    @property
    def no_effect(self) -> list[str]:
        """What the list names that changes nothing in a battle."""
        idle = (record.what for record in self.records if record.fate == Fate.NO_EFFECT)
        return list({key(name): name for name in idle}.values())

    @property
    def share(self) -> Share:
        return Share.of(self.records)

    @property
    def share_in_words(self) -> str:
        share = self.share
        if not share.items:
            return "It lists no items or rules."
        words = f"Items and rules played: {share.played} of {share.items} ({share.percent}%)."
        return f"{words} {self.advice}".strip()

    @property
    def facts(self) -> dict[str, Any]:
        left_out = [record for record in self.records if record.fate == Fate.LEFT_OUT]
        return {
            "system": self.system,
            "name": self.name,
            "models": sum(unit["count"] for unit in self.units),
            "detached": sum(d["count"] for unit in self.units for d in unit.get("detachments", ())),
            "points": self.points,
            "units": self.units,
            "left_out": {
                "units": sum(record.models > 0 for record in left_out),
                "models": sum(record.models for record in left_out),
                "points": _total(left_out),
            },
            "ignored": self.ignored,
            "advice": self.advice,
            "no_effect": self.no_effect,
            "share": asdict(self.share) | {"percent": self.share.percent},
        }

    @property
    def summary(self) -> str:
        facts = self.facts
        left_out = facts["left_out"]
        fielded = _size(len(self.units), facts["models"], self.points - left_out["points"])
        if facts["detached"]:
            fielded[1] += f" and {facts['detached']} more in detachments"
        words = f"{catalogue.systems()[self.system].title}: {', '.join(fielded)}."
        if lost := _size(**left_out):
            words += f" Left out: {', '.join(lost)}."
        return words

    @property
    def toml(self) -> str:
        """The roster file, which opens with what it leaves out."""
        document = tomlkit.document()
        for name, value in self.roster.items():
            if name == "not-played":
                value = tomlkit.item(value).multiline(True)
            elif isinstance(value, list) and isinstance(value[0], dict):
                value = tomlkit.item([_entry(each) for each in value])
            document[name] = value
        return f"# {self.summary}\n# {self.share_in_words}\n\n{document.as_string()}"


def _total(records: list[Record]) -> float:
    points = round(sum(record.points for record in records), 2)
    return int(points) if points % 1 == 0 else points


def _size(units: int, models: int, points: float) -> list[str]:
    words = [count(units, "unit"), count(models, "model")] if units else []
    if points:
        words.append(points_in_words(points))
    return words


def _entry(entry: dict[str, Any]) -> dict[str, Any]:
    written = {name: _inline(value) for name, value in entry.items()}
    if len(entry.get("reminders", ())) > 1:
        written["reminders"] = tomlkit.item(entry["reminders"]).multiline(True)
    return written


def _inline(value: Any) -> Any:
    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update({name: _inline(each) for name, each in value.items()})
        return table
    if isinstance(value, list) and any(isinstance(each, dict) for each in value):
        array = tomlkit.array()
        array.extend(map(_inline, value))
        return array.multiline(True)
    return value
