import csv
from pathlib import Path

import pytest

from sightword.results import Translation


@pytest.fixture
def doubting(echoes, monkeypatch):
    """Each question mark in a text adds to its doubt."""

    def translate(text, *_, **__):
        return Translation(text, review=["Unsure."] * ("?" in text), doubt=text.count("?"))

    monkeypatch.setattr(echoes["de"], "translate", translate)


def test_a_job_ends_with_its_count_and_lists_the_worst_first_also_when_run_again(translate, doubting):
    table = "a,b\nx?,=y???\nsure,\n,\nz??,sure\n"
    options = ["--text-column", "a", "--text-column", "b", "--output", "out.csv", "--review", "review.csv"]
    for _ in range(2):
        assert translate("in.csv", table, *options).err.endswith("\n3 rows, 2 to review\n")
        listed = csv.DictReader(Path("review.csv").read_text("utf-8-sig").splitlines())
        assert [(row["place"], row["column"], row["translation"], row["review"]) for row in listed] == [
            ("in.csv, row 2", "b", "'=y???", "Unsure."),
            ("in.csv, row 5", "a", "z??", "Unsure."),
            ("in.csv, row 2", "a", "x?", "Unsure."),
        ]


def test_a_shops_rows_are_counted_as_the_spreadsheet_has_them(translate, doubting):
    table = "Handle,Title,SEO Title\na,Bat?,Bat??\nb,Cap,Cap\n"
    assert translate("in.csv", table).err.endswith("2 rows, 1 to review\n")


def test_with_an_llm_the_doubtful_rows_are_tried_again(translate, doubting, echoes):
    for _ in range(2):
        translate("in.txt", "a?\nb\n", "--output", "out.txt", "--endpoint", "http://127.0.0.1:1/v1", "--llm", "m")
    assert echoes["de"].batches == [["a?", "b"], ["a?"]]


def test_a_corrected_row_needs_no_review(translate, doubting):
    assert translate("in.txt", "a?\n", "--output", "out.txt").err.endswith("1 row, 1 to review\n")
    Path("out.txt").write_text("mine\n")
    assert translate("in.txt", "a?\n", "--output", "out.txt").err.endswith("1 row, 0 to review\n")


@pytest.mark.parametrize("name", ["in.txt", "out.txt", "red.png", "gone/review.csv"])
def test_the_list_replaces_nothing_else(translate, echoes, name):
    run = translate("in.txt", "a\n", "--output", "out.txt", "--review", name)
    assert (run.code, echoes["de"].batches) == (2, [])
