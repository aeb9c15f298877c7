"""Spans, sentences, capitals and tags, for a model with the small vocabulary of one trained on captions."""

import html
import unicodedata
from functools import partial

import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from sightword.text.layout import MOST_CHARACTERS, MOST_WORDS
from sightword.text.markup import TAG
from tests.text import pretend
from tests.text.pretend import copy, forget

lay_out, inputs, through = (partial(f, alphabet=None) for f in (pretend.lay_out, pretend.inputs, pretend.through))


@pytest.mark.parametrize(
    "span",
    [
        *("{user}", "{{ item.price | money }}", "{{{raw}}}", "${order.id}", "%{count}", "{0}", "{n, number}"),
        *("%s", "%.2f", "%2$d", "%(who)s", "%@", "%NAME%", "$HOME", ":attribute", "[FIRST_NAME]", "<owner>"),
        *("<%= name %>", "*|FNAME|*", "`ls -l`", "&nbsp;", "{size}kg"),
        *("https://a.example/b_(c)?d=%20e&f=1#g", "www.example.net/x", "j.o'neil+shop@mail.example.co.uk"),
        *("example.com", "report_2024.pdf", "/usr/share/doc", r"C:\new\table.txt", "@the_fox", "#nofilter"),
        *(
            "12,50 €",
            "EUR 30",
            "3 GBP",
            "DD/MM/YYYY",
            "dd.mm.yy",
            "HH:mm:ss",
            "YYYYMM",
            "%d %B %Y",
            "%H:%M",
            ":8ball:",
            "MMM D, YYYY",
        ),
        *(":sun_with_face:", ":+1:", "``a`b``", "<https://example.org>", r"\\host\new", r"\n", "&what;", "__init__"),
        *("750ml", "25 kg", "200 mAh", "40 x 60 cm", "5×7", "18 m³", "21 °C", "1987", "3/4", "2031-02-28"),
        *("XK-900b", "A4", "v2.1.3", "eBook", "HDMI", "AT&T", "C++", "first_name", "#4417"),
        *("12 Elm Street", "+49 30 1234 5678", "(555) 010-9999"),
        *("Zoë", "Şebnem", "Олена", "سلمى", "서울", "अनुष्का", "Okonkwo", unicodedata.normalize("NFD", "Dvořák")),
        *("🧑🏽‍🚀", "🇳🇿", "1️⃣", "☀️", ":-)", "Gore™", "≥", "½", "\U000f0001", "⟦A⟧"),
    ],
)
def test_a_span_survives_a_model_that_forgets_it(span):
    text = f"we saw {span} there"
    assert through(copy, text) == text
    kept = through(forget, text)
    assert kept.count(span) == 1
    assert "saw" not in kept


@pytest.mark.parametrize(
    "text",
    [
        "a 12-year-old boy in the 1990s",
        "the 3rd dog at 10 pm",
        "a t-shirt and/or a hat",
        "50% off",
        "a man's TV",
        "a Cuban flag",
    ],
)
def test_ordinary_words_are_left_to_the_model(text):
    assert through(forget, text).replace(" 50", "") == "etwas anderes"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It rains. We stay in! Do you?", ["It rains.", "We stay in!", "Do you?"]),
        ("it rains. we stay home.", ["it rains.", "we stay home."]),
        ("It rains.We stay.", ["It rains.", "We stay."]),
        ("Ask Mr. J. Brown, e.g. at approx. 5 p.m. today.", ["Ask Mr. J. Brown, e.g. at approx. 5 p.m. today."]),
        ("Cups, plates etc. They break.", ["Cups, plates etc.", "They break."]),
        ("Box of misc. buttons, esp. red, for 3 yrs. and up", ["Box of misc. buttons, esp. red, for 3 yrs. and up"]),
        ("16 oz. Travel Mug with Lid", ["16 oz. Travel Mug with Lid"]),
        ("Smith & Co. Oak Bench", ["Smith & Co. Oak Bench"]),
        ("Open Sat. and Sun. Max. load: see Fig. 2.", ["Open Sat. and Sun. Max. load: see Fig. 2."]),
        ("It weighs 5 lbs. Ships today.", ["It weighs 5 lbs.", "Ships today."]),
        ("**Note:** it is hot.", ["Note:", "it is hot."]),
        ("(See below. It is free.)", ["See below.", "It is free."]),
        ("< Back | Next >", ["Back", "Next"]),
        ("« Back | Toys » Games", ["Back", "Toys", "Games"]),
        (":bell: Good news:sparkles::tada:", ["Good news"]),
        (r"Error:\nNo file.\nTry again\r\n", ["Error:", "No file.", "Try again"]),
        ("red mug\r\n- soft\n\n2. wash it\tdry it", ["red mug", "soft", "wash it", "dry it"]),
        ("one\u2028two\x85three\ffour", ["one", "two", "three", "four"]),
        ("✅ light • warm | dry", ["light", "warm", "dry"]),
        ("Pure wool 🐑 Easy care 🧼", ["Pure wool", "Easy care"]),
        ("We ❤️ cats!!! #cats #love", ["We _ cats!"]),
        ("{% if a %}in stock{% else %}sold out{% endif %}", ["in stock", "sold out"]),
        *((text, []) for text in ("", " \n ", "!?!", "EUR 5", "{a} / {b}", "S M L", "https://example.org")),
    ],
)
def test_sentences_are_found_and_everything_between_them_comes_back(text, expected):
    assert inputs(text) == expected
    assert through(copy, text) == text


