"""Fits the dynamic model: its likelihood and its Gaussian chains on each kind of device, and the ascent."""
