"""What one frame shows: a battle, with some pieces caught between two events."""

from copy import copy
from dataclasses import dataclass, field

from sim.engine.battle import Battle
from sim.engine.parts import Marker, Model, Piece, Terrain


@dataclass
class Scene:
    """Drawing never changes a battle: a piece in motion is a copy, kept here."""

    battle: Battle
    terrain: dict[str, Terrain] = field(init=False)
    models: dict[str, Model] = field(init=False)
    markers: dict[str, Marker] = field(init=False)
    faded: dict[str, float] = field(default_factory=dict)
    """How solid a piece is, by id, where it is not wholly."""
    raised: dict[str, float] = field(default_factory=dict)
    """Terrain that is drawn over the rest, by id, and how far off the mat it is, from 0 to 1."""
    selected: Model | None = None
    level: float | None = None
    """The height that the player is looking at. Decks above it are seen through."""
    roof: str = ""
    """The id of the one piece that `level` is for, if it is not for all."""

    def __post_init__(self) -> None:
        self.terrain = dict(self.battle.terrain)
        self.models = {model.id: model for model in self.battle.on_table()}
        self.markers = dict(self.battle.markers)

    def snapshot(self) -> "Scene":
        """The same, with a battle of its own that later events leave alone."""
        twin = copy(self)
        twin.battle = self.battle.copy()
        return twin

    def show(self, piece: Piece) -> None:
        if isinstance(piece, Terrain):
            self.terrain[piece.id] = piece
        elif isinstance(piece, Model):
            self.models[piece.id] = piece
        elif isinstance(piece, Marker):
            self.markers[piece.id] = piece
