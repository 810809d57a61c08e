from collections import Counter
from html import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from genderlens.corpus.markup import without_markup


def seen(text, dropped=None):
    return " ".join(without_markup(text, Counter() if dropped is None else dropped).split())


@pytest.mark.parametrize(
    ("text", "prose"),
    [
        (
            '<p class="a">She &amp; he</p><p>left</p> <a href="https://example.org/her?id=1">now</a>',
            "She & he left now",
        ),
        ("<b>S</b>he<br/>left<input disabled type=text>", "She left"),
        (
            "<!DOCTYPE html><style>p {color: red}</style>Yes&nbsp<!-- <p>her</p> --><SCRIPT>if (a<b) go()</SCRIPT>",
            "Yes",
        ),
        ("&lt;p&gt;caf&eacute; &amp;amp; t&#233;&#x2019;s&nbsp;end&lt;/p&gt;", "café & té’s end"),
        (r"one.\nShe said \"no\"\r\n\tand caf\u00e9 it\xe2\x80\x99s", 'one. She said "no" and café it’s'),
        ("caf<U+00E9> \x1b[1;31mred\x1b[0m", "café red"),
        ("See https://t.co/her, www.example.org/she. Or t.co/h1s (he@example.org).", "See , . Or ( )."),
        ("engi\u00ad\nneer", "engineer"),
    ],
)
def test_markup_is_not_text(text, prose):
    assert seen(text) == prose


@pytest.mark.parametrize(
    "text",
    [
        "x < y and z > w",
        "th<e end of it> all",
        "<<hola>>",
        "p<alpha for women and n=30 while men>women",
        "a student.he/she said",
        r"husband\teacher \textit{women}",
        "R&D &notes; AT&T",
        "and/or A/64/1 U.S./Soviet",
        "@her 3.5/4",
    ],
)
def test_what_only_resembles_markup_stays(text):
    assert seen(text) == text


def test_what_is_taken_out_is_counted():
    seen("<p>a http://example.org</p>", dropped := Counter())
    assert dropped == {"HTML tags": 2, "web addresses": 1}


@given(st.text("añ'\"& .,", max_size=30))
def test_any_text_comes_back_from_html(text):
    assert seen(f"<p>{escape(text)}</p>") == " ".join(text.split())


@pytest.mark.parametrize("piece", ["<a ", "<script>", "<!--", "a.", "a@", "&amp", "www.", "<a b=", "\\x41"])
def test_markup_that_never_ends_is_read_in_linear_time(piece):
    """A pattern that backtracks would take hours."""
    assert seen(piece * 30_000 + " /@ end").endswith("end")
