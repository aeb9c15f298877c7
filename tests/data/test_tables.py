import csv
import io
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sightword.data.table_output import Layout, write_table
from sightword.data.tables import parse_table, read_table
from sightword.errors import UserError

ROWS = [("A bat, asleep", "bat.jpg"), ('A 12" pan', "")]
CELLS = st.text('ab ,;\t"\n\r=é', max_size=6)


def parse(content, required=("text",)):
    return parse_table(iter(io.StringIO(content, newline="")), Path("in.csv"), required)


def pairs(content):
    return [(row["text"], row["image"]) for row in parse(content)]


@pytest.mark.parametrize(
    "content",
    [
        'text,image\n"A bat, asleep",bat.jpg\n"A 12"" pan",\n',
        '\ufeffText;IMAGE\r\nA bat, asleep;bat.jpg\r\n"A 12"" pan";\r\n',
        'image\ttext\nbat.jpg\tA bat, asleep\n\tA 12" pan',
        'sep=;\nSpring range;;\n;;\n text ;image;\nA bat, asleep;bat.jpg;\n;;\n\nA 12" pan\n',
        'Captions, pictures and prices\n\ntext,image\n"A bat, asleep",bat.jpg\n"A 12"" pan",\n',
        '```csv\r\ntext,image\r\n"A bat, asleep",bat.jpg\r\n"A 12"" pan",\r\n```\r\n',
        '"text", "image"\n"A bat, asleep", "bat.jpg"\n"A 12"" pan", ""\n',
        '\ufeff{"Text": "A bat, asleep", "image": "bat.jpg"}\r\n\r\n{"text": "A 12\\" pan", "image": null}',
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(content):
    assert pairs(content) == ROWS


def test_quotes_in_an_unquoted_tsv_are_text():
    content = 'text\timage\n"Stop" sign\ta.jpg\n"Never closed\tb.jpg\nA 12"\tc.jpg\nlast\td.jpg\n'
    assert [text for text, _ in pairs(content)] == ['"Stop" sign', '"Never closed', 'A 12"', "last"]


def test_a_quoted_tsv_cell_may_hold_indented_lines():
    assert pairs('text\timage\n"<ul>\n\t<li>a\n</ul>"\ta.jpg\n') == [("<ul>\n\t<li>a\n</ul>", "a.jpg")]


def test_commas_are_text_in_a_table_of_one_column():
    assert pairs('text\nred, white; blue\n"a, b"\n') == [("red, white; blue", ""), ("a, b", "")]


def test_a_long_cell_is_read_without_changing_the_host_programs_limit():
    assert pairs("text,image\n" + "a" * 200_000 + ",\n") == [("a" * 200_000, "")]
    assert csv.field_size_limit() == 131_072
    with pytest.raises(UserError, match="row 2 has a cell of over 1,000,000 characters"):
        pairs("text,image\n" + "a" * 1_000_001 + ",\n")


def test_rows_are_numbered_as_a_spreadsheet_shows_them():
    assert [row.number for row in parse('Title\ntext,image\n"two\nlines",\n\nlast,\n')] == [3, 5]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("caption,photo\na,b\n", "no header with the column 'text'.*caption,photo"),
        ("text,Text\na,b\n", "more than one column"),
        ("text,image\nok,\nred, white,a.jpg\n", "row 3 has 3 cells"),
        ('text,image\n"open,a.jpg\nnext,b.jpg\n', "row 2 has a quote"),
        ('{"text": "a"}\n{"text": "b"\n', "row 2 is not JSON"),
        ('{"text": "a"}\n{"caption": "b"}\n', "row 2 has no 'text'"),
        ('{"text": ["a"]}\n', "must be a string"),
        ('[{"text": "a"}]\n', "one object on each line"),
    ],
)
def test_an_ambiguous_table_gets_a_message_that_names_the_cause(content, message):
    with pytest.raises(UserError, match=message):
        pairs(content)


@given(st.lists(st.tuples(CELLS, CELLS)), st.sampled_from(",;\t"))
def test_what_the_csv_module_writes_is_read_back(rows, separator):
    if separator == "\t":  # With tabs inside its cells, a row of several lines can look like several rows.
        rows = [tuple(cell.replace("\t", " ") for cell in row) for row in rows]
    content = io.StringIO()
    csv.writer(content, delimiter=separator).writerows([("text", "image"), *rows])
    assert pairs(content.getvalue()) == [row for row in rows if "".join(row).strip()]


@given(st.lists(CELLS, min_size=2), st.sampled_from(",;\t"))
def test_the_csv_module_reads_what_is_written(cells, separator):
    line = Layout(separator).line(cells, cells)
    assert list(csv.reader(io.StringIO(line, newline=""), delimiter=separator)) == [cells]


def test_written_text_is_never_a_formula(tmp_path):
    cells = ["=1+1", " @SUM(A1)", "-20% off", "+cmd", "-1.5", -2, "a=b"]
    write_table(tmp_path / "a.csv", ["text"], [[cell] for cell in cells])
    written = [row["text"] for row in read_table(tmp_path / "a.csv", ["text"])]
    assert written == ["'=1+1", "' @SUM(A1)", "'-20% off", "'+cmd", "-1.5", "-2", "a=b"]
