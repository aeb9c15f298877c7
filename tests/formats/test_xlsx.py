import io
import re
import zipfile
from xml.etree.ElementTree import canonicalize

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.chart import BarChart, Reference
from openpyxl.styles import Font

from sightword.errors import UserError
from sightword.formats.registry import open_store
from sightword.formats.store import Options, Translated

OPTIONS = Options("in.xlsx", "en", "de")
SHEET = "xl/worksheets/sheet1.xml"


def saved(book):
    book.save(content := io.BytesIO())
    return content.getvalue()


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


def parts(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def packed(members):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def test_a_column_is_added_and_all_else_stays():
    book = workbook(["Spring"], ["Text", "image", "price"], ["A bat", "a.png", 19.9, "=C3*2"], [], [None, None, 1])
    book.active["A2"].font = book.active["G3"].font = Font(bold=True)
    chart = BarChart()
    chart.add_data(Reference(book.active, 3, 3, 3, 5))
    book.active.add_chart(chart)
    book.create_sheet("Notes").append(["Stays"])
    content = saved(book)
    store = open_store(content, OPTIONS)
    assert [(s.text, s.picture, s.place) for s in store.segments] == [("A bat", "a.png", "in.xlsx, sheet Sheet, row 3")]
    output = store.render([Translated("=Schläger")])
    assert [name for name, part in parts(output).items() if part != parts(content)[name]] == [SHEET]
    sheet = openpyxl.load_workbook(io.BytesIO(output)).active
    assert [cell.value for cell in sheet[3]][:5] == ["A bat", "a.png", 19.9, "=C3*2", "=Schläger"]
    assert (sheet["E2"].value, sheet["E2"].font.bold, sheet["E3"].data_type) == ("translation", True, "s")
    assert openpyxl.load_workbook(io.BytesIO(output), read_only=True).active.max_column >= 5


def test_a_correction_is_found_in_a_row_whose_other_cells_changed_too():
    store = open_store(saved(workbook(["text", "price"], ["a", 1], ["b", 2])), OPTIONS)
    edited = saved(workbook(["text", "price", "translation"], ["b", 3, "mine"], ["a", 1, "A"]))
    assert [store.translations_in(edited)[segment.key] for segment in store.segments] == ["A", "mine"]


ONE_ROW = saved(workbook(["text"], ["a"]))


@given(st.lists(st.sampled_from(["a", " ", "<&", "\n", "\r", "\x01", "_x0041_", "'=", "é😀"])).map("".join))
def test_any_translation_is_read_back(text):
    store = open_store(ONE_ROW, OPTIONS)
    assert list(store.translations_in(store.render([Translated(f"{text}.")])).values()) == [f"{text}."]


def test_a_shop_export_in_a_workbook_is_translated_in_place():
    store = open_store(saved(workbook(["URL handle", "Title", "Price"], ["bat", "Bat", 2])), OPTIONS)
    sheet = openpyxl.load_workbook(io.BytesIO(store.render([Translated("Schläger")]))).active
    assert list(sheet.values) == [("URL handle", "Title", "Price"), ("bat", "Schläger", 2)]


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"big": b" " * 20_000_000}, "would unpack to"),
        ({SHEET: b'<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'}, "XML entities"),
        ({SHEET: b"<a"}, "damaged"),
        ({SHEET: b"<worksheet/>"}, "no sheet with the column 'text'"),
    ],
)
def test_a_bad_workbook_is_refused(members, message):
    with pytest.raises(UserError, match=message):
        open_store(packed(parts(ONE_ROW) | members), OPTIONS)


def test_a_sheet_longer_than_the_parser_reads_at_once_keeps_all_but_the_changed_cells():
    members = parts(saved(workbook(["text"], *([f"title {number}"] for number in range(3000)))))
    anchor = b'<controls><anchor xmlns:xdr="urn:drawing"><xdr:row>7</xdr:row></anchor></controls>'
    members[SHEET] = (
        members[SHEET]
        .replace(b"<worksheet ", b'<worksheet xmlns:x14ac="urn:x14ac" ')
        .replace(b'<row r="9"', b'\n<row x14ac:dyDescent="0.25" r="9"')
        .replace(b"</worksheet>", anchor + b"</worksheet>")
    )
    store = open_store(packed(members), OPTIONS)
    output = store.render([Translated(segment.text.upper()) for segment in store.segments])
    assert list(store.translations_in(output).values()) == [f"TITLE {number}" for number in range(3000)]
    unchanged = re.sub(rb'<c r="B.*?</c>', b"", parts(output)[SHEET]).replace(b'"A1:B3001"', b'"A1:A3001"')
    assert unchanged.count(b"xmlns") == 3
    assert canonicalize(unchanged.decode()) == canonicalize(members[SHEET].decode())
