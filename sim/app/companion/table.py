"""The real table as the companion knows it: numbered pieces, their moves, and the save."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from sim.app.companion.keeping import older_save_path, save_path
from sim.app.companion.tape import instruction, tape
from sim.app.folders import is_file
from sim.engine.battle import Battle, Step
from sim.engine.errors import BadInput, Refused
from sim.engine.events import Event
from sim.engine.game import Game
from sim.engine.history import History
from sim.engine.offers import Answer
from sim.engine.parts import KINDS, Terrain
from sim.engine.real_dice import UseRealDice
from sim.engine.referee import Ruling
from sim.engine.rule import Scenario
from sim.engine.study import as_study
from sim.engine.table.legality import objection
from sim.engine.turns import BeginRound, CheckTime, EndRound, Muster
from sim.engine.words import capital, count
from sim.files.claims import Claim, unused_name
from sim.files.opening import new_seed
from sim.files.saves import Saver, open_save
from sim.files.scenarios import read_scenario
from sim.geometry.outline import Outline
from sim.geometry.plane import Point, Pose, Size, along
from sim.geometry.room import nearest_free

PLAYERS = "companion", "companion"
"""What a save names as its players, which is how Open knows it for a companion's."""
SMALLEST = 0.5
MOST_PIECES = 60
_COMMON = "forest", "jungle", "swamp", "road", "ruin", "rock"
_BOOKKEEPING = "set-up", "round", "referee", "real-dice"

Sort = tuple[str, str]
"""A kind of terrain, and its type."""


def number_of(piece: Terrain) -> int:
    return int(piece.id.rpartition("-")[2])


def size_of(piece: Terrain) -> Size:
    west, south, east, north = piece.outline.bounds
    return east - west, north - south


def is_move(event: Event) -> bool:
    return not event.quiet and event.kind not in _BOOKKEEPING


def _numbered(piece: Terrain, number: int) -> Terrain:
    noun = "Wood" if piece.kind == "forest" else capital(piece.kind)
    return piece.but(id=f"piece-{number}", name=f"{noun} {number}", parts=())


def _laid(scenario: Scenario, table: Size, pieces: Sequence[Terrain], seed: int) -> Game:
    dropped = "terrain", "pieces", "markers", "layout"
    source = {key: value for key, value in scenario.source.items() if key not in dropped}
    game = Game.start(read_scenario(source | {"table": list(table)}), seed)
    game.interject(Ruling("the table is laid.", tuple(pieces)), stop=False)
    return game


def _first_laid(study: Scenario, seed: int) -> Game:
    terrain = Game.start(study, seed).battle.terrain.values()
    pieces = [_numbered(piece, n) for n, piece in enumerate(terrain, 1)]
    return _laid(study, study.table, pieces, seed)


def _take_over(older: Path | None, path: Path, study: Scenario) -> None:
    """A table that the first release kept is this file's if it began with this file's layout."""
    with suppress(BadInput, OSError):
        if older and not is_file(path):
            game = open_save(older).game
            beginning = _first_laid(study, game.seed).battle.events
            if game.battle.events[: len(beginning)] == beginning:
                older.rename(path)


