from html import unescape

import lxml.html
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sightword.errors import UserError
from sightword.formats import html_page
from sightword.formats.store import Translated
from tests.formats.stores import AWKWARD, MARKS, NEWLINES, PHRASES, marked, opened, read_back, texts, written

PAGE = """<!DOCTYPE html>
<html lang=en-US><head><title> «Bats &amp; balls» </title>
<meta name="description" content="«All for the game»"><meta name="viewport" content="width=device-width">
<meta property="og:image" content="ball.png"><meta property="og:image:alt" content="«A ball»">
<meta property="og:locale" content="en_US"><style>p { color: red }</style>
<body><nav><a href="/">«Home»</a> | <a href="/shop">«Shop»</a></nav>
<p>«A <b>wooden</b> <a href="b" title="«More»">bat</a> <img src="bat.png" alt='«A bat»'>, see <code>x()</code>.»
<ul><li>«One»<ul><li>«Two»</ul>«Three»<li>12</ul>
<div class="box notranslate"><p>Green Fox <img alt="Fox" src="fox.png"><p translate="yes">«Buy»</div>
<pre>keep this</pre><p lang="fr">Bonjour</p><textarea placeholder="«Say it»">as typed</textarea>
<input type="submit" value="«Send»"><input name="q" value="bat" aria-label="«Search»"><script>a = "<p>no</p>"</script>
"""
PLAIN = PAGE.replace("«", "").replace("»", "")


def test_text_attributes_and_language_change_and_nothing_else():
    expected = PAGE.replace("lang=en-US", 'lang="de"').replace("en_US", "de_DE")
    assert written(opened(html_page, PLAIN), marked) == expected


def test_alt_text_and_captions_have_their_pictures():
    page = PLAIN + "<figure><img src=cap.png><figcaption>A cap</figcaption></figure><img src=a.svg?1 alt=Logo>"
    pictures = {each.text: each.picture for each in opened(html_page, page).segments if each.picture}
    assert pictures == {"A ball": "ball.png", "A bat": "bat.png", "A cap": "cap.png"}


def test_alt_only_changes_nothing_but_alt_text():
    page = """\ufeff<!DOCTYPE html><html lang="en">\r
<title><img alt="title"></title><!-- <img alt="comment"> --><![odd]>\r
<script>"<img alt='script'>"</script><p>Text &nbsp; stays\r
<IMG data-alt="no" title='alt="no"'\r
  ALT = '{}Tom&#x27;s bat{}' alt=second SRC="/sub%20dir/red.png?v=1#top" ><img alt="" src="gone.png">
<img src=lazy.gif data-src=blue.png alt="{}A &amp; B{}"/><img alt="Fox" translate="no" src="red.png"><img alt="cut"""
    store = opened(html_page, page.format(*[""] * 4), alt_only=True)
    assert [segment.picture for segment in store.segments] == ["/sub%20dir/red.png?v=1#top", "blue.png"]
    assert written(store, marked) == page.format(*"«»«»")


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_page_stays_in_its_own_encoding(encoding):
    store = opened(html_page, "<p>é</p>".encode(encoding), encoding=encoding)
    output = store.render([Translated("ä ș")])
    assert output == f"<p>ä {'&#537;' if encoding == 'cp1252' else 'ș'}</p>".encode(encoding)


def test_a_page_that_declares_a_legacy_charset_gets_character_references():
    assert written(opened(html_page, "<meta charset=iso-8859-1><img alt=oil>"), {"oil": "Öl"}).endswith('"&#214;l">')


def test_a_page_without_a_language_gets_one_with_its_direction():
    assert written(opened(html_page, "<html><p>Hi", "ar")) == '<html lang="ar" dir="rtl"><p>Hi'


