import gzip
import os
import threading
import tracemalloc
from pathlib import Path

import pytest

from sightword.jobs.chunks import CHUNK, FIRST_CHUNK, pipe_chunks
from sightword.jobs.destination import open_destination

LINES = [f"line {number}" for number in range(FIRST_CHUNK + 10)]


def translated(echo):
    texts = [text for batch in echo.batches for text in batch]
    echo.batches.clear()
    return texts


@pytest.fixture
def interrupted(translate, echoes, monkeypatch):
    """A job over LINES that was stopped in its second chunk."""
    echo = echoes["de"]
    original = echo.translate_batch

    def stop(texts, images, **options):
        if LINES[-1] in texts:
            raise KeyboardInterrupt
        return original(texts, images, **options)

    Path("out.txt").write_text("earlier")
    with monkeypatch.context() as patch:
        patch.setattr(echo, "translate_batch", stop)
        assert translate("in.txt", "\n".join(LINES), "--output", "out.txt").code != 0
    assert Path("out.txt").read_text() == "earlier"
    echo.batches.clear()


def test_the_same_command_resumes_and_tidies_up(interrupted, translate, echoes):
    translate("in.txt", "\n".join(LINES), "--output", "out.txt")
    assert translated(echoes["de"]) == LINES[FIRST_CHUNK:]
    assert Path("out.txt").read_text().splitlines() == [f"{line} [de]" for line in LINES]
    assert list(Path(".sightword").glob("*.partial")) == list(Path(".sightword").glob("*.lock")) == []


def test_nothing_is_resumed_under_other_settings(interrupted, translate, echoes):
    translate("in.txt", "\n".join(LINES), "--output", "out.txt", "--beam", "2")
    assert translated(echoes["de"]) == LINES


def test_a_changed_line_is_translated_again(interrupted, translate, echoes):
    changed = [*LINES[:5], "new", *LINES[6:]]
    translate("in.txt", "\n".join(changed), "--output", "out.txt")
    assert translated(echoes["de"]) == ["new", *LINES[FIRST_CHUNK:]]
    assert Path("out.txt").read_text().splitlines() == [f"{line} [de]" for line in changed]


@pytest.mark.parametrize(("most_held", "batches"), [(10_000_000, 1), (1, 4)])
def test_scattered_changes_share_a_batch_while_the_rows_held_back_are_few(
    translate, echoes, monkeypatch, most_held, batches
):
    monkeypatch.setattr("sightword.jobs.chunks.MOST_HELD", most_held)
    lines = [f"line {number}" for number in range(3 * CHUNK)]
    translate("in.txt", "\n".join(lines), "--output", "out.txt")
    echoes["de"].batches.clear()
    lines[::100] = changed = [f"new {line}" for line in lines[::100]]
    translate("in.txt", "\n".join(lines), "--output", "out.txt")
    assert (len(echoes["de"].batches), translated(echoes["de"])) == (batches, changed)
    assert Path("out.txt").read_text().splitlines() == [f"{line} [de]" for line in lines]


def test_a_broken_picture_is_named_and_the_rows_above_it_are_kept(translate, echoes):
    Path("cut.png").write_bytes(Path("red.png").read_bytes()[:40])
    table = "text,image\na,red.png\nb,green.png\nc,cut.png\nd,\n"
    run = translate("in.csv", table, "--output", "out.csv")
    assert run.code == 2 and "in.csv, row 4: The picture cut.png" in run.err
    assert translated(echoes["de"]) == ["a", "b"] and not Path("out.csv").exists()
    Path("blue.png").replace("green.png")
    os.utime("green.png", (0, 0))
    translate("in.csv", table, "--output", "out.csv", "--skip-broken")
    assert translated(echoes["de"]) == ["b", "c", "d"]
    assert "b [de blue]" in Path("out.csv").read_text()


