"""The short form of `benchmarks/damage.py`."""

import pytest

from tests.damage import trial

FILES = {"scenario": 14, "scenario-bytes": 10, "position": 8, "roster": 14, "extremes": 2}
FILES |= {"save": 12, "save-bytes": 12}
QUICK = "tainted-copse", "relic-wood", "sundered-scales", "special-feature"


@pytest.mark.parametrize("kind", FILES)
def test_a_damaged_file_is_refused_in_plain_words_or_else_plays(kind, tmp_path):
    names = QUICK[:1] if kind.startswith(("save", "position")) else QUICK
    refusals = [trial(kind, seed, tmp_path, 5, names) for seed in range(FILES[kind])]
    assert any(refusals) != (kind == "extremes")
