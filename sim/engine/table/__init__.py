"""Laying, moving and judging what stands on the table, for any game."""
