"""Which font draws which letter: Noto Sans, and others for what it lacks."""

from dataclasses import dataclass
from functools import cache, lru_cache
from io import BytesIO
from threading import Thread

import pygame
import pymupdf_fonts


@dataclass(frozen=True, eq=False)
class Face:
    regular: str = "notos"
    bold: str = "notosbo"
    """These two are names in pymupdf-fonts."""
    script: str = ""
    """Given only for one that is written from the right."""
    installed: str = ""
    """Fonts of Linux, macOS and Windows to try first. They are too large to depend on."""


NOTO = Face()
_FIRA = Face("figo", "figbo")
_HEBREW = Face("figo", "figbo", "Hebr")
_ARABIC = Face("figo", "figbo", "Arab")
_MATHS = Face("math", "math")
_SYMBOLS = Face("symbol2", "symbol2")
_CHINESE_AND_JAPANESE = Face(
    installed="Noto Sans CJK SC, Noto Sans CJK JP, Droid Sans Fallback, "
    "Hiragino Sans GB, Arial Unicode, Microsoft YaHei, MS Gothic"
)
_KOREAN = Face(
    installed="Noto Sans CJK KR, Noto Sans CJK JP, NanumGothic, "
    "Apple SD Gothic Neo, Arial Unicode, Malgun Gothic"
)

# The first run of code points that holds a letter gives its face.
_FACES = (
    (0x0590, 0x05FF, _HEBREW),
    (0x0600, 0x077F, _ARABIC),
    (0x0900, 0x097F, _FIRA),  # Devanagari
    (0x0E00, 0x0E7F, _FIRA),  # Thai
    (0x10A0, 0x10FF, _FIRA),  # Georgian
    (0x1100, 0x11FF, _KOREAN),
    (0x2212, 0x2212, _FIRA),  # The minus sign, which the face for maths has only in regular.
    (0x2190, 0x22FF, _MATHS),
    (0x2300, 0x2BFF, _SYMBOLS),
    (0x3130, 0x318F, _KOREAN),
    (0x2E80, 0x9FFF, _CHINESE_AND_JAPANESE),
    (0xAC00, 0xD7AF, _KOREAN),
    (0xFB50, 0xFEFC, _ARABIC),
    (0xFF00, 0xFFEF, _CHINESE_AND_JAPANESE),
)


def face_of(letter: str) -> Face:
    return next((face for first, last, face in _FACES if first <= ord(letter) <= last), NOTO)


@lru_cache(maxsize=96)
def font(face: Face, size: int, bold: bool) -> pygame.font.Font:
    pygame.font.init()
    name = face.bold if bold else face.regular
    file = _installed(face, bold) or BytesIO(pymupdf_fonts.myfont(name))
    loaded = pygame.font.Font(file, max(1, size))
    if face.script:
        loaded.set_script(face.script)
        loaded.set_direction(pygame.DIRECTION_RTL)
    return loaded


@cache
def unpack_fonts() -> None:
    """On another thread, since each takes two frames or so and would be wanted in mid-game."""

    def unpack() -> None:
        for face in (NOTO, _FIRA, _MATHS):
            pymupdf_fonts.myfont(face.regular)
            pymupdf_fonts.myfont(face.bold)

    Thread(target=unpack, name="fonts").start()


@cache
def _installed(face: Face, bold: bool) -> str | None:
    """Listing the system's fonts is slow, so it waits until one is needed."""
    return pygame.font.match_font(face.installed, bold) if face.installed else None
