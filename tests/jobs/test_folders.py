import shutil
from pathlib import Path

import pytest


@pytest.fixture
def mirror(sightword, echoes, folder):
    Path("site/shop/.git").mkdir(parents=True)
    Path("site/shop/.git/notes.txt").write_text("Hidden\n")
    Path("site/a.txt").write_text("Cap\n")
    Path("site/manual.docx").write_text("PK")
    Path("site/shop/b.csv").write_text("text,image\nBat,red.png\n")
    shutil.copy("red.png", "site/shop")
    return lambda *options: sightword("translate", "--input", "site", "--to", "de", *options)


def names(folder):
    paths = (path.relative_to(folder) for path in Path(folder).rglob("*") if path.is_file())
    return sorted(str(path) for path in paths if ".sightword" not in path.parts)


@pytest.mark.parametrize("output", ["out", "site/de"])
def test_a_folder_is_mirrored_and_other_kinds_are_copied_and_named(mirror, output):
    assert "site/manual.docx" in mirror("--output", output).err
    Path(output, "a.txt").write_text("Mine\n")
    Path(output, "shop/red.png").write_text("Localised")
    assert mirror("--output", output).err.endswith("2 rows, 0 to review\n")
    assert names(output) == ["a.txt", "manual.docx", "shop/b.csv", "shop/red.png"]
    assert Path(output, "shop/b.csv").read_text().endswith("Bat [de red]\n")
    assert [Path(output, name).read_text() for name in ("a.txt", "shop/red.png")] == ["Mine\n", "Localised"]


def test_a_bad_file_is_named_and_does_not_stop_the_others(mirror):
    Path("site/0.csv").write_text("price\n1\n")
    run = mirror("--output", "out")
    assert run.code == 2 and "site/0.csv has no header" in run.err
    assert "0.csv" not in names("out") and "shop/b.csv" in names("out")


def test_a_glossary_in_the_folder_is_not_translated(mirror):
    Path("site/terms.csv").write_text("source,target\nCap,Kappe\n")
    assert mirror("--output", "out", "--glossary", "site/terms.csv").code == 0
    assert "terms.csv" not in names("out")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "must name a folder"),
        (["--output", "site"], "would overwrite"),
        (["--output", "out", "--review", "site/shop/b.csv"], "would overwrite"),
    ],
)
def test_a_folder_is_never_written_over(mirror, options, message):
    before = {name: Path("site", name).read_bytes() for name in names("site")}
    assert message in mirror(*options).err
    assert {name: Path("site", name).read_bytes() for name in names("site")} == before
