"""A folder of studies: its layout, what readies it for a run, its status, and additions to it."""
