import io
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import openpyxl
import pytest

SHOP = (Path(__file__).parents[2] / "examples/shop/products.csv").read_text()
TABLE = "sku,text,image\n1,Bat,red.png\n2,Bat,red.png\n3,Cap,\n"


@pytest.fixture
def job(translate, echoes):
    """Translate `content` into `out.KIND`. The run has the `output` and the texts that were `translated`."""

    def run(content, *options, kind="csv"):
        echoes["de"].batches.clear()
        result = translate(f"in.{kind}", content, "--output", f"out.{kind}", *options)
        result.output = Path(f"out.{kind}").read_text(errors="replace")
        result.translated = [text for batch in echoes["de"].batches for text in batch]
        return result

    return run


def edit(old, new, kind="csv"):
    path = Path(f"out.{kind}")
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))
    return path.read_text()


def translations(run):
    return [line.rpartition(",")[2] for line in run.output.splitlines()[1:]]


def copies():
    return [path.read_text() for path in Path(".sightword").glob("*.before-*")]


@pytest.mark.parametrize(
    ("kind", "before", "after"),
    [
        ("txt", "Bat\n\nCap\n", "New\nCap\nBat\n"),
        ("csv", "text\nBat\nCap\n", "text\nNew\nCap\nBat\n"),
        ("jsonl", '{"text": "Bat"}\n{"text": "Cap"}\n', '{"text": "New"}\n{"text": "Cap"}\n{"text": "Bat"}\n'),
        ("csv", "Handle,Title\nb,Bat\nc,Cap\n", "Handle,Title\nn,New\nc,Cap\nb,Bat\n"),
        ("json", '{"b": "Bat", "c": "Cap"}', '{"n": "New", "c": "Cap", "b": "Bat"}'),
        ("html", "<p>Bat</p><p>Cap</p>", "<p>New</p><p>Cap</p><p>Bat</p>"),
        ("md", "Bat\n\nCap\n", "New\n\nCap\n\nBat\n"),
        (
            "po",
            'msgid "Bat"\nmsgstr ""\n\nmsgid "Cap"\nmsgstr ""\n',
            'msgid "New"\nmsgstr ""\n\nmsgid "Cap"\nmsgstr ""\n\nmsgid "Bat"\nmsgstr ""\n',
        ),
    ],
)
def test_a_correction_follows_its_row_and_only_new_rows_are_translated(job, kind, before, after):
    first = job(before, kind=kind).output
    start = first.index("Bat [de") if "Bat [de" in first else first.index("Bat \\[de")
    edit(first[start : first.index("]", start) + 1], "Schläger", kind)
    for translated in (["New"], []):
        run = job(after, kind=kind)
        assert (run.code, run.translated, run.output.count("Schläger")) == (0, translated, 1)
        assert run.output.index("New") < run.output.index("Cap") < run.output.index("Schläger")


def test_of_two_rows_with_one_text_only_the_corrected_one_changes(job):
    job(TABLE)
    edit("2,Bat,red.png,Bat [de red]", "2,Bat,red.png,Mine")
    run = job("sku,text,image\n2,Bat,blue.png\n4,Bat,green.png\n1,Bat,red.png\n")
    assert translations(run) == ["Mine", "Bat [de green]", "Bat [de red]"]


def test_a_correction_survives_a_spreadsheet_that_sorts_and_respells_the_rows(job):
    job("text,price\nBat,19.90\nCap,1.50\n")
    Path("out.csv").write_text("\ufefftext;price;translation;note\r\nCap;1,5;Cap [de];\r\nBat;19,9;Mine;ok\r\n")
    assert translations(job("text,price\nBat,21.00\nCap,1.50\n")) == ["Mine", "Cap [de]"]


def test_other_settings_translate_again_all_but_the_corrections(job):
    job(TABLE)
    edit("Cap [de]", "Mine")
    assert job(TABLE, "--beam", "2").translated == ["Bat", "Bat"]
    assert job(TABLE, "--to", "fr").output.endswith("3,Cap,,Mine,Cap [fr]\n")


def test_a_changed_source_is_translated_and_its_old_correction_heads_the_review(job):
    job(TABLE)
    edited = edit("Cap [de]", "Mine")
    run = job(TABLE.replace("Cap", "Hat"), "--review", "review.csv")
    assert translations(run)[-1] == "Hat [de]" and run.err.endswith("3 rows, 1 to review\n")
    assert "“Cap”, as “Mine”" in Path("review.csv").read_text()
    assert copies() == [edited]


def test_a_correction_comes_back_with_its_deleted_row(job):
    job(TABLE)
    edit("Cap [de]", "Mine")
    for _ in range(2):
        assert "Mine" not in job(TABLE.replace("3,Cap,\n", "")).output
    assert translations(job(TABLE))[-1] == "Mine"


