import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from sightword.errors import UserError
from sightword.formats import markdown
from tests.formats.stores import AWKWARD, MARKS, NEWLINES, PHRASES, marked, opened, read_back, texts, written

READER = MarkdownIt("commonmark").enable("table")
DOCUMENT = """---
title: "«Bats»"
slug: bats
lang: de
cover:
  image: cover.png
  alt: "«A cover»"
---
# «Bats» {#top} #

«Care»
----

> [!NOTE]
> - [x] «Oil the ![«A bat»](my%20bat.png "Ours") with `oil()`, see [this](a.html).»
>
>   1. «Wait[^1]»

```python
print("code stays")
```

    so does this

| «Name» | «Size» |
|:--|--:|
| «Bat \\| club» | 12 |

$$
area = width

$$

<p align="center">
  «Our <b>shop</b> <img src="shop.png" alt="«A shop»">»
</p>

<div translate="no">

Green Fox

</div>

«See <img src="cap.png" alt="«A cap»"> and ![«A ball»][ball].»

[ball]: ball.png "stays"
[^1]: «One whole day.»
"""
PLAIN = DOCUMENT.replace("«", "").replace("»", "").replace("lang: de", "lang: en")


def blocks(text):
    return [token.type for token in READER.parse(text)]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_prose_changes_and_code_and_structure_stay(newline):
    store = opened(markdown, PLAIN.replace("\n", newline))
    output = written(store, marked)
    assert output == DOCUMENT.replace("\n", newline)
    assert read_back(store, output) == [marked(text) for text in texts(store)]


def test_each_alt_text_has_its_picture_and_can_be_translated_alone():
    store = opened(markdown, PLAIN, alt_only=True)
    assert [(each.text, each.picture) for each in store.segments] == [
        ("A cover", "cover.png"),
        ("A bat", "my%20bat.png"),
        ("A shop", "shop.png"),
        ("A cap", "cap.png"),
        ("A ball", "ball.png"),
    ]
    assert written(store, marked).replace("«", "").replace("»", "") == PLAIN


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("A **big** [bat](a.html) `x`", "A **big** [bat](a.html) `x`"),
        ('A _big_ [bat](a_(b) "T") [cap][ref]', 'A _big_ [bat](a_(b) "T") [cap][ref]'),
        ('A [bat](<a b> "T")', 'A <a md="](&lt;a b&gt; &quot;T&quot;)">bat</a>'),
        ("A [bat][REF] or [no][thing]", 'A <a md="][REF]">bat</a> or [no][thing]'),
        ("A <https://a.example> ``a`b``", 'A <x md="&lt;https://a.example&gt;"/> <x md="``a`b``"/>'),
        ("Price\\* of $x_i$", 'Price<span md="\\*"></span> of <x md="$x_i$"/>'),
        ('A <a href="k">b</a> <kbd>c</kbd>', 'A <a href="k">b</a> <kbd>c</kbd>'),
    ],
)
def test_syntax_that_the_pipeline_does_not_know_is_shown_as_tags(source, shown):
    store = opened(markdown, f"{source}\n\n[ref]: b.html\n")
    assert texts(store) == [shown]
    assert written(store, lambda text: f"So {text}") == f"So {source}\n\n[ref]: b.html\n"


def test_a_link_that_is_named_by_its_text_still_leads_somewhere():
    store = opened(markdown, "Go [home] or [home][] ![home]\n\n[home]: a.png\n")
    output = written(store, lambda text: text.replace(" [home]", " [heim]") if "Go" in text else "Heim")
    assert READER.render(output) == (
        '<p>Go <a href="a.png">heim</a> or <a href="a.png">heim</a> <img src="a.png" alt="Heim" /></p>\n'
    )