@pytest.mark.parametrize("output", ["in.txt", "link.txt", "list", "terms.csv", "memory.csv", "red.png"])
def test_an_output_never_replaces_an_input(translate, output):
    Path("in.txt").write_text("a\n")
    Path("link.txt").symlink_to("in.txt")
    Path("list").write_text("red.png\n")
    Path("terms.csv").write_text("source,target\na,b\n")
    Path("memory.csv").write_text("source,target\na,b\n")
    before = Path(output).read_bytes()
    run = translate(
        "in.txt", "a\n", "--images", "list", "--glossary", "terms.csv", "--memory", "memory.csv", "--output", output
    )
    assert run.code == 2 and "would overwrite" in run.err
    assert Path(output).read_bytes() == before


@pytest.mark.parametrize("name", ["run/best/model.safetensors", "run/best/sightword.json", "models--a--b/blobs/0f"])
def test_an_output_never_replaces_part_of_a_model_but_may_lie_beside_one(translate, sightword, name):
    for file in map(Path, (name, "run/best/model.safetensors")):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("weights")
    assert "part of a model" in translate("in.txt", "a\n", "--model", "run", "--output", name).err
    assert "part of a model" in sightword("translate", "a", "--to", "de", "--output", name).err
    assert Path(name).read_text() == "weights"
    for _ in range(2):
        assert translate("in.txt", "a\n", "--model", "run", "--output", "run/best/test.de").code == 0


def test_a_retrained_model_translates_again(translate, echoes):
    Path("run/best").mkdir(parents=True)
    for weights, texts in (("old", ["a"]), (None, []), ("newer", ["a"])):
        if weights:
            Path("run/best/weights.safetensors").write_text(weights)
        translate("in.txt", "a\n", "--model", "run", "--output", "run/test.de")
        assert translated(echoes["de"]) == texts


def test_two_jobs_do_not_write_one_output(translate):
    with open_destination(Path("out.txt")):
        assert "Another job" in translate("in.txt", "a\n", "--output", "out.txt").err


def test_a_gzipped_table_comes_back_gzipped(translate):
    translate("in.tsv.gz", gzip.compress(b"text\na\n"), "--output", "out.tsv.gz")
    assert gzip.decompress(Path("out.tsv.gz").read_bytes()) == b"text\ttranslation\na\ta [de]\n"


def test_a_pipe_is_answered_while_it_is_still_open(sightword, echoes, folder):
    os.mkfifo("in")
    os.mkfifo("out")
    answers = []

    def converse():
        with Path("in").open("w") as questions:
            print("one", file=questions, flush=True)
            with Path("out").open() as replies:
                answers.append(replies.readline())
                print("two", file=questions, flush=True)
                answers.append(replies.readline())

    threading.Thread(target=converse, daemon=True).start()
    sightword("translate", "--input", "in", "--output", "out", "--to", "de")
    assert answers == ["one [de]\n", "two [de]\n"]


def test_a_fast_pipe_is_taken_in_large_chunks_and_its_error_comes_last(monkeypatch):
    monkeypatch.setattr("sightword.jobs.chunks.SECONDS_OF_SILENCE", 0.5)

    def items():
        yield from range(2 * CHUNK - 1)
        raise ValueError("bad line")

    chunks = pipe_chunks(items(), processes=1)
    assert next(chunks) + next(chunks) == list(range(2 * CHUNK - 1))
    with pytest.raises(ValueError, match="bad line"):
        next(chunks)


def test_memory_does_not_grow_with_the_file(sightword, echoes, folder, monkeypatch):
    echo = echoes["de"]
    monkeypatch.setattr(echo, "translate_batch", lambda texts, images, html: list(map(echo.translate, texts)))

    def peak(rows):
        Path("in.csv").write_text("text\n" + "".join(f"{'word ' * 40}{rows} {n}\n" for n in range(rows)))
        tracemalloc.start()
        assert sightword("translate", "--input", "in.csv", "--output", "out.csv", "--to", "de").code == 0
        bytes_used = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return bytes_used

    small = peak(3 * CHUNK)
    assert peak(9 * CHUNK) < 1.2 * small