def test_other_languages_have_their_own_stops():
    assert inputs("Am 3. Mai kommt er. Er bleibt.", source="de") == ["Am 3. Mai kommt er.", "Er bleibt."]


@pytest.mark.parametrize("text", ["a dog" + ")" * 3000, "(" * 2000 + "a dog" + ")" * 2000], ids=["loose", "nested"])
def test_any_number_of_brackets_is_set_aside(text):
    assert inputs(text) == ["a dog"]
    assert through(copy, text) == text


def test_a_long_sentence_is_cut_between_clauses():
    clause = "a man in a green coat feeds the ducks"
    pieces = inputs(", ".join([clause] * 30) + ".")
    assert all(len(piece.split()) <= MOST_WORDS and piece.startswith("a man") for piece in pieces)
    assert sum(piece.count(clause) for piece in pieces) == 30


def test_a_sentence_may_have_more_spans_than_the_model_has_stand_ins():
    text = " and ".join(f"{{name{number}}}" for number in range(20))
    assert through(lambda text: text.replace("and", "und"), text) == text.replace("and", "und")


@pytest.mark.parametrize(
    ("text", "read", "written", "expected"),
    [
        ("LARGE STONE POT", "large stone pot", "Großer Steintopf", "GROSSER STEINTOPF"),
        ("CABLE FOR iPad, 5 mA", "cable for iPad, 5 mA", "Kabel für iPad, 5 mA", "KABEL FÜR iPad, 5 mA"),
        ("HELLO {name}", "hello ⟦A⟧", "Hallo ⟦A⟧", "HALLO {name}"),
        ("{count} cats for {who}", "27 cats for ⟦B⟧", "27 Katzen für ⟦B⟧", "{count} Katzen für {who}"),
        ("it is 1,500.25 kg", "it is 1,500.25 kg", "es sind 1.500,25 kg", "es sind 1.500,25 kg"),
        ("by {a} for {b}", "by ⟦A⟧ for ⟦B⟧", "für ⟦B⟧ von ⟦A⟧", "für {b} von {a}"),
        ("by %s for %d", "by ⟦A⟧ for 27", "für 27 von ⟦A⟧", "für %s von %d"),
        ("by {a}.", "by ⟦A⟧.", "von ⟦A⟧ ⟦A⟧ ⟦C⟧ <unk> ⁇ <extra_id_0>.", "von {a}."),
        ("an u\u0308ber\u00adcool hat", "an übercool hat", "ein Hut", "ein Hut"),
    ],
)
def test_what_the_model_reads_and_what_becomes_of_its_answer(text, read, written, expected):
    assert through({read: written}, text) == expected


def test_a_word_in_capitals_keeps_them():
    model = {"It is very soft": "Es ist sehr weich", "very": "sehr", "It is soft": "Es ist weich"}
    assert through(model, "It is VERY soft") == "Es ist SEHR weich"


def test_a_number_word_in_capitals_is_no_acronym():
    model = {"two dogs play.": "zwei Hunde spielen.", "two dogs play": "zwei Hunde spielen"}
    model |= {"It has two legs": "Es hat zwei Beine", "two": "zwei", "It has legs": "Es hat Beine"}
    assert through(model, "TWO DOGS PLAY") == "ZWEI HUNDE SPIELEN"
    assert through(model, "It has TWO legs") == "Es hat ZWEI Beine"


def test_tags_follow_their_words_and_attributes_do_not_change():
    model = {"the old green house": "la vieille maison verte", "green": "vert", "house": "maison"}
    model |= {"the old house": "la vieille maison", "the old green": "le vieux vert"}
    text = '<p>the old <b>green</b> <a href="/h?a=1&amp;b=2" title="x > y">house</a></p>'
    expected = '<p>la vieille <a href="/h?a=1&amp;b=2" title="x > y">maison</a> <b>verte</b></p>'
    assert through(model, text, is_html=True) == expected


@pytest.mark.parametrize(
    ("opening", "closing"),
    [
        *((mark, mark) for mark in ("*", "**", "***", "_", "__", "~~")),
        *(("**_", "_**"), ("[", '](/a_(b) "Title")'), ("[", "][2]"), ("&lt;em&gt;", "&lt;/em&gt;")),
    ],
)
def test_markdown_and_escaped_tags_follow_their_words(opening, closing):
    model = {"the green house": "la maison verte", "green": "vert", "the house": "la maison"}
    assert through(model, f"the {opening}green{closing} house") == f"la maison {opening}verte{closing}"


