"""One module per step. Its `run` takes a Context and returns an Outcome."""
