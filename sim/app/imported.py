"""An army list that was dropped on the window, or pasted: what was read, and a way to play it."""

from collections.abc import Sequence
from pathlib import Path

import pygame

from sim.app.screen import Dialog, Host, Message
from sim.app.set_up import SetUp
from sim.app.ui import Action, Column
from sim.files.importing.imported import Imported
from sim.files.importing.importer import import_pasted, keep, scenario_for
from sim.files.importing.supplied import keep_table
from sim.render import theme


def kept_table(window: Host, path: Path) -> Dialog:
    kept = keep_table(path)
    return Message(
        window, "Stat table kept", f"{path.name}: {kept.summary}", "Now drop or paste a list."
    )


def from_clipboard() -> Imported:
    return import_pasted(pygame.scrap.get_text().encode(errors="replace"), "The clipboard")


class ImportedList(Dialog):
    width = 680

    def __init__(self, window: Host, imported: Imported) -> None:
        super().__init__(window)
        self.imported = imported
        self.roster = keep(self.imported)
        self.title = self.imported.name

    def body(self, column: Column) -> None:
        column.text(self.imported.summary, 15)
        column.text(self.imported.share_in_words, 15)
        column.take(4)
        column.text(f"Kept as {self.roster}", 13, theme.MUTED)
        column.take(10)
        column.text(
            "Not played as printed" if self.imported.unplayed else "All of it is played.",
            15,
            bold=True,
        )
        for who, lost in self.imported.unplayed.items():
            column.take(8)
            column.text(who, 14, bold=True)
            column.text("; ".join(lost), 13, theme.MUTED)
        if self.imported.no_effect:
            column.take(10)
            column.text("Of no effect in battle", 15, bold=True)
            column.text("; ".join(self.imported.no_effect), 13, theme.MUTED)

    def buttons(self) -> Sequence[tuple[str, Action | None]]:
        return [("Close", self.close), ("Play it", self._play)]

    def _play(self) -> None:
        """In the scenario that is being set up, if that is for the same game."""
        screen = self.window.screen
        system = self.imported.system
        if not (isinstance(screen, SetUp) and screen.scenario.system.id == system):
            screen = SetUp(self.window, scenario_for(system))
        screen.field_roster(0, self.roster)
        self.window.show(screen)
