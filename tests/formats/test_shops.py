import csv
import io
from pathlib import Path

import pytest

from sightword.errors import UserError
from sightword.formats.registry import open_store
from sightword.formats.store import Options, Translated

SHOPIFY = (Path(__file__).parents[2] / "examples/shop/products.csv").read_text()
NEW_NAMES = {
    "Handle": "URL handle",
    "Body (HTML)": "Description",
    "Image Src": "Product image URL",
    "Variant SKU": "SKU",
}
WOO = r"""ID,Type,SKU,Name,Description,Tags,Images,Parent,Attribute 1 name,Attribute 1 value(s),Attribute 1 default
7.0,variable,cap,Cap,One\nTwo \\n,Hats > Caps,"//a.test/1.jpg, //a.test/2.jpg",,Color,"Red, Tan\, dark, 42",Red
8,variation,,Red cap,,,,id:7,Color,Red,
9,variation,cap-t,'-Tan,,,3.jpg,cap,Color,"Tan\, dark",
"""
TRANSLATIONS = """Type,Identification,Field,Locale,Market,Status,Default content,Translated content
PRODUCT,'1,title,de,,,Bat,
PRODUCT,'1,title,pt-BR,,,Bat,
PRODUCT,'1,handle,de,,,bat,
PRODUCT,'1,body_html,de,,outdated,<p>Wood</p>,<p>Holz</p>
PRODUCT_OPTION,'2,name,de,,,Title,
PRODUCT_OPTION_VALUE,'3,name,de,,,Default Title,
ONLINE_STORE_THEME,'4,link,de,,,shopify://collections/all,
METAFIELD,'5,value,de,,,"{""type"":""root""}",
EMAIL_TEMPLATE,'6,body_html,de,,,{% if a %}Hello{% endif %},
"""


def opened(content, **options):
    return open_store(content.encode(), Options("shop.csv", "en", options.pop("target", "de"), **options))


def rendered(store, translate=str.upper):
    return store.render([Translated(translate(segment.text)) for segment in store.segments]).decode()


def rows(content):
    return list(csv.DictReader(io.StringIO(content)))


@pytest.mark.parametrize("names", [{}, NEW_NAMES])
def test_shopify_texts_change_in_place_and_nothing_else(names):
    content = SHOPIFY
    for old, new in names.items():
        content = content.replace(old, new, 1)
    texts = ["Title", "Body (HTML)", "Image Alt Text", "SEO Title", "SEO Description"]
    texts = [names.get(name, name) for name in [*texts, "Option1 Name", "Option1 Value", "Option2 Name"]]
    output = rendered(opened(content), lambda text: f"<{text}>")
    for before, after in zip(rows(content), rows(output), strict=True):
        assert after == {
            name: f"<{cell}>" if name in texts and cell not in ("", "Title", "Default Title") else cell
            for name, cell in before.items()
        }


def test_a_product_has_one_picture_and_an_option_one_segment():
    store = opened(
        "Handle,Title,Option1 Name,Option1 Value,Image Src,Image Alt Text\n"
        "a,Bat,Color,Red,,\na,Bat,,XL,1.png,\na,,,,2.png,Side\nb,Cap,Color,Red,3.png,\n"
    )
    assert [(segment.text, segment.picture) for segment in store.segments] == [
        *[("Bat", "1.png"), ("Color", None), ("Red", None)],
        *[("Bat", "1.png"), ("Side", "2.png"), ("Cap", "3.png")],
    ]


def test_linked_options_keep_their_handles():
    store = opened("Handle,Title,Option1 Value,Option1 Linked To\na,,red,product.metafields.color\na,,blue,\n")
    assert store.segments == []


def test_two_options_of_a_product_never_get_one_name():
    store = opened("Handle,Title,Option1 Value\na,,Purple\na,,Violet\nb,,Violet\n")
    values = [row["Option1 Value"] for row in rows(rendered(store, lambda _: "Lila"))]
    assert values == ["Lila", "Lila (Violet)", "Lila (Violet)"]


def test_an_option_corrected_in_one_cell_is_found_and_moved_variants_are_not():
    store = opened("Handle,Title,Option1 Value\na,,Red\na,,Tan\nb,,Red\n")
    rendered(store)
    assert list(store.translations_in(b"Handle,Title,Option1 Value\na,,TAN\na,,RED\nb,,Rot\n").values()) == [
        "Rot",
        "TAN",
    ]
    with pytest.raises(UserError, match=r"'Rosa' in shop.csv, row 2 and 'Rot' in shop.csv, row 4"):
        store.translations_in(b"Handle,Title,Option1 Value\na,,Rosa\na,,TAN\nb,,Rot\n")


def test_a_translation_becomes_no_formula_and_a_dash_of_the_owners_stays():
    store = opened("Handle,Title\na,Sum\nb,- Soft\n")
    assert store.render([Translated("=1+1"), Translated("- Weich")]) == b"Handle,Title\na,'=1+1\nb,- Weich\n"


def test_woocommerce_lists_line_breaks_and_pictures():
    store = opened(WOO)
    assert [(segment.text, segment.picture) for segment in store.segments] == [
        *[("Cap", "//a.test/1.jpg"), ("One\nTwo \\n", "//a.test/1.jpg")],
        *[("Color", None), ("Red", None), ("Tan, dark", None)],
        *[("Red cap", "//a.test/1.jpg"), ("-Tan", "3.jpg")],
    ]
    output = rendered(store, lambda text: f"{text}!")
    parent, red, tan = rows(output)
    assert list(parent.values())[3:6] == ["Cap!", r"One\nTwo \\n!", "Hats > Caps"]
    assert list(parent.values())[-3:] == ["Color!", r"Red!, Tan\, dark!, 42", "Red!"]
    assert (red["Attribute 1 value(s)"], tan["Attribute 1 value(s)"], tan["Name"]) == ("Red!", r"Tan\, dark!", "'-Tan!")
    assert store.translations_in(output.encode()) == {segment.key: f"{segment.text}!" for segment in store.segments}


def test_a_translation_export_is_filled_for_its_locales_where_there_is_text():
    assert rendered(opened(TRANSLATIONS)) == TRANSLATIONS.replace("de,,,Bat,", "de,,,Bat,BAT")
    store = opened(TRANSLATIONS, more_targets=["pt-BR"])
    assert [segment.target for segment in store.segments] == ["de", "pt-BR"]
    assert list(store.translations_in(rendered(store).encode()).values()) == ["BAT", "BAT"]
    with pytest.raises(UserError, match="no rows for the locale fr, only for de, pt-BR"):
        opened(TRANSLATIONS, target="fr")
