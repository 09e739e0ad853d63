"""Zip, XML, JSON and YAML, opened within limits. The content says which, and not the suffix."""

import io
import json
import zipfile
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, ParseError, TreeBuilder

import yaml
from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from sim.engine.errors import BadInput
from sim.files.disk import MEGABYTE, blaming, decode, read_bytes
from sim.files.importing.listing import MOST_ITEMS, check_size
from sim.files.importing.names import clean

LARGEST = 10 * MEGABYTE
"""Of a file, and of what a zip unpacks to."""
LARGEST_YAML = 64 * 1024
DEEPEST = 60
MOST_ELEMENTS = 50_000
MOST_VALUES = 200_000

_AGAIN = "Export it again."
_TOO_DEEP = f"it is nested more than {DEEPEST} deep, which is the limit. {_AGAIN}"


def read_tree(path: Path) -> Any:
    return tree_of(text_of(read_bytes(path, LARGEST)))


def text_of(data: bytes) -> str:
    return decode(_unzipped(data) if data.startswith(b"PK") else data)


def tree_of(text: str) -> Any:
    """Plain lists and tables. XML comes in the shape that New Recruit gives its JSON."""
    start = text.lstrip()[:1]
    return (
        _xml(text.lstrip()) if start == "<" else _json(text) if start in ("{", "[") else _yaml(text)
    )


def _unzipped(data: bytes) -> bytes:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            files = [
                f for f in archive.infolist() if not f.is_dir() and "__MACOSX" not in f.filename
            ]
            files = [f for f in files if f.filename.lower().endswith(".ros")] or files
            if len(files) != 1:
                raise BadInput(f"this zip holds {len(files)} files, not one roster. {_AGAIN}")
            if files[0].compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise BadInput("this zip is packed in an unusual way. Unpack it, and import that.")
            with archive.open(files[0]) as file:
                data = file.read(LARGEST + 1)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError):
        raise BadInput(f"this zip is cut off, damaged or locked. {_AGAIN}") from None
    if len(data) > LARGEST:
        raise BadInput(f"it unpacks to over {LARGEST // MEGABYTE} MB, which is the limit. {_AGAIN}")
    return data


class _Builder(TreeBuilder):
    """Stops at the limits, before the rest is read."""

    depth = elements = 0

    def start(self, tag: Any, attrs: Any) -> Element:
        self.depth, self.elements = self.depth + 1, self.elements + 1
        check_size(self.elements, MOST_ELEMENTS, "XML elements")
        if self.depth > DEEPEST:
            raise BadInput(_TOO_DEEP)
        return super().start(tag, attrs)

    def end(self, tag: Any) -> Element:
        self.depth -= 1
        return super().end(tag)


def _xml(text: str) -> Any:
    check_size(text.count("="), MOST_VALUES, "values")
    try:
        parser = DefusedXMLParser(target=_Builder(), forbid_dtd=True)
        parser.feed(text)
        root = parser.close()
    except DefusedXmlException:
        raise BadInput(f"it declares a DOCTYPE or entities, as no roster does. {_AGAIN}") from None
    except (ParseError, ValueError, LookupError) as error:
        raise BadInput(f"it is not valid XML: {error}. {_AGAIN}") from None
    return {_tag(root): _table(root)}


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _table(element: Element) -> dict[str, Any]:
    children = {_tag(child): [_table(each) for each in child] or child.text for child in element}
    return {**element.attrib, **children, "$text": element.text}


def _json(text: str) -> Any:
    try:
        data = json.loads(text, object_pairs_hook=table_of)
    except json.JSONDecodeError as error:
        raise BadInput(
            f"line {error.lineno}, column {error.colno}: it is not valid JSON "
            f"({error.msg}). {_AGAIN}"
        ) from None
    except RecursionError:
        raise BadInput(_TOO_DEEP) from None
    except ValueError:
        raise BadInput(f"it holds an impossible number. {_AGAIN}") from None
    level = [data]
    seen = 0
    for _ in range(DEEPEST):
        level = [each for each in level if isinstance(each, dict | list)]
        check_size(seen := seen + sum(map(len, level)), MOST_VALUES, "values")
        level = [it for each in level for it in (each.values() if isinstance(each, dict) else each)]
    if level:
        raise BadInput(_TOO_DEEP)
    return data


def table_of(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """Parsers keep only the last of a repeated key. Here lists are joined, and all else refused."""
    table: dict[str, Any] = {}
    for name, value in pairs:
        earlier = table.get(name)
        if not earlier:
            table[name] = value
        elif isinstance(earlier, list) and isinstance(value, list):
            check_size(len(earlier) + len(value), MOST_ITEMS, "entries under a repeated key")
            table[name] = earlier + value
        elif value:
            raise BadInput(
                f"the key {clean(name)!r} is given twice. Join the two, or start a new entry."
            )
    return table


class _Loader(getattr(yaml, "CBaseLoader", yaml.BaseLoader)):  # type: ignore[misc]
    def construct_mapping(self, node: Any, deep: bool = False) -> dict[str, Any]:
        pairs = self.construct_pairs(node, deep)
        with blaming(f"line {node.start_mark.line + 1}"):
            if not all(isinstance(name, str) for name, _ in pairs):
                raise BadInput("a key here is not plain text. Mend it there.")
            return table_of(pairs)


def _yaml(text: str) -> Any:
    """Every value is read as text."""
    if len(text) > LARGEST_YAML:
        raise BadInput(f"it is not XML or JSON, and YAML has a limit of {LARGEST_YAML // 1024} KB.")
    if not text.strip():
        raise BadInput("it is empty.")
    spaced = text.expandtabs(4).replace("\N{NO-BREAK SPACE}", " ")
    depth = 0
    try:
        for event in yaml.parse(spaced, _Loader):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > DEEPEST:
                raise BadInput(_TOO_DEEP)
        return yaml.load(spaced, _Loader)
    except yaml.YAMLError as error:
        problem = getattr(error, "problem", "it holds a control character")
        cause = f"it is not valid YAML, XML or JSON: {problem}."
        if not (mark := getattr(error, "problem_mark", None)):
            raise BadInput(f"{cause} Remove it.") from None
        line = "".join(text.splitlines()[mark.line : mark.line + 1])
        mend = f"Mend {clean(line)!r}." if clean(line) else "Mend it there."
        if line.lstrip(" ").startswith("\t"):
            mend = "Indent with spaces, not tabs."
        raise BadInput(f"line {mark.line + 1}: {cause} {mend}") from None


def tables(holder: Any, name: str) -> list[dict[str, Any]]:
    """The tables listed under a key, or none."""
    found = holder.get(name) if isinstance(holder, dict) else None
    return [each for each in found if isinstance(each, dict)] if isinstance(found, list) else []


def number(holder: dict[str, Any], name: str, default: float = 0) -> float:
    value = holder.get(name)
    if value is None or value == "":
        return default
    try:
        if abs(read := float(value)) <= 1e6:
            return read
    except (TypeError, ValueError, OverflowError):
        pass
    raise BadInput(f"{name}: {str(value)[:40]!r} is not a number of a usable size. {_AGAIN}")
