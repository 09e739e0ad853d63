"""Reading files, with errors that name the file and the cause."""

import os
import re
import tomllib
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from sim.engine.errors import BadInput
from sim.files import kinds
from sim.files.inputs import note_input

MEGABYTE = 1 << 20
LARGEST_TOML = 1 * MEGABYTE
LIST_SUFFIXES = ".ros", ".rosz", ".json", ".yml", ".yaml"
_HEAD = 4096

# tomllib's time goes up with the square of a key's parts.
_ENDLESS_KEY = re.compile(r"""^[ \t\[]*+(?:(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+') *\. *){60}""", re.M)
_ENDLESS_WORD = re.compile(r"([^\s/\\]{120})[^\s/\\'\"):]+")


@contextmanager
def blaming(place: object) -> Iterator[None]:
    """Put a file's name, or a place in it, before any complaint raised inside."""
    try:
        yield
    except BadInput as error:
        raise BadInput(_ENDLESS_WORD.sub(r"\1...", f"{place}: {error}")) from None


def read_text(path: Path, largest: int) -> str:
    return decode(read_bytes(path, largest))


def read_bytes(path: Path, largest: int) -> bytes:
    refuse_folder(path)
    note_input(path)
    try:
        with path.open("rb") as file:
            data = file.read(largest + 1)
        if len(data) > largest:
            raise BadInput(f"it is over {largest // MEGABYTE} MB, the limit for such a file.")
        return data
    except OSError as error:
        raise BadInput(f"it cannot be read: {error.strerror}.") from None


def refuse_folder(path: Path) -> None:
    if os.path.isdir(path):  # noqa: PTH112 - `Path.is_dir` fails on a name that is too long
        raise BadInput("it is a folder. Name a file inside it.")


@contextmanager
def naming_its_kind(path: Path, *expected: kinds.Kind) -> Iterator[None]:
    """If reading fails because the file is something else altogether, say what it is instead."""
    try:
        yield
    except BadInput:
        with naming_the_kind_of(first_bytes(path), *expected):
            raise


@contextmanager
def naming_the_kind_of(head: bytes, *expected: kinds.Kind) -> Iterator[None]:
    try:
        yield
    except BadInput:
        kind = kinds.kind_of(head)
        if kind is None or kind in expected:
            raise
        raise BadInput(kind.complaint) from None


def first_bytes(path: Path) -> bytes:
    """Enough to tell what kind of file it is. Nothing of a pipe, which peeking would empty."""
    with suppress(OSError, ValueError):
        if path.is_file():
            with path.open("rb") as file:
                return head_of(file.read(_HEAD))
    return b""


def head_of(data: bytes) -> bytes:
    return data[:_HEAD].lstrip(b"\xef\xbb\xbf \t\r\n")


def decode(data: bytes) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise BadInput(f"line {line}: it is not UTF-8 text. Save it as UTF-8.") from None


def parse_toml(text: str) -> dict[str, Any]:
    if _ENDLESS_KEY.search(text):
        raise BadInput("its lists or tables are nested too deeply.")
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise BadInput("its lists or tables are nested too deeply.") from None
    except ValueError as error:
        raise BadInput(f"it is not valid TOML: {error}. {_mend(text, error)}") from None


def _mend(text: str, error: ValueError) -> str:
    """Name what an editor, a word processor or a web page left there, which is hard to see."""
    if not (place := re.search(r"line (\d+), column (\d+)", str(error))):
        return "Mend it there."
    line = text.split("\n")[int(place[1]) - 1].removesuffix("\r")
    at = int(place[2]) - 1
    if "\r" in line:
        return "Its lines end in a bare carriage return. Save it with Windows or Unix line ends."
    if not (letter := line[at : at + 1]).isascii():
        return f"Type the {unicodedata.name(letter, 'character').lower()} there in plain ASCII."
    if "\\" in line[:at]:
        return "Write a path with / or put it in 'single quotes'."
    return f"Mend {line[max(0, at - 50) : at + 30].strip()!r}."


def read_toml(path: Path) -> dict[str, Any]:
    with naming_its_kind(path, kinds.OUR_TOML):
        try:
            data = parse_toml(read_text(path, LARGEST_TOML))
        except BadInput:
            if path.suffix.lower() not in LIST_SUFFIXES or not first_bytes(path):
                raise
            raise BadInput(
                "it is not TOML. If it is an army list, use `birnam import`, or drop it on the "
                "window."
            ) from None
    if not data:
        raise BadInput("it is empty.")
    return data
