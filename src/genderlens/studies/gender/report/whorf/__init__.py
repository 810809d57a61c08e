"""The report's chapter on the adjective test and the probe on all things."""