def test_an_output_that_needs_no_change_keeps_every_edit(job):
    job(TABLE)
    edit("Cap [de]", "Mine,checked")
    edited = edit("translation", "translation,note")
    assert (job(TABLE).output, copies()) == (edited, [])
    assert translations(job(TABLE + "4,Hat,\n"))[2] == "Mine" and copies() == [edited]


@pytest.mark.parametrize("how", ["emptied", "deleted", "--overwrite"])
def test_a_correction_can_be_given_up(job, how):
    job(TABLE)
    edit("Cap [de]", "Mine")
    job(TABLE + "4,Hat,\n")
    if how == "emptied":
        edit("Mine", "")
    elif how == "deleted":
        Path("out.csv").unlink()
    for options in ([how] * how.startswith("-"), []):
        assert translations(job(TABLE, *options))[-1] == "Cap [de]"


@pytest.mark.parametrize("record", ["lost", "damaged"])
def test_with_no_record_what_differs_from_the_machines_is_kept_and_marked(job, record):
    job(TABLE)
    edit("Cap [de]", "Mine")
    if record == "lost":
        shutil.rmtree(".sightword")
    else:
        Path(".sightword/out.csv.record").write_text("damaged" * 50)
    run = job(TABLE + "4,Hat,\n")
    assert translations(run)[2:] == ["Mine", "Hat [de]"] and run.err.endswith("4 rows, 1 to review\n")
    assert job(TABLE, "--beam", "2").translated == ["Bat", "Bat"]


def test_lines_with_no_record_are_not_replaced_unless_asked(job):
    job("Bat\nCap\n", kind="txt")
    edited = edit("Cap", "Mine", "txt")
    shutil.rmtree(".sightword")
    run = job("New\nBat\nCap\n", kind="txt")
    assert (run.code, run.output) == (2, edited) and "--overwrite" in run.err
    run = job("New\nBat\nCap\n", "--overwrite", kind="txt")
    assert (run.output, run.translated, copies()) == ("New [de]\nBat [de]\nCap [de]\n", [], [edited])


def test_an_unrelated_file_is_replaced_and_a_copy_is_kept(job):
    Path("out.txt").write_text("Something else")
    assert (job("Bat\n", kind="txt").output, copies()) == ("Bat [de]\n", ["Something else"])


@pytest.mark.parametrize(
    ("kind", "content", "edited"),
    [
        ("txt", "Bat\n", b"A title\nMine\n"),
        ("csv", "text\nBat\n", b"text,German\nBat,Mine\n"),
        ("csv", "text\nBat\n", "text,translation\nBat,Schläger\n".encode("cp1252")),
        ("html", "<p>Bat</p>\n", b"<p>A title</p><p>Mine</p>\n"),
    ],
)
def test_edits_that_cannot_be_read_are_never_replaced(job, kind, content, edited):
    job(content, kind=kind)
    Path(f"out.{kind}").write_bytes(edited)
    assert job(content, kind=kind).code == 0
    for run in (job(content + "Cap\n", kind=kind), job(content.replace("Bat", "Cap"), kind=kind)):
        assert run.code == 2 and "cannot be read" in run.err
    assert Path(f"out.{kind}").read_bytes() == edited


def test_an_edit_made_while_the_job_runs_is_not_replaced(job, echoes, monkeypatch):
    job(TABLE)
    with monkeypatch.context() as patch:
        patch.setattr(echoes["de"], "check", lambda *_: edit("Cap [de]", "Mine"))
        assert "while the job ran" in job(TABLE + "4,Hat,\n").err
    assert translations(job(TABLE + "4,Hat,\n"))[2:] == ["Mine", "Hat [de]"]


def test_an_option_corrected_once_is_corrected_throughout(job):
    job(SHOP)
    edit("Black [de],,,GB", "Schwarz,,,GB")
    run = job(SHOP + "cap,Cap,,,,,,Color,Black" + "," * 10)
    assert (run.output.count("Schwarz"), run.translated) == (3, ["Cap"])


def test_a_workbook_keeps_its_corrections(job):
    def workbook(*texts):
        book = openpyxl.Workbook()
        for text in ("text", *texts):
            book.active.append([text])
        book.save(content := io.BytesIO())
        return content.getvalue()

    job(workbook("Bat", "Cap"), kind="xlsx")
    book = openpyxl.load_workbook("out.xlsx")
    book.active["B2"] = "Mine"
    book.save("out.xlsx")
    assert job(workbook("New", "Bat"), kind="xlsx").translated == ["New"]
    assert list(openpyxl.load_workbook("out.xlsx").active.values)[1:] == [("New", "New [de]"), ("Bat", "Mine")]


def test_the_record_is_as_private_as_the_output(job):
    Path("out.csv").touch(0o400)
    job(TABLE)
    assert Path(".sightword/out.csv.record").stat().st_mode & 0o777 == 0o600