class Companion:
    def __init__(self, game: Game, path: Path) -> None:
        self.game = game
        self._claim = Claim(path)
        self.problem = ""
        """Why the last change could not be saved."""
        self._past: list[tuple[Scenario, History]] = []
        self._saver = Saver()

    @classmethod
    def open(
        cls,
        scenario: Scenario,
        fresh: bool = False,
        seed: int | None = None,
        file: Path | None = None,
    ) -> "Companion":
        """The table as it was left; or a `fresh` one, with every earlier one kept beside it."""
        study = as_study(scenario)
        path = save_path(scenario, file)
        if not study.rules:
            raise BadInput(
                f"{scenario.name}: rules: none of them moves terrain, so there is nothing to work "
                "out. `birnam list` shows the scenarios and rules."
            )
        if file:
            _take_over(older_save_path(scenario), path, study)
        if is_file(path) and not fresh:
            try:
                return cls(open_save(path).game, path)
            except BadInput as error:
                raise BadInput(f"{error} `birnam companion --fresh` starts again.") from None
        game = _first_laid(study, new_seed() if seed is None else seed)
        with suppress(OSError):  # One that cannot be moved is not written over.
            path.rename(unused_name(path.with_stem(f"{path.stem}-before")))
        companion = cls(game, unused_name(path))
        companion._save()
        return companion

    # Reading

    @property
    def path(self) -> Path:
        return self._claim.path

    @property
    def battle(self) -> Battle:
        return self.game.battle

    @property
    def turn_is_done(self) -> bool:
        return isinstance(self.battle.agenda[0], Muster | BeginRound | EndRound | CheckTime)

    @property
    def rolling_for(self) -> Terrain | None:
        ids = vars(self.battle.agenda[0]).values() if self.game.pending else ()
        return next((p for p in self.battle.terrain.values() if p.id in ids), None)

    @property
    def can_undo(self) -> bool:
        return bool(self._past) or self.game.can_undo

    def sorts(self) -> list[Sort]:
        """What a piece can be. A type that is named after one of the rules comes first."""
        rules = [rule.id for rule in self.battle.scenario.rules]
        ruled = [(kind, id) for kind in KINDS for id in rules if id in KINDS[kind].types]
        standing = [(piece.kind, piece.type) for piece in self.battle.terrain.values()]
        return list(dict.fromkeys([*ruled, *((kind, "") for kind in _COMMON), *standing]))

    def moves(self) -> list[tuple[Event, str, str]]:
        """This turn's, newest first, each with its instruction and its check."""
        past = self.battle.copy()
        found = []
        while past.events and (event := past.events[-1]).kind != "round":
            if is_move(event):
                found.append((event, *instruction(past, event)))
            past.revert()
        return found

    # Moving the terrain

    def go_on(self) -> None:
        """To the next move or the next real die. If a die is asked for already, it is rolled."""
        asked = self.game.pending
        self.answer(Answer(asked.passing.key) if asked and asked.passing else None)

    def answer(self, answer: Answer | None) -> None:
        game = self.game
        before = self._now()
        seen = len(self.battle.events)
        game.answer(answer) if answer else game.step()
        while not (
            game.pending
            or any(map(is_move, self.battle.events[seen:]))
            or isinstance(self.battle.agenda[0], EndRound)
        ):
            game.step()
        self._keep(before)

    def use_real_dice(self, real: bool) -> None:
        """The program finishes a piece whose dice are partly given."""
        if real != bool(self.battle.dice.real):
            while self.game.pending:
                self.go_on()
            self._correct(UseRealDice((0,) if real else ()))

    # Laying out

    def add(self, sort: Sort, size: Size, oval: bool) -> Terrain:
        pieces = self.battle.terrain.values()
        if len(pieces) >= MOST_PIECES:
            raise Refused(f"The companion takes at most {MOST_PIECES} pieces.")
        self._check_size(size)
        x, y = size[0] / 2, size[1] / 2
        rim = (along((0, 0), n * 10, 1) for n in range(36))
        outline = Outline.of((u * x, v * y) for u, v in rim) if oval else Outline.box(-x, -y, x, y)
        width, depth = self.battle.scenario.table
        piece = Terrain("", sort[0], outline, Pose((width / 2, depth / 2)), sort[1])
        number = min(set(range(1, MOST_PIECES + 1)) - set(map(number_of, pieces)))
        return self.put(_numbered(piece, number))

    def put(self, piece: Terrain) -> Terrain:
        """Set a piece down, or as near as there is room."""
        if why := objection(self.battle, piece):
            others = [p.footprint for p in self.battle.terrain.values() if p.id != piece.id]
            spot: Point | None = nearest_free(
                piece.footprint, self.battle.scenario.table, others, clearance=0.02
            )
            if not spot or objection(self.battle, piece := piece.moved(spot)):
                raise Refused(f"{why}, and there is no room for it nearby.")
        self._correct(Ruling(f"{piece.name} is set down.", (piece,)))
        return piece

    def resize(self, piece: Terrain, size: Size) -> None:
        self._check_size(size)
        kx, ky = (new / old for new, old in zip(size, size_of(piece), strict=True))
        self.put(piece.but(outline=Outline.of((x * kx, y * ky) for x, y in piece.outline.points)))

    def change_sort(self, piece: Terrain, sort: Sort) -> None:
        self.put(_numbered(piece.but(kind=sort[0], type=sort[1]), number_of(piece)))

    def remove(self, *pieces: Terrain) -> None:
        self._correct(Ruling(f"{count(len(pieces), 'piece')} taken off.", removed=pieces))

    def resize_table(self, table: Size) -> None:
        """The pieces stay, and the count of turns starts again."""
        pieces = list(self.battle.terrain.values())
        before = self._now()
        real = self.battle.dice.real
        for piece in pieces:
            if min(table) > 0 and not piece.shape.on_table(table):
                raise Refused(f"{piece.name} would be off the table. Move or remove it first.")
        try:
            self.game = _laid(self.battle.scenario, table, pieces, new_seed())
        except BadInput as error:
            raise Refused(capital(str(error))) from None
        self.game.interject(UseRealDice(real), stop=False)
        self._keep(before)

    def _check_size(self, size: Size) -> None:
        largest = max(self.battle.scenario.table)
        if not all(SMALLEST <= side <= largest for side in size):
            raise Refused(f"Each side of a piece must be from {tape(SMALLEST)} to {tape(largest)}.")

    def _correct(self, step: Step) -> None:
        """Even between two dice of one piece: those given so far are given again."""
        game = self.game
        before = self._now()
        asked = self.game.pending
        replies = game.bookmarks[-1].replies
        rolling = game.battle.agenda[0]
        game.restart_step()
        game.interject(step)
        if asked and self.battle.agenda[0] is rolling:
            game.step()
            for reply in replies:
                if game.pending and game.pending.allows(reply.answer):
                    game.answer(reply.answer)
        self._keep(before)

    # Keeping

    def undo(self) -> None:
        if self._past:
            self.game = Game.resume(*self._past.pop())
        else:
            self.game.undo()
        self._save()

    def save_as(self, path: Path) -> None:
        """Every later change is saved there too."""
        self._saver.write(path, *self._now(), PLAYERS)
        self._claim = Claim(path)
        self.problem = ""

    def check_save(self) -> None:
        """Save again if that failed, or another window has taken the file."""
        if self.problem or not self._claim.intact:
            self._save()

    def _now(self) -> tuple[Scenario, History]:
        return self.battle.scenario, self.game.history

    def _keep(self, before: tuple[Scenario, History]) -> None:
        self._past.append(before)
        self._save()

    def _save(self) -> None:
        try:
            with self._claim.writing() as path:
                self._saver.write(path, *self._now(), PLAYERS)
            self.problem = ""
        except BadInput as error:
            self.problem = f"Not saved. {error}"
