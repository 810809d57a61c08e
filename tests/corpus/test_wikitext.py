from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from genderlens.corpus.text import normalise
from genderlens.corpus.wikipedia.wikitext import clean_wikitext


def clean(text):
    return clean_wikitext(text, Counter())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("'''Soria''' y [[río Duero|el río]] a [[pie]]s.", "Soria y el río a pies."),
        ("Он жил в [[Тверь|Твери]] и пел.", "Он жил в Твери и пел."),
        ("L'''arte'' e '''Roma'''.", "L'arte e Roma."),
        ("Dell''''arte''', l{{'}}''oro'' e l'<nowiki/>''uva''.", "Dell'arte, l'oro e l'uva."),
        ("Mide {{formatnum:3}} km.", "Mide 3 km."),
        ("Né le {{date|2|mai|1900}} à {{unité|12|km}} de là.", "Né le 2 mai 1900 à 12 km de là."),
        ("It grinds {{w|wheat flour|flour}} and {{w|oat|oats}} here.", "It grinds flour and oats here."),
        ("In {{w|United States|America}}, two {{enlace|río|ríos}} meet.", "In America, two ríos meet."),
        ("Un {{chiarire|oggi|quando?}} e la {{ill|Casa Vieja|es}}.", "Un oggi e la Casa Vieja."),
        ("It is {{convert|10|to|20|km}} away, {{convert|93|m|ft|0}} up.", "It is 10 to 20 km away, 93 m up."),
        ("At {{convert|900|to(-)|2000|m|ft}} or {{conversie|12|–|14|C|F}}.", "At 900 to 2000 m or 12 – 14 C."),
        ("She is {{convert|6|ft|2|in|m}} tall, on {{convert|9|m|0}}.", "She is 6 ft 2 in tall, on 9 m."),
        ("Mort le {{date|2|mai|1900|3|juin|1850}} ici.", "Mort le 2 mai 1900 ici."),
        ("Selon {{lien|lang=en|trad=Mill|fr=Moulin|texte=le moulin}}.", "Selon le moulin."),
        ("Un {{lien|lang=en|fr=Moulin}}, a {{ill|Molino|es|lt=mill}}.", "Un Moulin, a mill."),
        ("Du {{s-|XIX|e}} au {{s|I}}, le {{84e|congrès}}.", "Du XIXe siècle au Ier siècle, le 84e congrès."),
        ("Del {{Siglo|XX|d|s|1}} y del siglo {{siglo|XIX}}.", "Del siglo XX y del siglo XIX."),
        ("Brahui ({{IPAc-en|b|r|ə|h|uː|i}}) is spoken.", "Brahui is spoken."),
        ("Au {{XIXe siècle}}, l'{{lang|de|''[[Alm|Alp]]''}} dort.", "Au XIXe siècle, l'Alp dort."),
        ("Un {{nobr|1={{formatnum:7}} lits}} ici.", "Un 7 lits ici."),
        ("{{nihongo|Judo|柔道}} è uno sport.", "Judo è uno sport."),
        ("Город{{sfn|Иванов|2002}} „стар“{{sfn|Ли}} и '''мал'''{{r|x}}.", "Город „стар“ и мал."),
        ("Roma ({{IPA|[ˈroːma]}}) sta a {{coord|41|53|N}}.", "Roma sta a."),
        ("En el siglo{{esd}}XII.", "En el siglo XII."),
        ("{{Ficha\n|a={{b|c}}\n|d=[[e]]\n}}\n{{Otros usos|Soria}}\nTexto.", "Texto."),
        ('Uno<ref name="a/b">{{cita|x}} y\nmás</ref> dos<REF name=c /><!-- <ref> --> tres.', "Uno dos tres."),
        ("Sea <math>\\frac{{a}}{b}</math> así.<gallery>\nA.jpg|Pie\n</gallery>", "Sea así."),
        ("[[Archivo:A b.JPG|thumb|200px|Un [[río]] [http://example.org aquí]]]Texto.", "Texto."),
        ("[[קובץ:א.png|ממוזער|עיר]]עיר&rlm; גדולה.\n[[קטגוריה:ערים|*]]", "עיר גדולה."),
        ("Texto.[[Categoría:Ríos|Duero]]\n[[Kategoria: Rzeki]]\n[[en:River]] [[zh-min-nan:Hô]]", "Texto."),
        ("Vio [[Alien: Covenant]] y [[:en:Jaws|Tiburón]] y [[wikt:mar|mar]].", "Vio Alien: Covenant y Tiburón y mar."),
        ("Ver [https://example.org/a la web][http://example.org] o http://example.org/b.", "Ver la web o."),
        ("{|\n|a\n{|\n|b\n|}\nc\n|}\n<table><tr><td>d</td></tr></table>\nTexto.", "Texto."),
        ("{{tabla}}\n|-\n! a\n| b\n|}\n== Título ==\n__NOTOC__\n code()\n----\nTexto.", "Texto."),
        ('H<sub>2</sub>O&nbsp;<span style="a">y</span><br/>R&D, 1 < 2 &amp; más.', "H2O y R&D, 1 < 2 & más."),
    ],
)
def test_only_prose_is_kept(text, expected):
    assert clean(text) == [expected]


def test_paragraphs_lists_and_counts():
    text = (
        "Una línea\ny otra.\n\nOtro párrafo.<ref>x</ref>\n== Más ==\n* Un punto que es una frase.\n* [[Corto]]\n"
        "* [http://example.org La web oficial de la ciudad]\nUn [[enlace roto.\nFinal.\n[[Category:A]]"
    )
    dropped = Counter()
    paragraphs = clean_wikitext(text, dropped)
    assert paragraphs == ["Una línea y otra.", "Otro párrafo.", "Un punto que es una frase.", "Final."]
    assert dropped == Counter(
        [
            "references",
            "headings",
            "short list items",
            "listed external links",
            "lines with broken markup",
            "categories and other links that show no prose",
        ]
    )


@pytest.mark.parametrize(
    "stray", ["{{", "}}", "[[", "]]", "[[File:", "<ref>", "<nowiki>", "\n{|", "[http://a ", "{{a|"]
)
def test_stray_markup_costs_only_its_own_line(stray):
    assert clean(f"Antes.\n\n{stray * 3000} |\n\nUn [[a|buen]] final{{{{cn}}}}.") == ["Antes.", "Un buen final."]


PIECES = [
    "{{",
    "}}",
    "[[",
    "]]",
    "[",
    "]",
    "|",
    ":",
    "=",
    "''",
    "'",
    "\n",
    "{|",
    "|}",
    "<ref>",
    "</ref>",
    "<!--",
    "-->",
]


@given(st.lists(st.sampled_from([*PIECES, " ", " ", "a", "word", "1", "&#124;", "<nowiki>", "</nowiki>"]), max_size=40))
def test_no_markup_survives_any_mixture(pieces):
    for paragraph in clean("".join(pieces)):
        assert paragraph == normalise(paragraph) != ""
        assert not any(mark in paragraph for mark in ("{{", "}}", "[[", "]]", "|", "<ref>"))


WRAPPERS = ["%s", "[[%s]]", "[[x|%s]]", "''%s''", "{{lang|de|%s}}", "%s<ref>{{a|b}}</ref>", "%s[[Plik:a.png|mały|b]]"]


@given(st.lists(st.tuples(st.text("añвש", min_size=1, max_size=5), st.sampled_from(WRAPPERS))))
def test_marked_up_words_come_back_in_order(words):
    text = " ".join(["Start", *(wrapper % word for word, wrapper in words)])
    assert clean(text) == [" ".join(["Start", *(word for word, _ in words)])]
