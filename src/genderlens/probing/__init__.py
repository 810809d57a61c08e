"""Is gender in the vectors? The MLP probe, its sweep, the gender dimension, and their statistics."""
