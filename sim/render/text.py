"""Setting text: its width, its lines and its picture."""

import math
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby

import pygame

from sim.render.fonts import NOTO, Face, face_of, font
from sim.render.theme import Colour


def _runs(words: str) -> list[tuple[Face, str]]:
    words = re.sub(r"[\x00-\x1f\ud800-\udfff]", " ", words)
    if not words or max(words) < "\u0590":
        return [(NOTO, run) for run in re.split("( )", words) if run]
    faces = [face_of(letter) for letter in words]
    for n in range(1, len(words) - 1):  # A space between two words of one script belongs to it.
        if words[n] == " " and faces[n - 1] == faces[n + 1]:
            faces[n] = faces[n - 1]
    pairs = groupby(zip(faces, words, strict=True), key=lambda pair: pair[0])
    return [(face, "".join(letter for _, letter in run)) for face, run in pairs]


@lru_cache(maxsize=8192)
def width_of(words: str, size: int, bold: bool = False) -> int:
    return sum(_run_width(face, run, size, bold) for face, run in _runs(words))


@lru_cache(maxsize=8192)
def _run_width(face: Face, run: str, size: int, bold: bool) -> int:
    """Small type is set word by word, or rounding would close up some of its spaces."""
    return math.ceil(size * 0.26) if run == " " else font(face, size, bold).size(run)[0]


@lru_cache(maxsize=1024)
def _set(face: Face, run: str, size: int, colour: Colour, bold: bool) -> pygame.Surface:
    return font(face, size, bold).render(run, True, colour)


def line_height(size: int) -> int:
    return round(size * 1.4)


@lru_cache(maxsize=1024)
def lettering(words: str, size: int, colour: Colour, bold: bool = False) -> pygame.Surface:
    """One line, `line_height` high."""
    surface = pygame.Surface((width_of(words, size, bold) + 1, line_height(size)), pygame.SRCALPHA)
    surface.fill((*colour, 0))
    x = 0
    baseline = round(size * 1.07)
    for face, run in _runs(words):
        if (width := _run_width(face, run, size, bold)) and run != " ":
            top = baseline - font(face, size, bold).get_ascent()
            surface.blit(_set(face, run, size, colour, bold), (x, top))
        x += width
    return surface


def _kept_together(paragraph: str, size: int, width: int, bold: bool) -> Iterator[str]:
    """Its words. A number stays with the word before it, as in `Warrior 2`, if they fit a line."""
    for words in re.findall(r"\S*[^\W\d] \d\S*|\S+", " ".join(paragraph.split())):
        yield from [words] if width_of(words, size, bold) <= width else words.split()


@lru_cache(maxsize=4096)
def wrap(words: str, size: int, width: int, bold: bool = False) -> tuple[str, ...]:
    """Lines no wider than `width`. A word that is too long for one is broken."""
    lines = []
    for paragraph in words.splitlines() or [""]:
        line = ""
        for word in _kept_together(paragraph, size, width, bold):
            if width_of(longer := f"{line} {word}".lstrip(), size, bold) <= width:
                line = longer
                continue
            lines += [line] if line else []
            line = ""
            for letter in word:
                if line and width_of(line + letter, size, bold) > width:
                    lines.append(line)
                    line = ""
                line += letter
        lines.append(line)
    return tuple(lines)


@lru_cache(maxsize=2048)
def fitted(words: str, size: int, width: int, bold: bool = False) -> tuple[str, int]:
    """Words and a size for one line: smaller type first, and an ellipsis only as a last resort."""
    for smaller in range(size, max(1, round(size * 0.72)) - 1, -1):
        if width_of(words, smaller, bold) <= width:
            return words, smaller
    kept = words[:200]
    while kept and width_of(f"{kept}…", smaller, bold) > width:
        kept = kept[:-1]
    return f"{kept}…", smaller
