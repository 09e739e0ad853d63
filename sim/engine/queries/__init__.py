"""What the window, the players, the lab and game-blind rules ask of any game."""