def test_a_record_of_a_later_version_is_refused(job):
    job(TABLE)
    with closing(sqlite3.connect(".sightword/out.csv.record")) as record:
        record.execute("PRAGMA user_version = 99")
    assert "format version 99" in job(TABLE).err


def test_a_record_of_the_first_version_keeps_its_corrections(job):
    job(TABLE)
    edit("Cap [de]", "Mine")
    job(TABLE + "4,Hat,\n")
    with closing(sqlite3.connect(".sightword/out.csv.record")) as record:
        record.executescript("ALTER TABLE written DROP COLUMN approval; PRAGMA user_version = 1")
    run = job(TABLE)
    assert (translations(run)[-1], run.translated) == ("Mine", []) and "damaged" not in run.err


def catalogue(*texts):
    return "".join(f'msgid "{text}"\nmsgstr ""\n\n' for text in texts)


def fuzzy(run):
    return re.findall(r'#, fuzzy\nmsgid "(.*)"', run.output)


@pytest.mark.parametrize("text", ["Bat??", "A bat. " * 1500 + "End"], ids=["short", "divided"])
def test_a_cleared_fuzzy_mark_stays_cleared_until_the_source_changes(job, text):
    job(catalogue(text, "Cap"), kind="po")
    edit("#, fuzzy\n", "", "po")
    for texts in (["New", "Cap", text], ["Cap"], [text, "Cap"]):
        run = job(catalogue(*texts), "--beam", str(len(texts)), kind="po")
        assert fuzzy(run) == run.translated == [each for each in texts if each != text]
        assert run.err.endswith(" 0 to review\n") and "Review:" not in run.output
    assert fuzzy(job(catalogue(f"{text}s"), kind="po")) == [f"{text}s"]


@pytest.mark.parametrize(
    "entry",
    [
        'msgid "Bat"\nmsgid_plural "Bats"\nmsgstr[0] ""\nmsgstr[1] ""\n\n',
        '#, fuzzy\nmsgid "Bat"\nmsgstr ""\n\n',
        '#, fuzzy\nmsgid "Bat"\nmsgid_plural "Bats"\nmsgstr[0] "Schläger"\nmsgstr[1] ""\n\n',
    ],
)
@pytest.mark.parametrize("has_record", [True, False])
def test_an_approval_holds_for_plurals_and_entries_that_came_fuzzy(job, entry, has_record):
    job(entry, kind="po")
    edit("#, fuzzy\n", "", "po")
    if not has_record:
        shutil.rmtree(".sightword")
    for text in ("Cap", "Hat"):
        assert fuzzy(job(entry + catalogue(text), kind="po")) == [text]


def test_an_approval_can_be_withdrawn_and_given_again(job):
    job(catalogue("Bat"), kind="po")
    edit("#, fuzzy\n", "", "po")
    job(catalogue("Bat", "Cap"), kind="po")
    edit('msgid "Bat"', '#, fuzzy\nmsgid "Bat"', "po")
    for text in ("Hat", "Cap"):
        assert fuzzy(job(catalogue("Bat", text), kind="po")) == ["Bat", text]
    edit("#, fuzzy\n", "", "po")
    assert fuzzy(job(catalogue("Bat", "Hat"), kind="po")) == ["Hat"]
    assert fuzzy(job(catalogue("Bat", "Hat"), "--overwrite", kind="po")) == ["Bat", "Hat"]


XLIFF = {
    1: ('<xliff version="1.2"><file><body>{}</body></file></xliff>', '<trans-unit id="{0}">{1}</trans-unit>'),
    2: ('<xliff version="2.0"><file>{}</file></xliff>', '<unit id="{0}"><segment>{1}</segment></unit>'),
}
SUB_STATE = ' subState="sightword:needs-review"'


@pytest.mark.parametrize(
    ("version", "old", "new"),
    [
        (1, "needs-review-translation", "translated"),
        (1, "needs-review-translation", "signed-off"),
        (1, "needs-review-translation", "x-a&amp;b"),
        (1, 'needs-review-translation">Bat [de]', 'final">Mine'),
        (1, 'id="Bat"', 'id="Bat" approved="yes"'),
        (2, f'"translated"{SUB_STATE}>', '"translated">'),
        (2, '"translated"', '"final"'),
    ],
)
def test_the_state_that_a_person_gave_stays(job, version, old, new):
    def run(*texts):
        whole, unit = XLIFF[version]
        return job(whole.format("".join(unit.format(text, f"<source>{text}</source>") for text in texts)), kind="xlf")

    run("Bat")
    edit(old, new, "xlf")
    for text in ("Cap", "Hat"):
        output = run(text, "Bat").output
        assert new in output and "needs-review" not in output[output.index('id="Bat"') :]
        assert output.count("needs-review") == 1
