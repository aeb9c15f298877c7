import pytest

from sightword.errors import UserError
from sightword.languages.codes import Locale, parse_language


@pytest.mark.parametrize(
    ("code", "locale", "written", "script"),
    [
        ("de", Locale("de"), "de", "Latn"),
        ("de_ch", Locale("de", "CH"), "de-CH", "Latn"),
        (" PT-br ", Locale("pt", "BR"), "pt-BR", "Latn"),
        ("es-419", Locale("es", "419"), "es-419", "Latn"),
        ("zh", Locale("zh"), "zh", "Hans"),
        ("zh-TW", Locale("zh", "TW"), "zh-TW", "Hant"),
        ("zh_hant_hk", Locale("zh", "HK", "Hant"), "zh-Hant-HK", "Hant"),
        ("qaa", Locale("qaa"), "qaa", None),
    ],
)
def test_a_code_is_read_in_any_spelling(code, locale, written, script):
    assert parse_language(code) == locale
    assert (str(locale), locale.likely_script) == (written, script)


@pytest.mark.parametrize("code", ["", "d", "German", "de-", "de-Switzerland", "de fr", "../de", "dé", "de-CH-1996"])
def test_anything_else_is_refused(code):
    with pytest.raises(UserError, match="not a language code"):
        parse_language(code)
