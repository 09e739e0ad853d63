"""The versions of a scenario that a playtest compares. Each is read before any game starts."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import product
from math import prod

from sim.engine.errors import BadInput
from sim.engine.rule import Scenario
from sim.files.disk import blaming
from sim.files.rewriting import spelt_out
from sim.files.scenarios import changed_scenario
from sim.lab.experiment import Batch

MOST_VARIANTS = 24
WITHOUT = "Without "


def varied(scenario: Scenario, vary: Sequence[str]) -> list[Batch]:
    if not vary:
        return [Batch(scenario)]
    batches = []
    for values in _combinations(vary):
        settings = [f"{key}={value}" for key, value in values.items()]
        with blaming(f"--vary {', '.join(settings)}"):
            batches.append(Batch(changed_scenario(scenario, settings), values))
    return batches


def without_each_rule(scenario: Scenario) -> list[Batch]:
    """As written, and then without each rule or dice table that it can be played without."""
    batches = [Batch(scenario, title="As written")]
    for title, key, value in removals(scenario):
        with suppress(BadInput):
            without = changed_scenario(scenario, [f"{key}={value}"])
            batches.append(Batch(without, {key: value}, WITHOUT + title))
    if len(batches) == 1:
        raise BadInput(f"--each-rule: {scenario.name} has no rule that can be taken out. Drop it.")
    return batches


def removals(scenario: Scenario) -> Iterator[tuple[str, str, str]]:
    """Each rule's title, with the key and value that take it out."""
    tables = list(scenario.source.get("tables", ()))
    for rule in scenario.rules:
        if rule.id != "tables":
            yield rule.title, f"rules.{rule.id}", "false"
    for n, table in enumerate(tables):
        title = table.get("name") or table.get("id") or f"table {n + 1}"
        yield str(title), "tables", spelt_out(tables[:n] + tables[n + 1 :])


def _combinations(vary: Sequence[str]) -> list[dict[str, str]]:
    """Every combination of the values in each `KEY=2,3,4`."""
    choices: dict[str, list[str]] = {}
    for text in vary:
        key, equals, listed = (part.strip() for part in text.partition("="))
        values = _split(listed)
        if not key or not equals or not all(values):
            raise BadInput(
                f"--vary {text}: write it as KEY=VALUE,VALUE, such as "
                "rules.living-forest.drift-die=3,6."
            )
        if key in choices or len(set(values)) < len(values):
            raise BadInput(f"--vary {text}: a key or a value is given twice. Give each once.")
        choices[key] = values
    if (number := prod(map(len, choices.values()))) > MOST_VARIANTS:
        raise BadInput(f"--vary: that makes {number} variants, and the limit is {MOST_VARIANTS}.")
    return [dict(zip(choices, values, strict=True)) for values in product(*choices.values())]


def _split(text: str) -> list[str]:
    """At the commas that are outside brackets and quoted text. `4",6"` is two lengths."""
    values = [""]
    depth = 0
    for token in re.findall(r"""(?<![\w.])"[^"]*"|(?<![\w.])'[^']*'|.""", text, re.DOTALL):
        depth += (token in ("[", "{")) - (token in ("]", "}"))
        if token == "," and not depth:
            values.append("")
        else:
            values[-1] += token
    return [value.strip() for value in values]
