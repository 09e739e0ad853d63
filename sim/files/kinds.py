"""Files that people hand over by mistake, or too soon, known by how they start."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Kind:
    pattern: bytes
    what: str
    mend: str

    @property
    def complaint(self) -> str:
        return f"it is {self.what}. {self.mend}"


_USE = "Use a scenario, a roster, a save or an army list."
_TRACE = f"{_USE} To trace a photo of a table, drop it on the editor."
_IMPORT = "Use `birnam import`, or drop it on the window."
_KEEP = "To keep it for that builder's lists, give it to `birnam import`, or drop it on the window."
_PLAIN_TEXT = rb"\A(?![{<]|\[\s*\{).*?"

SAVE = Kind(
    rb'\A\{.*"birnam"\s*:',
    "a save",
    "`birnam play SAVE` goes on with it, and `birnam new FILE --from SAVE` makes a scenario of "
    "its position.",
)
STAT_TABLE = Kind(
    rb'\A\{\s*"[^"]*"\s*:\s*\{\s*"(url|page|stats|troopType)"',
    "Old World Builder's stat table",
    _KEEP,
)
FIGHTERS = Kind(rb'\A\[\s*\{.*"dmg_crit"\s*:', "the table of fighters for Warcrier", _KEEP)
ABILITIES = Kind(
    rb'\A\[\s*\{(?=.*"warband"\s*:)(?=.*"cost"\s*:).*"description"\s*:',
    "the table of abilities for Warcrier",
    _KEEP,
)
TABLES = STAT_TABLE, FIGHTERS, ABILITIES

ARMY_LIST = Kind(
    rb'\A\{\s*"roster"\s*:\s*\{|\A[\[{].*"(game|name_en)"\s*:\s*"'
    rb"|\A(<\?.*)?<roster\b|\APK\x03\x04.{26}[^\0]+\.ros",
    "an army list",
    _IMPORT,
)
TRENCH_COMPANION = Kind(
    rb'\A\{.*"(warband-name|ducat-rating)"\s*:', "a warband from Trench Companion", _IMPORT
)
BUILDER_TEXT = Kind(
    _PLAIN_TEXT + rb"(?i:with \W{1,3}Old World Builder|old-world-builder\.com"
    rb"|^[> \t]*(Warhammer: )?The Old World, "
    rb"|^[> \t]*(\+\+|###) (Characters|Core Units)( \[[\d,. ]+(pts|points)\])?( \+\+)?\s*$)",
    "a list copied as text from Old World Builder",
    _IMPORT,
)
WARCRIER_TEXT = Kind(
    _PLAIN_TEXT + rb"(?i:Generated on Warcrier|\d ?pts ?\| ?\d+ fighter)",
    "a list copied as text from Warcrier",
    _IMPORT,
)
LISTS = ARMY_LIST, TRENCH_COMPANION, BUILDER_TEXT, WARCRIER_TEXT

OUR_TOML = Kind(
    rb"^(system|table|kind)[ \t]*=|^\[\[\w+\]\]",
    "one of Birnam's own files, and needs no import",
    "`birnam check FILE` says what it holds.",
)

KINDS = (
    SAVE,
    *TABLES,
    ARMY_LIST,
    OUR_TOML,
    TRENCH_COMPANION,
    BUILDER_TEXT,
    WARCRIER_TEXT,
    Kind(
        rb"Created with \[?(BattleScribe|New ?Recruit)|^\+\+ [^\n]{1,200} \+\+\s*$",
        "a list copied as text, which has no stat lines",
        "Export it as a .ros, .rosz or .json file, and import that.",
    ),
    Kind(rb"\A\x89PNG", "a PNG picture", _TRACE),
    Kind(rb"\A\xff\xd8\xff", "a JPEG picture", _TRACE),
    Kind(rb"\A(GIF8[79]a|RIFF....WEBP|....ftyp(heic|avif))", "a picture", _USE),
    Kind(rb"\A....ftyp", "a film", _USE),
    Kind(rb"\A%PDF", "a PDF", _USE),
    Kind(rb"\A(?i:<!doctype html|<html)", "a web page", _USE),
    Kind(rb"\APK\x03\x04.*(\[Content_Types\]\.xml|opendocument)", "an office document", _USE),
    Kind(rb"\A\x1f\x8b", "packed with gzip", "Unpack it, and use what is inside."),
)


def kind_of(head: bytes) -> Kind | None:
    """The first that fits the start of a file."""
    fitting = (kind for kind in KINDS if re.search(kind.pattern, head, re.DOTALL | re.MULTILINE))
    return next(fitting, None)
