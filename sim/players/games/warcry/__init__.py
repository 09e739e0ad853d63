"""How the computer plays Warcry."""

from sim.players.games.warcry.tactics import WarcryTactics

TACTICS = WarcryTactics()
