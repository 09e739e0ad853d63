"""Everything in which the two editions differ. No other file asks which one is in play."""

import math
from typing import NamedTuple, TypeVar

from sim.systems.regiments import charts
from sim.systems.regiments.troops import TroopType

T = TypeVar("T")

STRATEGY = "Strategy"
MOVEMENT = "Movement"
MAGIC = "Magic"
SHOOTING = "Shooting"
COMBAT = "Combat"


class Ranks(NamedTuple):
    """How many models abreast make a rank, and the highest rank bonus."""

    width: int
    most_bonus: int


NO_RANKS = Ranks(1, 0)


class Edition:
    """Each line reads: The Old World, then 8th."""

    def __init__(self, old_world: bool) -> None:
        def either(old: T, eighth: T) -> T:
            return old if old_world else eighth

        self.id = either("old-world", "fantasy-8th")
        self.phases: tuple[str, ...] = either(
            (STRATEGY, MOVEMENT, SHOOTING, COMBAT), (MOVEMENT, MAGIC, SHOOTING, COMBAT)
        )

        # Models and formations
        self.ranks = {
            TroopType.INFANTRY: either(Ranks(5, 2), Ranks(5, 3)),
            TroopType.HEAVY_INFANTRY: either(Ranks(4, 2), Ranks(5, 3)),
            TroopType.MONSTROUS_INFANTRY: either(Ranks(3, 2), Ranks(3, 3)),
            TroopType.LIGHT_CAVALRY: either(Ranks(5, 1), Ranks(5, 3)),
            TroopType.HEAVY_CAVALRY: either(Ranks(4, 1), Ranks(5, 3)),
            TroopType.MONSTROUS_CAVALRY: either(Ranks(3, 1), Ranks(3, 3)),
            TroopType.WAR_BEAST: either(Ranks(3, 1), Ranks(5, 3)),
            TroopType.LIGHT_CHARIOT: either(Ranks(3, 1), NO_RANKS),
            TroopType.HEAVY_CHARIOT: NO_RANKS,
            TroopType.MONSTER: NO_RANKS,
            TroopType.BEHEMOTH: NO_RANKS,
            TroopType.WAR_MACHINE: NO_RANKS,
        }
        self.marching_columns = either(True, False)
        self.disrupted_by_strength = either(True, False)  # Otherwise by two full ranks.
        self.skirmishers_see_all_round = either(True, False)

        # Movement
        self.drill = either(True, False)  # Turns and redressing, but one kind of manoeuvre a move.
        self.clear_of_friends = either(False, True)  # The 1" rule, for friends and walls too.
        self.difficult_terrain = either(True, False)
        self.always_dangerous = either(True, False)  # Otherwise only on fast moves.
        self.woods_dangerous_to_cavalry = either(False, True)
        self.skirmishers_ignore_marsh = either(False, True)  # They take no test for marsh.
        self.cavalry_fail_marsh_on = either(1, 2)  # The highest roll that fails.
        self.wards_against_terrain = either(False, True)  # Otherwise the Wound is simply lost.
        self.striders_reroll = either(True, False)  # Otherwise they take no test.
        self.flyers_march_freely = either(True, False)
        self.musician_helps_march = either(True, False)  # +1 on a test to march.
        self.stupid_stumble = either(False, True)
        self.fast_cavalry_free_moves = either(
            False, True
        )  # Vanguard, free reforms, march and shoot.
        self.vanguard_move = either(0, 12)  # Inches; with 0 it is the unit's Movement.
        self.ambush_on = either(4, 3)
        self.ambush_by_round = either(5, math.inf)  # From then on they arrive with no roll.
        self.ambush_clear_by = either(8.0, 1.0)  # Inches from the enemy.

        # Charges
        self.react_at_once = either(False, True)
        self.charge_dice_kept = either(1, 2)
        self.charge_wheel_costs = either(True, False)
        self.swiftstride_adds = either(True, False)  # A whole die; otherwise the best two of three.
        self.swift_by_nature = either(False, True)  # All cavalry and flyers.
        self.chase_full_range = either(True, False)  # A charge whose target has fled beyond reach.

        # Nerve
        self.rally_penalty = either(1, 0)  # Below half strength.
        self.quarter_counts = either(False, True)  # Exactly a quarter lost, or left to rally.
        self.rallied_act = either(True, False)  # They may move and shoot, but never charge.
        self.panic_strength = either(5, 0)  # The least Unit Strength whose fate alarms friends.
        self.chargers_panic = either(False, True)
        self.combat_phase_losses_panic = either(False, True)  # Those not struck in a combat.
        self.one_flight_a_phase = either(True, False)
        self.falling_back = either(True, False)  # Fall Back in Good Order, and Give Ground.
        self.flee_round_walls = either(True, False)
        self.flight_through_foes = either(3, 1)  # The highest roll that loses a Wound.
        self.banner_rerolls = either(("Panic", "Rally", "Break"), ())  # With none, every test.
        self.terror_break_penalty = either(1, 0)  # Taken from Leadership in a Break test.
        self.unbreakable_is_fearless = either(False, True)
        self.fear_by_strength = either(True, False)  # −1 to hit; otherwise all test, for WS 1.

        # Shooting
        self.bodies_block_sight = either(True, False)  # Units and woods; otherwise they are cover.
        self.shooting_ranks = either(1, 2)
        self.reform_bars_shooting = either(False, True)
        self.skirmishers_march_and_shoot = either(False, True)
        self.ponderous_bars_shooting = either(False, True)  # Otherwise −2 after moving.
        self.long_range_reactions = either(False, True)
        self.big_skirmishers_evade = either(False, True)
        self.large_targets_seen_over = either(
            True, False
        )  # Seen over others, and shot by another rank.
        self.lone_characters_hide = either(True, False)  # Otherwise they have a 4+ Look Out, Sir!
        self.partly_under_on = either(4, 1)  # The roll that hits a base at a template's edge.
        self.bolts_stop = either(False, True)  # At the first model that they fail to kill.
        self.one_breath = either(False, True)  # In a whole game.

        # Combat
        self.to_hit = either(charts.TO_HIT_OLD_WORLD, charts.TO_HIT_8TH)
        self.to_wound = either(charts.TO_WOUND_OLD_WORLD, charts.TO_WOUND_8TH)
        self.strength_pierces = either(False, True)  # Otherwise weapons do.
        self.armour_bane = either(True, False)
        self.best_save = either(2, 1)
        self.riders_save_better = either(False, True)
        self.parry_is_ward = either(False, True)  # Otherwise armour, 1 better.
        self.whole_rank_fights = either(True, False)  # Otherwise the rank behind supports.
        self.step_up = either(False, True)  # Those who replace casualties may strike.
        self.charge_initiative = either(True, False)  # +1 for each full inch of a charge.
        self.strikes_first_at = either(10, 11)  # Nothing modifies one outside 1 to 10.
        self.strikes_last_at = either(1, 0)
        self.striking_first_rerolls = either(False, True)  # Against no higher Initiative.
        self.impact_after = either("long charge", "charging")
        self.stomps_only_the_small = either(False, True)
        self.flames_double = either(False, True)  # On the Flammable. They stop all Regeneration.
        self.poison_wounds = either(False, True)  # Otherwise +2 to wound.
        self.regeneration_stacks = either(True, False)  # After a ward; otherwise in place of one.
        self.order_bonuses = either(True, False)  # Close Order and numbers; otherwise charging.
        self.catch_by_roll = either(False, True)  # Otherwise by contact.
        self.overrun_needs_charge = either(False, True)
        self.overrun_needs_restraint = either(True, False)  # Otherwise declining is free.
        self.last_stand = either(False, True)  # Standard bearers die when their unit breaks.

        # Magic
        self.power_dice = either(False, True)
        self.dispel_range = either({1: 18, 2: 18, 3: 24, 4: 24}, {})  # By Level; otherwise any.
        self.combat_limits_dispels = either(True, False)  # To spells aimed at the wizard's unit.
        self.resistance_is_ward = either(False, True)  # Otherwise it lowers the casting roll.
        self.boosted_spells = either(False, True)

        # Victory points
        self.half_points = either(True, False)  # For a unit that is fleeing, or down to a quarter.
        self.wipeout_wins = either(False, True)  # Whatever the score.
        self.standard_points = either(50, 25)
        self.battle_standard_points = either(50, 100)


OLD_WORLD = Edition(old_world=True)
EIGHTH = Edition(old_world=False)
