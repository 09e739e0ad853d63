"""Every letter and sign has a glyph, and not the box that stands for a missing one."""

import pygame
import pytest

from sim.render import fonts
from sim.render.text import lettering, width_of, wrap
from tests.tables import ROOT

UNASSIGNED = "\u0378"
WHITE = 255, 255, 255


def missing(letters, bold):
    def drawn(face, letter):
        return pygame.image.tobytes(fonts.font(face, 20, bold).render(letter, True, WHITE), "RGBA")

    faces = {letter: fonts.face_of(letter) for letter in letters}
    return [it for it, face in faces.items() if drawn(face, it) == drawn(face, UNASSIGNED)]


def between(first, last):
    return [letter for letter in map(chr, range(first, last + 1)) if letter.isalpha()]


@pytest.mark.parametrize("bold", [False, True])
def test_alphabets_and_the_signs_that_we_print_have_glyphs(bold):
    files = [*(ROOT / "sim").rglob("*.py"), *(ROOT / "scenarios").rglob("*.toml")]
    ours = {letter for file in files for letter in file.read_text(encoding="utf-8")}
    latin = between(0x41, 0x24F) + between(0x1E00, 0x1EFF)
    greek_and_cyrillic = between(0x386, 0x3CE) + between(0x400, 0x52F)
    others = "שלוםسلامსალამიनमकไทย→≥★⌘"
    signs = [letter for letter in ours if not letter.isascii()]
    assert missing([*latin, *greek_and_cyrillic, *others, *signs], bold) == []
    assert missing("\u1820", bold) == ["\u1820"]  # Mongolian, which shows that a box is noticed.


def test_japanese_is_drawn_in_a_font_of_the_systems():
    if not pygame.font.match_font(fonts.face_of("森").installed):
        pytest.skip("this system has no such font")
    assert missing("森の戦い", bold=False) == []


def test_without_one_it_is_drawn_as_boxes():
    assert fonts.font(fonts.Face(installed="No such font"), 20, False).name == "Noto Sans"
    assert lettering("森 숲", 20, WHITE).get_bounding_rect().width > 20


def test_a_line_never_ends_between_a_name_and_its_number():
    words = "Giant Rat 7 charges Champion 1, and Стрілець 12 (Relic 3) flees."
    for width in range(width_of("Champion 1,", 13) + 10, 400, 3):
        lines = wrap(words, 13, width)
        assert " ".join(lines) == words
        assert not any(line[0].isdigit() for line in lines)


def test_a_name_and_its_number_part_before_either_is_broken():
    assert wrap("Champion 12", 13, width_of("Champion", 13)) == ("Champion", "12")
