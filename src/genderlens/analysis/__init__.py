"""One analysis of a user's own files, with or without a workspace: what the commands and the Python API share."""
