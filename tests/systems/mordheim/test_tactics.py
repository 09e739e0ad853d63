"""What the computer makes of places to stand."""

import numpy as np
import pytest

from sim.engine.queries.advice import Goal
from sim.engine.table.scouting import STRIDE, pull
from sim.geometry.bases import Footprint
from sim.systems.mordheim.dangers import danger_at
from tests.systems.mordheim.skirmish import man, skirmish
from tests.tables import piece

WOOD = piece("wood", "forest", [20, 20, 26, 26])


def test_trees_shelter_it_from_a_charge_unless_the_enemy_is_near_enough_to_hear():
    battle = skirmish([man(23, 15)], [man(30, 23)], [WOOD])
    ends = np.array([(23, 15), (23, 23), (30, 16), (25.4, 23)])
    _, within, in_the_open, overheard = danger_at(battle, battle.models["a1"], ends, 8, 0)
    assert within == 0 < in_the_open == overheard


def test_a_wood_ahead_counts_for_about_as_much_as_it_would_slow():
    battle = skirmish([man(23, 15)], [man(44, 44)], [WOOD])
    goal, ends = Goal(Footprint((23, 40), 0), STRIDE, ""), np.array([(23.0, 18.0)])
    open_ground = skirmish([man(23, 15)], [man(44, 44)])
    slowed, free = (pull(b, b.models["a1"], [goal], ends)[0] for b in (battle, open_ground))
    assert (free, free - slowed) == (-22, pytest.approx(0.75 * 6, rel=0.2))