def test_tags_that_move_take_their_attributes_along_and_are_found_again():
    store = opened(html_page, '<p><a title="One" href=1>a</a> of <a title="Two" href=2>b</a></p>')
    sentence = next(text for text in texts(store) if " of " in text)
    swapped = " von ".join(reversed(sentence.split(" of ")))
    output = written(store, {sentence: swapped, "One": "Eins", "Two": "Zwei"})
    assert output == '<p><a title="Zwei" href=2>b</a> von <a title="Eins" href=1>a</a></p>'
    assert read_back(store, output) == [swapped, "Eins", "Zwei"]


def test_a_picture_that_could_not_be_used_is_marked():
    store = opened(html_page, "<p>See <img alt='Bat' src=gone.png></p>")
    output = store.render([Translated(texts(store)[0]), Translated("Bat", picture_error="It's gone")]).decode()
    assert output == "<p>See <img alt='Bat' data-picture-error='It&#x27;s gone' src=gone.png></p>"
    assert read_back(store, output) == texts(store)


def test_a_correction_may_add_formatting_but_no_script():
    store = opened(html_page, "<p>A bat</p>")
    (correction,) = read_back(store, '<p>Ein <abbr title="Holz">Schläger</abbr></p>')
    assert written(store, lambda _: correction) == '<p>Ein <abbr title="Holz">Schläger</abbr></p>'
    output = written(store, lambda _: "</p><script>1</script> & <img src=x onerror=go()> <!--")
    assert not lxml.html.fromstring(output).findall(".//*")


def test_keys_outlast_changes_in_another_part_of_the_page():
    def keys(first):
        page = f'<div id="news">{first}</div><div id="shop"><p>Bats <img src=b.png alt=Bat></div>'
        return {segment.key for segment in opened(html_page, page).segments}

    assert keys("") < keys("<p>New <img src=a.png alt=Cap>")


def test_long_markup_does_not_count_and_long_text_is_divided():
    page = f'<p>See <img src="data:image/png;base64,{"A" * 50_000}"> {"This is a bat. " * 1500}</p>'
    store = opened(html_page, page)
    assert [len(text) <= 10_000 and text.endswith("bat.") for text in texts(store)] == [True] * 3
    output = written(store, lambda text: text.replace("bat", "Schläger"))
    assert output == page.replace("bat", "Schläger")
    assert read_back(store, output) == [text.replace("bat", "Schläger") for text in texts(store)]


def test_deep_nesting_is_refused_but_unclosed_items_are_not():
    with pytest.raises(UserError, match=r"in, line 2: .* nested"):
        opened(html_page, "\n" + "<div>" * 100_000)
    assert len(opened(html_page, "<table>" + "<tr><td><p><font>Bat" * 300).segments) == 300


@given(AWKWARD, st.sampled_from(["'x'", '"x"', "x"]))
def test_a_translation_cannot_leave_its_attribute(translation, value):
    store = opened(html_page, f"<p><img alt={value} id=k></p>")
    output = written(store, lambda _: translation)
    assert [dict(element.attrib) for element in lxml.html.fromstring(output)] == [{"alt": translation, "id": "k"}]
    assert read_back(store, output) == [translation]


PARTS = st.sampled_from(
    [
        "<p>",
        "</p>",
        "<b>",
        "</b>",
        "<a title=Go>",
        "</a>",
        "<li>",
        "<img alt='A'>",
        "<br/>",
        "<!-- c -->",
        "&nbsp;",
        "<code>",
        "</code>",
        "<svg>",
        "</svg>",
        "<span translate=no>",
        "</span>",
        "<?php x ?>",
        "< ",
        "<title>",
        "</title>",
        "<div>",
        "</div>",
    ]
)


@given(MARKS, st.lists(PARTS | PHRASES | NEWLINES, max_size=25))
def test_any_tag_soup_comes_back_the_same_and_shows_its_translations(mark, parts):
    page = mark + "".join(parts)
    store = opened(html_page, page)
    assert written(store) == page
    output = written(store, lambda text: text.replace("Go", "Gö"))
    assert unescape(output).replace("Gö", "Go").replace('"Go"', "Go") == unescape(page)
    assert len({segment.key for segment in store.segments}) == len(store.segments)
    assert None not in read_back(store, output)
