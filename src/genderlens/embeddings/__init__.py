"""Skip-gram training and vector files."""
