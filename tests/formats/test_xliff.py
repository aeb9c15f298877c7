import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from sightword.errors import UserError
from sightword.formats import xliff
from sightword.formats.store import Translated
from tests.formats.stores import AWKWARD, MARKS, NEWLINES, PHRASES, marked, opened, read_back, texts, written

NEW = '<target state="needs-review-translation">'


def first(body, labels=""):
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<xliff version='1.2' xmlns="urn:oasis:names:tc:xliff:document:1.2">
 <file original="é" source-language="en-US"{labels}><body>{body}</body></file>
</xliff>
"""


def second(body, labels=""):
    return f'<xliff version="2.0" srcLang="en"{labels}><file id="f">{body}</file></xliff>'


def unit(source, target="", name="u"):
    return f'<trans-unit id="{name}"><source>{source}</source>{target}</trans-unit>'


def test_version_1_gets_targets_states_notes_and_its_language():
    kept = f"""<!-- stays -->{unit("Cap", '<target state="final">Kappe</target>')}{unit("OK", "<target>OK</target>")}
  <group translate="no">{unit("Green Fox")}</group>"""
    body = """
  <trans-unit id="a">
   <source>A &lt;bat&gt;</source>{}
   <alt-trans><source>A cat</source><target>Katze</target></alt-trans>
  </trans-unit>"""
    note = '<note from="Sightword">Review: A &amp; B</note>'
    empty, copy = unit("Hat", "<target/>"), unit("Pen", '<target state="new">Pen</target>')
    assert written(opened(xliff, first(kept + body.format("") + empty + copy)), marked, ["A & B"]) == first(
        kept
        + body.format(f"\n   {NEW}«A &lt;bat&gt;»</target>\n   {note}")
        + unit("Hat", f"{NEW}«Hat»</target>{note}")
        + unit("Pen", f"{NEW}«Pen»</target>{note}"),
        ' target-language="de"',
    )


def test_version_2_gets_them_for_each_segment():
    body = """<unit id="u">{0}<segment{1}><source>One.</source>{2}</segment><ignorable><source> </source></ignorable>
<segment state="reviewed"><source>Two.</source><target>Zwei.</target></segment></unit>
<unit id="v" translate="no"><segment><source>Fox</source></segment></unit>"""
    assert written(opened(xliff, second(body.format("", "", ""))), marked, ["Why"]) == second(
        body.format(
            '<notes><note category="review">Review: Why</note></notes>',
            ' state="translated" subState="sightword:needs-review"',
            "<target>«One.»</target>",
        ),
        ' trgLang="de"',
    )


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ('A <g id="1">red <x id="2"/></g> bat', "A <g1>red <x2/></g1> bat"),
        ('<bpt id="1">&lt;b&gt;</bpt>A<ept id="1">&lt;/b&gt;</ept> <ph id="2">{0}</ph>', "<g1>A</g1> <x2/>"),
        ('<bx id="1"/>A<bx id="2"/>b<ex id="1"/>c<ex id="2"/>', "<g1>A<x2/>b</g1>c<x3/>"),
        ('<x id="START_LINK_1"/>Go<x id="CLOSE_LINK"/>', "<g1>Go</g1>"),
        ('By <mrk mtype="protected">Green Fox</mrk>', "By <x1/>"),
        ('<pc id="1">By</pc> <mrk id="m" translate="no">Green Fox</mrk>', "<g1>By</g1> <x2/>"),
        ('By <sm id="m" translate="no"/>Green Fox<em startRef="m"/>', "By <x1/>"),
        ('<![CDATA[<g1>]]> and\n    <x id="1"/>', "<g1> and <x2/>"),
    ],
)
def test_inline_codes_are_shown_as_tags_and_restored(source, shown):
    store = opened(xliff, first(unit(source)))
    assert texts(store) == [shown]
    output = written(store, marked)
    expected = source.replace("<![CDATA[<g1>]]>", "&lt;g1&gt;").replace("\n    ", " ")
    assert f"{NEW}«{expected}»</target>" in output
    assert read_back(store, output) == [marked(shown)]


def test_codes_may_move_and_lost_ones_are_appended_with_a_note():
    store = opened(xliff, first(unit('<g id="1">Red</g> <x id="2"/>')))
    output = written(store, lambda _: "<x2/> <g1>rouge</g1>")
    assert '<x id="2"/> <g id="1">rouge</g></target></trans-unit>' in output
    assert read_back(store, output) == ["<x2/> <g1>rouge</g1>"]
    output = written(store, lambda _: "</g1>rouge<g1>")
    assert f'rouge<g id="1"></g><x id="2"/></target><note from="Sightword">Review: {xliff.LOST_CODES}' in output


@pytest.mark.parametrize(
    "text", [first(unit("Cap")), second('<unit id="u"><segment><source>Cap</source></segment></unit>')]
)
def test_a_persons_correction_needs_no_review(text):
    output = opened(xliff, text).render([Translated("Kappe", by_person=True)])
    assert b'state="translated"' in output
    assert b"review" not in output


def test_an_export_that_copies_every_source_is_untranslated():
    body = unit("Cap", "<target>Cap</target>") + unit("Bat", "<target>Bat</target>")
    assert texts(opened(xliff, first(body, ' target-language="de-AT"'))) == ["Cap", "Bat"]


def test_a_declared_encoding_is_kept():
    store = opened(xliff, first(unit("Café")).replace("UTF-8", "ISO-8859-1").encode("latin-1"))
    output = store.render([Translated("é ș\x01")])
    assert etree.fromstring(output).findtext(".//{*}target") == "é ș"
    assert list(store.translations_in(output).values()) == ["é ș"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('<!DOCTYPE x [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]>\n<xliff>&b;</xliff>', "in, line 1: .* entities"),
        ('<!DOCTYPE x SYSTEM "x.dtd">\n<xliff>&b;</xliff>', "in, line 2: .* entities"),
        (first("<group>" * 50_000), "in, line 3: .* nested"),
        (first(unit("A & B")), "in, line 3: this is not well-formed"),
        ("", "in, line 1: this is not well-formed"),
        ("<resources/>", "not XLIFF"),
        (first('<trans-unit id="1"/>'), "has no source"),
        (first(unit("Cap", "<target>Casquette</target>"), ' target-language="fr"'), "translations into fr"),
        (first("").replace("en-US", "fr"), "--from"),
    ],
    ids=range(9),
)
def test_bad_files_are_refused_with_the_place(text, message):
    with pytest.raises(UserError, match=message):
        opened(xliff, text)


@given(AWKWARD)
def test_any_translation_is_read_back_by_lxml(translation):
    store = opened(xliff, first(unit("Cap").replace("<source>", '<source xml:space="preserve">')))
    output = written(store, lambda _: translation)
    assert [etree.fromstring(output.encode()).findtext(".//{*}target")] == read_back(store, output) == [translation]


PARTS = st.sampled_from(['<x id="1"/>', '<g id="2">b</g>', "&#233;", "<![CDATA[<i>]]>", "<!-- c -->", "\n  "])


@given(MARKS, NEWLINES, st.lists(st.tuples(PHRASES, PARTS, PARTS).map("".join), max_size=4))
def test_identity_copies_each_source_and_a_second_run_changes_nothing(mark, newline, sources):
    def document(is_filled):
        units = [unit(text, f"{NEW}{text}</target>" * is_filled, number) for number, text in enumerate(sources)]
        return mark + first("\n".join(units), ' target-language="de"').replace("\n", newline)

    store = opened(xliff, document(False))
    assert written(store) == written(opened(xliff, document(True))) == document(True)
    assert read_back(store, document(True)) == texts(store)
