"""Adds a user's own data to a workspace, after a preview of what was read."""
