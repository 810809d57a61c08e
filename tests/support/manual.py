"""The examples in a checkout's manual.

A block after `<!-- not run: WHY -->` needs something that a test has not. Its commands and settings are still checked.
"""

import re
import shlex
from pathlib import Path

CHECKOUT = Path(__file__).parents[2]
BLOCK = re.compile(r"^(<!-- not run: [^\n]+ -->\n)?```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def pages(checkout=CHECKOUT):
    first = [checkout / "README.md", checkout / "docs" / "own-data.md"]
    return list(dict.fromkeys([*first, *sorted(checkout.glob("docs/**/*.md"))]))


def blocks(page, language, *, run_only=False):
    found = BLOCK.findall(page.read_text("utf-8"))
    return [code for skipped, own, code in found if own == language and not (run_only and skipped)]


def examples(*checkouts):
    """Each distinct command in the order of reading, and each page's Python as one program."""
    read = [page for checkout in checkouts for page in pages(checkout)]
    lines = [line for page in read for block in blocks(page, "sh", run_only=True) for line in block.splitlines()]
    commands = dict.fromkeys(tuple(shlex.split(line, comments=True)) for line in lines)
    programs = dict.fromkeys("".join(blocks(page, "python", run_only=True)) for page in read)
    return list(filter(None, commands)), list(filter(None, programs))
