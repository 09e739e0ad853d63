"""Each scenario's page has one table of rules, which names the clauses and options in the code."""

import re
from dataclasses import fields

import pytest

from sim.files.scenarios import load_scenario
from tests.tables import ROOT

GAMES = "tainted-copse", "lustrian-jungle", "special-feature", "cursed-relics", "sundered-scales"
each_game = pytest.mark.parametrize("name", GAMES)


def rows(name):
    page = (ROOT / "docs" / "rules" / f"{name}.md").read_text(encoding="utf-8")
    (table,) = re.findall(r"^\| Id \|.*\n(?:\|.*\n)+", page, re.MULTILINE)
    heads, _, *body = ([c.strip() for c in row.split("|")[1:-1]] for row in table.splitlines())
    return [dict(zip(heads, row, strict=True)) for row in body]


def defaults(rule, prefix=""):
    return {prefix + field.name.replace("_", "-"): field.default for field in fields(rule)}


@each_game
def test_every_clause_has_one_row(name):
    scenario = load_scenario(name)
    clauses = [id for rule in (scenario.system, *scenario.rules) for id in rule.clauses]
    ids = [row["Id"].strip("`") for row in rows(name) if row["Id"].startswith("`") and row["Rule"]]
    assert sorted(ids) == sorted(clauses)


@each_game
def test_the_options_are_those_of_the_rules_with_their_defaults(name):
    scenario = load_scenario(name)
    own = {key: value for rule in scenario.rules for key, value in defaults(rule).items()}
    known = own | defaults(scenario.system, f"{scenario.system.id}.")
    column = " ".join(row["Options"] for row in rows(name))
    named = re.findall(r"`([a-z.-]+)[^`]*`(?: ([\d.]+|true|false)\b)?", column)
    assert set(own) <= {key for key, _ in named} <= set(known)
    for key, value in named:
        if value:
            assert known[key] == (value == "true" if value.isalpha() else float(value)), key