def test_a_phrase_that_reads_differently_alone_is_found_by_leaving_it_out():
    model = {"a light blue hat": "un chapeau bleu pâle", "light": "lumière", "a blue hat": "un chapeau bleu"}
    assert through(model, "a <b>light</b> blue hat") == "un chapeau bleu <b>pâle</b>"


@pytest.mark.parametrize(
    ("alone", "whole", "expected"),
    [
        ("ein blau gekleideter Mann", "ein Mann mit einem blauen Hut", "ein Mann mit einem <b>blauen</b> Hut"),
        ("in Blau", "ein Mann mit einem Hut in Blau", "ein Mann mit einem Hut <b>in Blau</b>"),
    ],
)
def test_words_that_a_model_adds_to_a_lone_phrase_are_marked_only_if_they_come_with_it(alone, whole, expected):
    model = {"a man with a blue hat": whole, "blue": alone, "a man with a hat": "ein Mann mit einem Hut"}
    assert through(model, "a man with a <b>blue</b> hat") == expected


def test_two_marked_words_share_a_compound():
    model = {
        "a rain coat": "ein Regenmantel",
        "rain": "Regen",
        "coat": "Mantel",
        "a coat": "ein Mantel",
        "a rain": "Regen",
    }
    assert through(model, "a <b>rain</b> <i>coat</i>") == "ein <b>Regen</b><i>mantel</i>"


def test_html_is_decoded_for_the_model_and_escaped_again():
    text = "salt &amp;\n  pepper &lt; 5 <code>a &amp;&amp; b</code><script>if (a<b) go()</script>"
    assert inputs(text, is_html=True) == ["salt & pepper _ 5 _"]
    assert through(copy, text, is_html=True) == text.replace("\n  ", " ")
    assert through(lambda _: "<img src=x>", "hello", is_html=True) == "&lt;img src=x&gt;"


def test_an_element_marked_so_is_not_translated():
    assert inputs('buy <span translate="no">big <b>blue</b></span> now', is_html=True) == ["buy _ now"]


words = st.sampled_from(["dog", "Red", "HOUSE", "runs.", "and,", "{n}", "%s", "€5", "🐕", "Zoë", "x2", "&amp;", "\n"])
elements = st.recursive(
    st.lists(words, max_size=5).map(" ".join),
    lambda inner: (
        st.lists(inner, max_size=3).map(" ".join)
        | st.builds("<{0}>{1}</{0}>".format, st.sampled_from(["b", "i", "a", "p"]), inner)
    ),
)
models = st.sampled_from([copy, forget, lambda text: " ".join(reversed(text.split())), lambda text: text * 2])


@settings(max_examples=200)
@given(elements, models)
def test_tags_stay_balanced_and_placeholders_stay_whatever_the_model_writes(text, model):
    result = through(model, text, is_html=True)
    unclosed = []
    for tag in TAG.finditer(result):
        if tag["end"]:
            assert unclosed.pop() == tag["name"]
        else:
            unclosed.append(tag["name"])
    assert not unclosed
    for kept in ("<b>", "<i>", "<a>", "<p>", "{n}", "%s", "€", "🐕", "Zoë"):
        assert result.count(kept) == text.count(kept)


@settings(max_examples=300)
@given(
    st.lists(
        st.sampled_from([*"ab Z9.,!-<>/{}[]()%$#&_;:*`\"'\\\n", "<b>", "</b>", "é", "日", "🙂", "\0"]), min_size=8
    ).map("".join),
    st.booleans(),
)
def test_any_text_comes_back_from_a_copying_model(text, is_html):
    def essence(text):
        return sorted(regex.sub("[\"'„“‚‘]", "'", regex.sub(r"\s", "", html.unescape(text))).casefold())

    layout = lay_out(text, is_html)
    assert all(len(sentence.masked) <= MOST_CHARACTERS for sentence in layout.sentences)
    assert essence(through(copy, text, is_html=is_html)) == essence(text)


GLOSSARY = {"sleeve": "Hülle", "laptop sleeve": "Laptoptasche", "Apple": "Apple", "Blue Owl": "Blue Owl"}


@pytest.mark.parametrize(
    ("text", "read", "written", "expected"),
    [
        ("a red sleeve", "a red sleeve", "eine rote Hülle", "eine rote Hülle"),
        ("a Laptop  Sleeve", "a Laptop Sleeve", "eine Laptoptasche", "eine Laptoptasche"),
        ("a sleeveless top", "a sleeveless top", "ein Top", "ein Top"),
        ("an apple by Apple", "an apple by Apple", "ein Apfel von Apple", "ein Apfel von Apple"),
        (
            "SOFT SLEEVE BY BLUE OWL",
            "soft sleeve by Blue Owl",
            "Weiche Hülle von Blue Owl",
            "WEICHE HÜLLE VON BLUE OWL",
        ),
    ],
)
def test_glossary_terms_are_read_as_they_stand_and_found_in_the_translation(text, read, written, expected):
    assert through({read: written}, text, glossary=GLOSSARY) == expected


def test_a_glossary_leaves_addresses_and_placeholders_alone():
    text = "see example.org/sleeve or {sleeve}"
    assert through(copy, text, glossary=GLOSSARY) == text
