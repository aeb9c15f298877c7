import base64
import shutil
from pathlib import Path

import lxml.html
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sightword.jobs.pages import open_page
from sightword.jobs.records import Job, Outcome

PAGE = """\ufeff<!DOCTYPE html>\r
<title><img alt="title"></title><!-- <img alt="comment"> --><![odd]>\r
<script>"<img alt='script'>"</script><p>Text &nbsp; stays\r
<IMG data-alt="no" title='alt="no"'\r
  ALT = 'Tom&#x27;s bat{}' SRC="/sub%20dir/red.png?v=1#top" ><img alt="" src="gone.png">
<img src=blue.png alt="A &amp; B{}"/><img alt="Fox" translate="no" src="red.png"><img alt="cut"""


def test_only_alt_text_changes_and_each_is_translated_with_its_own_picture(translate):
    Path("sub dir").mkdir()
    shutil.copy("red.png", "sub dir")
    assert translate("in.html", PAGE.format("", ""), "--output", "out.html").code == 0
    assert Path("out.html").read_bytes() == PAGE.format(" [de red]", " [de blue]").encode()


def test_a_picture_inside_the_page_is_used(translate):
    address = "data:image/png;base64," + base64.b64encode(Path("green.png").read_bytes()).decode()
    assert translate("in.html", f'<img alt=a src="{address}">').out == f'<img alt="a [de green]" src="{address}">'


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_page_stays_in_its_own_encoding(translate, encoding):
    translate("in.html", 'é <img alt="é">'.encode(encoding), "--encoding", encoding, "--output", "out.html")
    assert Path("out.html").read_bytes() == 'é <img alt="é [de]">'.encode(encoding)


def rewritten(page, translation):
    document = open_page(page, Job(Path("in.html"), ["de"]))
    return "".join(document.render(record, Outcome([{"translation": translation}])) for record in document.records)


def test_a_page_that_declares_a_legacy_charset_gets_character_references():
    assert rewritten("<meta charset=iso-8859-1><img alt=oil>", "Öl").endswith('<img alt="&#214;l">')


@given(st.text("a <>&\"'=;é", min_size=1), st.sampled_from(["'x'", '"x"', "x"]))
def test_a_translation_cannot_leave_its_attribute(translation, value):
    page = lxml.html.fromstring(rewritten(f"<p><img alt={value} id=k></p>", translation))
    assert [dict(element.attrib) for element in page] == [{"alt": translation, "id": "k"}]


def test_addresses_in_a_site_resolve_as_in_a_browser(translate):
    Path("shop").mkdir()
    shutil.copy("green.png", "shop/red.png")
    page = '<img alt="a{}" src="red.png"><img alt="b{}" src="/red.png"><img alt="c{}" src="../blue.png">'
    result = translate("shop/in.html", page.format("", "", ""), "--image-dir", ".")
    assert result.out == page.format(" [de green]", " [de red]", " [de blue]")
