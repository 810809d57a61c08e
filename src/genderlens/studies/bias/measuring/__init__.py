"""The parts of the analysis of a fitted model, which give numbers and no wording."""
