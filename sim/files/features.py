"""Terrain that is built from parts, and the feature files that hold such pieces for reuse."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import shapely

from sim.engine.errors import BadInput
from sim.engine.parts import BUILDING, KINDS, Terrain
from sim.engine.words import suggest
from sim.files import catalogue, rosters
from sim.files.disk import blaming, read_toml
from sim.files.rewriting import Data
from sim.files.scenario_format import Feature, TerrainEntry
from sim.files.schema import choose, read_as
from sim.files.shapes import EXACT, corners
from sim.files.values import slug, tidy_keys
from sim.geometry.buildings import TooSmall, building
from sim.geometry.outline import Outline
from sim.geometry.prisms import Prism
from sim.home import FEATURES

MOST_PARTS = 100
USUAL_FLOORS = 2


def is_feature(data: dict[str, Any]) -> bool:
    """Whether a file with tidy keys holds one piece rather than a table."""
    return "parts" in data and "table" not in data


def read_feature(data: dict[str, Any]) -> Feature:
    """A feature on its own, refused for whatever a scenario would refuse it for."""
    rosters.check_format(data, rosters.FORMAT)
    feature = read_as(Feature, data)
    unpack(TerrainEntry(at=(0, 0), feature=feature), "feature")
    try:
        return replace(feature, kind=choose(feature.kind, {kind: kind for kind in KINDS}, "kind"))
    except ValueError as error:
        raise BadInput(f"kind: {error}") from None


def inline(data: dict[str, Any], folder: Path | None) -> None:
    """Replace each feature's name with its file. With no folder, only bundled ones are found."""
    terrain = data.get("terrain")
    for n, entry in enumerate(terrain if isinstance(terrain, list) else (), 1):
        if isinstance(entry, dict) and isinstance(name := entry.get("feature"), str):
            with blaming(f"terrain[{n}].feature"):
                path = _locate(name.strip(), folder)
                with blaming(path):
                    entry["feature"] = tidy_keys(read_toml(path))
                    rosters.check_format(entry["feature"], rosters.FORMAT)


def _locate(name: str, folder: Path | None) -> Path:
    if folder is not None:
        return catalogue.locate(name, FEATURES, "feature", folder)
    known = catalogue.bundled(FEATURES)
    if slug(name) not in known:
        raise BadInput(f"{name}: there is no such bundled feature. {suggest(name, known)}")
    return known[slug(name)]


def unpack(entry: TerrainEntry, place: str) -> tuple[TerrainEntry, Outline, list[Prism]]:
    """An entry with what its feature gives it, and its outline and parts before they are placed."""
    if feature := entry.feature:
        if entry.parts:
            raise BadInput(f"{place}: it has both a feature and parts. Keep one.")
        if not entry.at:
            raise BadInput(f"{place}.at: a feature needs a place. Add one, such as [12, 6].")
        name = entry.name or ("" if entry.id else feature.name)
        entry = replace(entry, kind=entry.kind or feature.kind, name=name, parts=feature.parts)
    if not entry.kind:
        raise BadInput(f"{place}.kind: it is missing. Add it.")
    if len(entry.parts) > MOST_PARTS:
        raise BadInput(f"{place}.parts: there are {len(entry.parts)}; the limit is {MOST_PARTS}.")
    for n, part in enumerate(entry.parts, 1):
        if part.top <= part.bottom:
            raise BadInput(
                f'{place}.parts[{n}]: its top, {part.top:g}", is not above its bottom, '
                f'{part.bottom:g}". Raise the top.'
            )
    parts = [Prism(p.outline, p.bottom, p.top, p.types, p.name) for p in entry.parts]
    is_building = slug(entry.kind) == BUILDING
    if entry.floors and (parts or not is_building):
        raise BadInput(f"{place}.floors: only a building with no parts of its own has them.")
    if not parts:
        if not entry.outline:
            raise BadInput(f"{place}.outline: it is missing. Add it.")
        if is_building:
            parts = _building(entry.outline, entry.floors or USUAL_FLOORS, place)
        return entry, entry.outline, parts
    if entry.outline:
        for n, prism in enumerate(parts, 1):
            if not entry.outline.polygon.buffer(0.01).covers(prism.outline.polygon):
                raise BadInput(f"{place}.parts[{n}]: it juts out of the outline. Remove `outline`.")
        return entry, entry.outline, parts
    hull = shapely.MultiPolygon([part.outline.polygon for part in parts]).convex_hull
    assert isinstance(hull, shapely.Polygon)
    return entry, Outline.around(hull), parts


def _building(outline: Outline, floors: int, place: str) -> list[Prism]:
    try:
        return building(outline, floors)
    except TooSmall as lack:
        raise BadInput(
            f'{place}.outline: this building has no room for {lack}. Make it at least 2.5" '
            'square for one floor, and 4" for more, or make it a ruin.'
        ) from None


def written_parts(piece: Terrain) -> list[Data]:
    """As a file would give them, where they stand on the table."""
    return [
        {"name": part.name, "types": list(part.types), "bottom": part.bottom, "top": part.top}
        | {"outline": corners(part.outline.points, EXACT)}
        for part in piece.built
    ]
