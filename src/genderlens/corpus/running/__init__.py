"""Running text: plain text, TEI, CoNLL-U and Wikipedia."""
