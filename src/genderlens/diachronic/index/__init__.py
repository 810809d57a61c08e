"""A dated corpus that has been read once: its words, sentences and documents, for counting, testing and quoting."""
