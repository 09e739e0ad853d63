"""Taking a roster file, or another program's army list, as one of the scenario's forces."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from sim.app.editor.bench import Bench
from sim.app.screen import Dialog, Host
from sim.app.ui import Action, Column
from sim.engine.errors import BadInput
from sim.files import rosters
from sim.files.disk import blaming
from sim.files.drafts import Version
from sim.files.importing.imported import Imported
from sim.files.importing.importer import import_list, is_army_list
from sim.files.rewriting import written
from sim.files.saves import is_save
from sim.render import theme


def is_force(path: Path) -> bool:
    return is_army_list(path) or (
        not is_save(path) and rosters.is_roster(rosters.read_roster(path))
    )


class Fielding(Dialog):
    width = 680

    def __init__(
        self, window: Host, bench: Bench, source: Path | Imported, sides: Sequence[int]
    ) -> None:
        super().__init__(window)
        self._bench = bench
        self._sides = sides
        if bench.survey.system.roster is None:
            raise BadInput("A terrain study has no forces. Choose a game on the Scenario page.")
        force = import_list(source) if isinstance(source, Path) and is_army_list(source) else source
        self._imported = None if isinstance(force, Path) else force
        roster = rosters.read_roster(force) if isinstance(force, Path) else force.roster
        # Through text and back, so that it is exactly what a file would hold.
        self._roster = Version.of(written(roster)).data
        with blaming(source if isinstance(source, Path) else source.name):
            mustered = rosters.muster(self._roster, bench.survey.system(), 0)
        self.title = mustered.name
        self._size = bench.survey.system().strength(mustered.models)

    def _field(self, side: int) -> None:
        self.close()
        self._bench.field(side, self._roster)

    def buttons(self) -> Sequence[tuple[str, Action | None]]:
        names = "Field it first", "Field it second"
        sides = [
            (names[s] if self._sides[1:] else "Field it", partial(self._field, s))
            for s in self._sides
        ]
        return [("Cancel", self.close), *sides]

    def body(self, column: Column) -> None:
        column.text(f"{self._size}. The roster will be written into the scenario.", 15)
        if not self._imported:
            return
        column.text(self._imported.share_in_words, 15)
        if self._imported.unplayed:
            column.heading("Not played as printed")
        for who, lost in self._imported.unplayed.items():
            column.text(who, 14, bold=True)
            column.text("; ".join(lost), 13, theme.MUTED)
            column.take(8)
