"""Steps, stages, their graph and their records, and DVC, which owns them."""
