"""The parts that a game gets when its folder has no module of that name."""
