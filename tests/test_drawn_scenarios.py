"""Whatever `check` accepts plays to its end. `python -m benchmarks.options` is the long form."""

from dataclasses import fields
from random import Random

import pytest

from sim.files import catalogue
from sim.files.schema import LARGEST_NUMBER, read_as
from sim.files.values import LONGEST
from tests.drawn_values import vary
from tests.trials import trial

RULES = catalogue.systems() | catalogue.rules()


@pytest.mark.parametrize("seed", range(24))
def test_a_drawn_scenario_is_refused_with_its_cause_or_plays_to_its_end(seed):
    trial(seed, most_rounds=2)


@pytest.mark.parametrize("id", RULES)
def test_each_number_is_drawn_at_both_ends_of_its_range(id):
    rng = Random(id)
    drawn = [read_as(RULES[id], vary(rng, RULES[id], {}, 1)) for _ in range(40)]
    for field in fields(RULES[id]):
        if (least := field.metadata.get("least")) is not None:
            values = [getattr(rule, field.name) for rule in drawn]
            assert min(values) == least
            if (most := field.metadata["most"]) is None:
                assert max(values) in (LONGEST, LARGEST_NUMBER)
            else:
                assert max(values) == most
