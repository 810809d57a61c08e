"""Files in, documents out: one reader per format."""