def test_wrapped_lines_are_one_text_and_hard_breaks_stay():
    store = opened(markdown, "> - One\n>   two\\\n>   three\n")
    assert texts(store) == ["One two\nthree"]
    assert written(store, lambda _: "Eins zwei\n3. drei") == "> - Eins zwei\\\n>   3\\. drei\n"
    assert read_back(store, "> - Eins\n> zwei  \n>   3\\. drei\n") == ["Eins zwei\n3. drei"]


def test_a_correction_may_add_links_and_pictures_but_no_script():
    store = opened(markdown, "A bat\n")
    edited = 'Ein _guter_ [Schläger](a.html "T") ![Bild](b.png)\n'
    (correction,) = read_back(store, edited)
    assert written(store, lambda _: correction) == edited
    assert "<script" not in READER.render(written(store, lambda _: "<script>go()</script>"))


def test_more_brackets_than_the_parser_follows_are_text():
    assert texts(opened(markdown, "A " + "![" * 150 + "bat")) == ["A " + "![" * 150 + "bat"]


def test_toml_front_matter():
    store = opened(markdown, "+++\ntitle = 'Bats'\nslug = 'bats'\n+++\nText\n")
    assert written(store, {"Bats": 'A "B"'}) == '+++\ntitle = "A \\"B\\""\nslug = \'bats\'\n+++\nText\n'


@pytest.mark.parametrize(
    ("text", "message"), [("---\na: b: c\n---\n", "in, line 2: this is not valid YAML"), ("\n" + ">" * 5000, "line 2")]
)
def test_bad_files_are_refused_with_the_place(text, message):
    with pytest.raises(UserError, match=message):
        opened(markdown, text)


@given(AWKWARD | st.sampled_from(["# a", "1. a", "- a", "a\n\nb", "a\n===", "```", "<div>", "[a]: b", "a #", "> a"]))
def test_no_translation_changes_the_blocks(translation):
    source = "# Head\n\nText\n\n- Item\n\n> Quote\n\n| Cell | Two |\n|-|-|\n\n![Alt](a.png)\n"
    output = written(opened(markdown, source), lambda _: translation)
    assert blocks(output) == blocks(source)
    (picture,) = READER.parse(output)[-2].children
    assert "".join(each.content for each in picture.children) == " ".join(translation.split())


PARTS = st.one_of(
    st.sampled_from(["# ", "> ", "- ", "1. ", "\t", " | ", "\n|-|-|\n", "\n\n", "\n", "  \n", "```", "===", "<div>"]),
    st.sampled_from(
        ["`", "*", "_", "[", "]", "](a)", "![", "<b>", "</div>", "<img alt=Go>", "\\", "\xa0", "<!--", "$"]
    ),
    st.sampled_from(["[r]", "\n\n[r]: b\n"]),
)


@given(MARKS, NEWLINES, st.lists(PARTS | PHRASES, max_size=30))
def test_any_file_comes_back_the_same_and_keeps_its_blocks(mark, newline, parts):
    text = "".join(parts).replace("\n", newline)
    store = opened(markdown, mark + text)
    assert written(store) == mark + text
    assert read_back(store, text) == texts(store)
    assert blocks(written(store, lambda text: text.replace("Go", "Los")).removeprefix(mark)) == blocks(text)


def test_a_heading_that_is_linked_to_keeps_its_anchor():
    links = "[a](#care--oil) [b][b] [c](#size)\n\n[b]: #tips-1\n"
    store = opened(markdown, "# Care & `oil`\n\n## Tips\n\nTips\n----\n\n## Size {#size}\n\n" + links)
    output = written(store, {"Care & `oil`": "Pflege", "Tips": "Tipps", "Size": "Maß"})
    headings = '# <a id="care--oil"></a>Pflege\n\n## Tipps\n\n<a id="tips-1"></a>Tipps\n----\n\n## Maß {#size}\n\n'
    assert output == headings + links
    corrected = output.replace("Pflege", "Wartung")
    found = iter(read_back(store, corrected))
    assert written(store, lambda _: next(found)) == corrected
