"""The MLP's forward and backward passes, which leave out the arithmetic whose result is provably known."""
