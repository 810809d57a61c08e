"""Reads a corpus into plain paragraphs, one on each line, up to a number of words."""

import math
from collections import Counter

from genderlens.corpus.documents import read_documents
from genderlens.errors import InputError
from genderlens.pipeline.stage import Context, Outcome


def run(context: Context) -> Outcome:
    corpus = context.input("corpus")
    limit = context.params["gender.max_words"] or math.inf
    dropped: Counter[str] = Counter()
    documents = paragraphs = words = 0
    with (context.output / "paragraphs.txt").open("w", encoding="utf-8") as stream:
        for document in read_documents(corpus, dropped, include=context.arguments["include"]):
            documents += 1
            for paragraph in document:
                stream.write(paragraph + "\n")
                paragraphs += 1
                words += paragraph.count(" ") + 1
                if words >= limit:
                    break
            if words >= limit:
                break
    if not words:
        raise InputError("holds no text. Give plain text, or TEI with paragraphs in its body.", file=corpus)
    return Outcome({"documents": documents, "paragraphs": paragraphs, "words": words}, dropped=dropped)
