import pytest

from sightword.errors import UserError
from sightword.research.taxonomy import CATEGORIES, category_senses, read_categories
from sightword.terms.lexicon import Lexicon, Sense

NAMES = ("wine rack", "towel rack", "chair", "mask", "washer", "washer", "scissors", "lead", "hair accessory")
TERM_BASE = Lexicon([Sense([name], name, {}, {}) for name in NAMES], None, [], {})
DICTIONARY = {"rack": {"estante", "rek"}, "chair": {"silla"}, "mask": {"máscara"}, "washer": {"arandela"}}
# From these the endings, a preposition and the conjunction are learnt.
EXAMPLES = {
    "es": [("Pot Racks", "Estantes para ollas"), ("Cups & Mugs", "Tazas y jarras")],
    "nl": [("Pot Racks", "Rekken voor pannen")],
}


def imported(categories, language="es"):
    nouns = {"toallero"}.union(*DICTIONARY.values())
    categories = [*EXAMPLES.get(language, []), *categories]
    senses = category_senses(categories, language, lambda noun: DICTIONARY.get(noun, set()), nouns, TERM_BASE)
    return {sense.names[0]: sense.words[language][0] for sense in senses if sense.names != ["pot rack"]}


@pytest.mark.parametrize(
    ("language", "english", "word", "expected"),
    [
        ("es", "Chairs", "Sillas", {"chair": "silla/sillas"}),
        ("es", "Towel Racks", "Toalleros", {"towel rack": "toallero/toalleros"}),
        ("es", "CD Racks", "Estantes para CD", {"cd rack": "estante para CD/estantes para CD"}),
        ("es", "Wine Racks", "Botelleros", {"wine racks": "botelleros"}),
        ("es", "Wine Racks", "Estantes para vino murales", {"wine racks": "estantes para vino murales"}),
        ("es", "Nail Scissors", "Tijeras de uñas", {"nail scissors": "tijeras de uñas/tijeras de uñas"}),
        ("nl", "Towel Racks", "Handdoekrekken", {"towel rack": "handdoekrek/handdoekrekken"}),
        ("tr", "Towel Racks", "Islak İnce Raflar", {"towel racks": "ıslak ince raflar"}),
        ("ja", "Towel Racks", "タオル掛け", {"towel rack": "タオル掛け/タオル掛け"}),
    ],
)
def test_a_singular_is_given_only_where_the_dictionary_bears_it_out(language, english, word, expected):
    assert imported([(english, word)], language) == expected


@pytest.mark.parametrize(
    "categories",
    [
        [("Wine & Towel Racks", "Estantes")],
        [("Wine Racks", "Estantes y botelleros")],
        [("Wine Racks", "Estantes (vino)")],
        [("Wine Racks", "Wine racks")],
        [("Wine Racks", "Estante para vino")],
        [("Wine Racks", "Estantes para vino"), ("Wine Racks", "Botelleros")],
        [("Hair Accessories", "Estantes para pelo")],
        [("Masks", "Máscaras para buceo")],
        [("Washers", "Arandelas")],
        [("Juggling", "Malabares")],
    ],
)
def test_what_is_unsafe_to_force_is_left_out(categories):
    assert imported(categories) == {}


@pytest.fixture
def checkout(tmp_path):
    (tmp_path / CATEGORIES).mkdir(parents=True)
    for locale in ("en", "nb", "pt-BR", "pt-PT", "ro-RO", "zh-CN", "zh-TW"):
        text = f"---\n{locale}:\n  categories:\n    aa:\n      name: {locale}\n    {locale}-1:\n      name: alone\n"
        (tmp_path / CATEGORIES / f"{locale}.yml").write_text(text)
    return tmp_path


@pytest.mark.parametrize(
    ("wanted", "locale"),
    [("pt", "pt-BR"), ("pt-PT", "pt-PT"), ("ro", "ro-RO"), ("zh", "zh-CN"), ("zh-Hant", "zh-TW"), ("no", "nb")],
)
def test_the_nearest_locale_is_read(checkout, wanted, locale):
    assert read_categories(checkout, wanted) == [("en", locale)]


def test_a_wrong_folder_or_language_is_named(checkout):
    with pytest.raises(UserError, match="top folder"):
        read_categories(checkout / "data", "pt")
    with pytest.raises(UserError, match=r"no 'da'\. It has nb, pt-BR"):
        read_categories(checkout, "da")


@pytest.mark.parametrize("content", [b"", b"nb: [", b"nb:\n  categories: [a]", b"nb:\n  categories:\n    aa: \xe5"])
def test_a_damaged_file_is_named(checkout, content):
    (checkout / CATEGORIES / "nb.yml").write_bytes(content)
    with pytest.raises(UserError, match=r"nb\.yml"):
        read_categories(checkout, "nb")
