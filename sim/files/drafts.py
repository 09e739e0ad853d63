"""A scenario file that is being edited: its text, its past, and a copy for after a crash."""

import json
import os
import secrets
from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sim.engine.errors import BadInput
from sim.files import catalogue, features, kinds, rosters
from sim.files.claims import Claim
from sim.files.disk import LARGEST_TOML, blaming, naming_its_kind, parse_toml, read_text
from sim.files.rewriting import Data, Place, rewritten
from sim.files.values import tidy_keys
from sim.files.writing import sweep, user_folder, write_text
from sim.home import FEATURES, ROSTERS

MOST_UNDONE = 500


def found_at(data: Any, place: Place) -> Any:
    """What is at a place, or None."""
    for step in place:
        if isinstance(data, list) and isinstance(step, int):
            data = data[step] if step < len(data) else None
        else:
            data = data.get(step) if isinstance(data, dict) else None
    return data


def changed(data: Any, place: Place, value: Any) -> Any:
    """A copy with a value at a place. None removes it, and one past a list's end adds to it."""
    if not place:
        return value
    step = place[0]
    inner = changed(found_at(data, (step,)), place[1:], value)
    if isinstance(step, int):
        items = data if isinstance(data, list) else []
        return [*items[:step], *([] if inner is None else [inner]), *items[step + 1 :]]
    table = data if isinstance(data, dict) else {}
    if inner is None or (inner == [] and len(place) == 2 and isinstance(place[1], int)):
        return {key: each for key, each in table.items() if key != step}
    return table | {step: inner}


def entries(data: Any, *place: str | int) -> list[Any]:
    """The list at a place, whatever a broken file has there."""
    found = found_at(data, place)
    return found if isinstance(found, list) else []


@dataclass(frozen=True)
class Version:
    text: str
    data: Data
    """With tidy keys. Versions share it, so it is never changed in place."""

    @classmethod
    def of(cls, text: str) -> "Version":
        text = text.replace("\r\n", "\n")
        return cls(text, tidy_keys(parse_toml(text)))


class Draft:
    def __init__(self, text: str, path: Path | None = None, folder: Path | None = None) -> None:
        self.now = Version.of(text)
        if rosters.is_roster(self.data):
            raise BadInput("it is a roster, not a scenario. Field it under Forces in one.")
        self.path = path
        self.folder = folder or (path.parent if path else user_folder())
        """Where the rosters and features that it names are looked for."""
        self.past: list[Version] = []
        self.future: list[Version] = []
        self._saved = self.now.text
        self._line_end = "\r\n" if "\r\n" in text else "\n"
        self._spare = Claim(_spares() / f"{secrets.token_hex(6)}.json")
        self.problem = ""
        """Why its unsaved changes have no copy for recovery."""

    @classmethod
    def open(cls, path: Path) -> "Draft":
        with blaming(path), naming_its_kind(path, kinds.OUR_TOML):
            return cls(read_text(path, LARGEST_TOML), path.resolve())

    @property
    def data(self) -> Data:
        return self.now.data

    @property
    def name(self) -> str:
        return str(self.data.get("name") or (self.path.stem if self.path else "Untitled"))

    @property
    def unsaved(self) -> bool:
        return self.now.text != self._saved

    @property
    def changed_elsewhere(self) -> bool:
        """Whether its file is no longer as it was when it was opened or last saved."""
        if not self.path:
            return False
        try:
            return read_text(self.path, LARGEST_TOML).replace("\r\n", "\n") != self._saved
        except BadInput:
            return os.path.lexists(self.path)

    def become(self, data: Data, merge: bool = False) -> None:
        """Take on new data as one step of undo, or with `merge` as part of the last."""
        if data != self.data:
            version = Version.of(rewritten(self.now.text, self.data, data))
            if not (merge and self.past):
                self.past = [*self.past[-MOST_UNDONE:], self.now]
            self.now = version
            self.future = []
            self._keep_spare()

    def undo(self) -> None:
        self._step(self.past, self.future)

    def redo(self) -> None:
        self._step(self.future, self.past)

    def _step(self, source: list[Version], other: list[Version]) -> None:
        if source:
            other.append(self.now)
            self.now = source.pop()
            self._keep_spare()

    def roster(self, side: int) -> Data:
        """A force's roster, whether it is written here or named."""
        roster = found_at(self.data, ("forces", side, "roster"))
        if isinstance(roster, str):
            with blaming(f"forces[{side + 1}].roster"):
                path = catalogue.locate(roster.strip(), ROSTERS, "roster", self.folder)
                return rosters.read_roster(path)
        return roster if isinstance(roster, dict) else {}

    def whole(self) -> Data:
        """The data with the files that it names inside it, as `read_scenario` takes it."""
        data = {"name": self.name} | deepcopy(self.data)
        for side, force in enumerate(entries(data, "forces")):
            if isinstance(found_at(force, ("roster",)), str):
                force["roster"] = self.roster(side)
        features.inline(data, self.folder)
        return data

    def save(self, path: Path) -> None:
        path = path.resolve()
        data = self.data if path.parent == self.folder else self._portable()
        text = self.now.text if data == self.data else rewritten(self.now.text, self.data, data)
        write_text(path, text.replace("\n", self._line_end))
        self.now = Version.of(text)
        self.path = path
        self.folder = path.parent
        self._saved = text
        self._keep_spare()

    def _portable(self) -> Data:
        """With the files beside it written into it, since it is moving away from them."""
        data = self.data
        for key, part, home in (("forces", "roster", ROSTERS), ("terrain", "feature", FEATURES)):
            for n, entry in enumerate(entries(data, key)):
                if isinstance(name := found_at(entry, (part,)), str):
                    with suppress(BadInput):  # A missing file is a problem to show, not to stop at.
                        path = catalogue.locate(name.strip(), home, part, self.folder)
                        if path.parent != home:
                            inside = rosters.read_roster(path)
                            data = changed(data, (key, n, part), inside)
        return data

    # Recovery

    def _keep_spare(self) -> None:
        """A change stands even if its copy cannot be written."""
        self.problem = ""
        if not self.unsaved:
            self.discard()
            return
        facts = {"path": str(self.path or ""), "folder": str(self.folder), "text": self.now.text}
        try:
            with self._spare.writing() as path:
                write_text(path, json.dumps(facts | {"saved": self._saved}))
        except BadInput as error:
            self.problem = str(error)

    def check_spare(self) -> None:
        """Write the copy again if that failed, or another window has taken or discarded it."""
        if self.problem or not self._spare.intact:
            self._keep_spare()

    def discard(self) -> None:
        """Forget the copy that is kept for recovery."""
        self._spare.discard()

    @classmethod
    def recoverable(cls) -> Iterator[tuple["Draft", float]]:
        """Work that was left unsaved, and when, latest first."""
        files = []
        with suppress(OSError):
            sweep(_spares())
            files = [(file.stat().st_mtime, file) for file in _spares().glob("[0-9a-f]*.json")]
        for when, file in sorted(files, reverse=True):
            with suppress(BadInput, ValueError, KeyError, TypeError, AttributeError):
                facts = json.loads(read_text(file, 16 * LARGEST_TOML))
                path = Path(facts["path"]) if facts["path"] else None
                draft = cls(facts["text"], path, Path(facts["folder"]))
                draft._saved = str(facts["saved"])
                draft._spare = Claim(file)
                yield draft, when


def _spares() -> Path:
    return user_folder() / ".unsaved"
