"""What is read off a fitted model: the direction, trajectories with their bands, and measures on word lists."""
