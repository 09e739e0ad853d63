"""The sentences that a mission's goals are given in."""

import pytest

from sim.engine.study import Study
from sim.rules.missions.format import GoalEntry
from sim.rules.missions.words import goal_sentence


@pytest.mark.parametrize(
    ("goal", "words"),
    [
        ({"claim": "crystal"}, "claiming each crystal,"),
        ({"claim": "key", "count": "2"}, "claiming 2 keys."),
        ({"claim": "reliquary", "count": "2"}, "claiming 2 reliquaries."),
        ({"bring": "ruby", "count": "50%"}, "carrying 50% of the rubies."),
        ({"slay": "any", "count": "3"}, "putting 3 enemies out of action."),
    ],
)
def test_a_designers_own_noun_is_spelt_properly(goal, words):
    assert words in goal_sentence(Study(), {}, GoalEntry(points=1, **goal))
