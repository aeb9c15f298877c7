import io
import shutil
import subprocess
from gettext import GNUTranslations

import pytest
from babel.messages.pofile import read_po
from hypothesis import given
from hypothesis import strategies as st

from sightword.errors import UserError
from sightword.formats import gettext
from sightword.formats.store import Translated
from tests.formats.stores import AWKWARD, NEWLINES, PHRASES, marked, opened, read_back, texts, written

TEMPLATE = r"""# A shop.
#, fuzzy
msgid ""
msgstr ""
"Project-Id-Version: shop\n"
"Language: \n"
"Content-Type: text/plain; charset=CHARSET\n"
"Plural-Forms: nplurals=INTEGER; plural=EXPRESSION;\n"

#: shop.c:1
msgctxt "sport"
msgid "Bat"
msgstr ""

#~ msgid "Gone"
#~ msgstr "Weg"

#. An animal
msgid "Bat"
msgstr ""

#, c-format
msgid "One \"bat\""
msgid_plural ""
"%d "
"bats"
msgstr[0] ""
msgstr[1] ""
"""
GERMAN = r"""msgid ""
msgstr "Language: de_DE\nContent-Type: text/plain; charset=UTF-8\n"
"Plural-Forms: nplurals=2; plural=n != 1;\n"

"""


def test_a_template_becomes_a_catalogue_of_fuzzy_entries_with_their_reasons():
    output = written(opened(gettext, TEMPLATE, "de-CH"), marked, ["Unsure\nof it"])
    assert "#, fuzzy, c-format\n" in output
    assert '#~ msgstr "Weg"\n\n# Review: Unsure of it\n#. An animal\n#, fuzzy\nmsgid "Bat"\nmsgstr "«Bat»"\n' in output
    catalogue = read_po(io.StringIO(output), abort_invalid=True)
    assert (str(catalogue.locale), catalogue.charset, catalogue.fuzzy) == ("de_CH", "utf-8", False)
    assert [(each.context, each.string, each.fuzzy, each.user_comments) for each in list(catalogue)[1:]] == [
        ("sport", "«Bat»", True, ["Review: Unsure of it"]),
        (None, "«Bat»", True, ["Review: Unsure of it"]),
        (None, ('«One "bat"»', "«%d bats»"), True, ["Review: Unsure of it"]),
    ]


@pytest.mark.skipif(not shutil.which("msgfmt"), reason="needs GNU gettext")
@pytest.mark.parametrize(
    ("target", "singular"), [("de", [1]), ("fr", [0, 1]), ("ro", [1]), ("ja", []), ("ru", []), ("ar", [1])]
)
def test_msgfmt_accepts_the_plural_forms_of_each_language(target, singular):
    output = written(opened(gettext, TEMPLATE, target), marked)
    command = ["msgfmt", "--check", "--use-fuzzy", "-o", "-", "-"]
    compiled = GNUTranslations(io.BytesIO(subprocess.run(command, input=output.encode(), capture_output=True).stdout))
    assert [n for n in range(30) if compiled.ngettext('One "bat"', "", n) != "«%d bats»"] == singular
    assert compiled.pgettext("sport", "Bat") == "«Bat»"
    assert (gettext.SAME_FORMS in output) == (target in ("ro", "ru", "ar"))


def test_existing_translations_stay_even_if_fuzzy_or_partial():
    kept = '#, fuzzy\nmsgid "Cap"\nmsgstr  "Kap" "pe"\n\n'
    store = opened(gettext, GERMAN + kept + 'msgid "Bat"\nmsgid_plural "Bats"\nmsgstr[0] "Schläger"\nmsgstr[1] ""')
    assert written(store, marked) == (
        GERMAN + kept + '#, fuzzy\nmsgid "Bat"\nmsgid_plural "Bats"\nmsgstr[0] "Schläger"\nmsgstr[1] "«Bats»"'
    )


def test_a_persons_correction_is_not_fuzzy():
    output = opened(gettext, GERMAN + 'msgid "Cap"\nmsgstr ""\n').render([Translated("Kappe", by_person=True)])
    assert output.decode() == GERMAN + 'msgid "Cap"\nmsgstr "Kappe"\n'


def test_a_catalogue_in_the_source_language_is_a_template():
    store = opened(gettext, GERMAN.replace("de_DE", "en") + 'msgid "Cap"\nmsgstr "Cap"\n', "fr")
    assert read_po(io.StringIO(written(store, marked)))["Cap"].string == "«Cap»"


def test_a_legacy_charset_is_read_and_becomes_utf8():
    catalogue = GERMAN.replace("UTF-8", "ISO-8859-1") + 'msgid "Café \\351"\nmsgstr ""\n'
    store = opened(gettext, catalogue.encode("latin-1"))
    assert texts(store) == ["Café é"]
    assert read_po(io.BytesIO(store.render([Translated("ș")]))).charset == "utf-8"


def test_a_file_without_a_header_gets_one_and_loses_its_byte_order_mark():
    assert written(opened(gettext, '\ufeffmsgid "Cap"\nmsgstr ""')).startswith('msgid ""\nmsgstr ""\n"Content-Type')


def test_corrections_are_found_after_an_editor_has_rewrapped_and_sorted():
    store = opened(gettext, TEMPLATE)
    edited = 'msgid "Bat"\nmsgstr ""\n"Fleder"\n"maus"\n\nmsgctxt "sport"\nmsgid "Bat"\nmsgstr "Schläger"\n'
    assert read_back(store, edited) == ["Schläger", "Fledermaus", None, None]


@pytest.mark.parametrize(
    ("catalogue", "message"),
    [
        ('msgid "a\nmsgstr ""', "in, line 1: this is not"),
        ('\nmsgid "a"\n\nmsgid "b"\nmsgstr ""', "in, line 4: .* second msgid"),
        ('msgid "a"\nmsgid_plural "b"\nmsgstr ""', "in, line 1: an entry needs"),
        ("A line of text", "in, line 1"),
        (GERMAN.replace("de_DE", "fr") + 'msgid "Cap"\nmsgstr "Casquette"', "translations into fr"),
        (GERMAN.replace("n != 1", "n / 0"), "Plural-Forms is not valid"),
    ],
)
def test_bad_catalogues_are_refused_with_the_place(catalogue, message):
    with pytest.raises(UserError, match=message):
        opened(gettext, catalogue)


@given(AWKWARD)
def test_any_translation_is_read_back_by_babel(translation):
    store = opened(gettext, GERMAN + 'msgid "Cap\\n"\nmsgstr ""\n')
    output = written(store, lambda _: translation)
    assert [read_po(io.StringIO(output))["Cap\n"].string] == read_back(store, output) == [translation + "\n"]


@given(st.dictionaries(PHRASES, st.tuples(st.sampled_from(["", "#: a.c:1\n", "# x\n#. y\n"]), st.booleans())), NEWLINES)
def test_only_empty_entries_change_and_a_second_run_changes_nothing(entries, newline):
    def catalogue(is_filled):
        lines = [
            f'{comments}{"#, fuzzy" + chr(10) if is_filled and is_new else ""}msgid "{text}"\n'
            f'msgstr "{text * (is_filled or not is_new)}"\n'
            for text, (comments, is_new) in entries.items()
        ]
        return (GERMAN + "\n".join(lines)).replace("\n", newline)

    assert written(opened(gettext, catalogue(False))) == catalogue(True)
    assert written(opened(gettext, catalogue(True))) == catalogue(True)
