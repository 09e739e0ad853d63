"""How the rows of an older save become today's. Saves and saved positions both pass through here.

A row is a tag and its fields. Once a type has been released, it may change only with a line in
`MIGRATIONS`:

    "old.walk": Becomes("move", renamed={"route": "path"})      # renamed
    "old.run": Becomes("move", added={"running": True})         # merged into another
    "old.tidy-up": Retired(STEP)                                # no longer needed

A migration that keeps its tag also meets today's rows, so it must leave those as they are.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from sim.engine.battle import Battle, Step
from sim.engine.events import Cue
from sim.engine.parts import Part
from sim.engine.saved import saved

Fields = dict[str, Any]
"""By the time that a row is migrated, the rows that it points at are today's objects."""

STEP = "retired.step"
PART = "retired.part"
CUE = "retired.cue"


@saved("retired.step")
class RetiredStep(Step):
    async def run(self, battle: Battle) -> None:
        """Its work is no longer needed."""


@saved("retired.part")
class RetiredPart(Part):
    """Stands in the old events, so that they can still be undone. No rule reads it."""


@saved("retired.cue")
class RetiredCue(Cue):
    """Nothing acts it out."""


@dataclass(frozen=True)
class Becomes:
    tag: str
    renamed: Mapping[str, str] = field(default_factory=dict)
    dropped: tuple[str, ...] = ()
    added: Mapping[str, Any] = field(default_factory=dict)
    convert: Callable[[Fields], Fields] | None = None
    """For values that change their form. It sees the fields under their new names."""

    def apply(self, tag: str, fields: Fields) -> tuple[str, Fields]:
        today = dict(self.added)
        for name, value in fields.items():
            if name not in self.dropped:
                today[self.renamed.get(name, name)] = value
        if self.convert:
            today = self.convert(today)
        return self.tag, today


@dataclass(frozen=True)
class Retired:
    stand_in: str

    def apply(self, tag: str, fields: Fields) -> tuple[str, Fields]:
        if self.stand_in == PART:  # Each retired part keeps a place of its own in the battle.
            return PART, {"id": f"{tag} {fields.get('id', '')}"}
        return self.stand_in, {}


def _on_the_floor(fields: Fields) -> Fields:
    return fields | {"route": [[*spot, 0.0][:3] for spot in fields["route"]]}


_MOVES = (
    "copse.escape",
    "mordheim.advance",
    "trench-crusade.charge",
    "trench-crusade.dash",
    "trench-crusade.move",
    "trench-crusade.retreat",
)

MIGRATIONS: dict[str, Becomes | Retired] = {
    tag: Becomes(tag, renamed={"path": "route"}, convert=_on_the_floor) for tag in _MOVES
}
# Its `specials` came from a closed list, and are now any names. The old ones mean what they did.
MIGRATIONS["mordheim.warrior"] = Becomes("mordheim.warrior")
MIGRATIONS["victory.judge"] = Becomes(
    "mission.judge", dropped=("rule",), added={"when": "end-of-round"}
)


def migrated(tag: str, fields: Fields) -> tuple[str, Fields]:
    """A row as it is today. One that has changed in several releases follows each change."""
    while migration := MIGRATIONS.get(tag):
        before = tag
        tag, fields = migration.apply(tag, fields)
        if tag == before:
            break
    return tag, fields
