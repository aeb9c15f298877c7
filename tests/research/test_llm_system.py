import pytest
from PIL import Image

from tests.endpoint import completion, endpoint

pytestmark = pytest.mark.usefixtures("empty_cache")


def translator(prompt):
    if "secret" in prompt:
        return completion(None, refusal="No.")
    if "broken" in prompt:
        return 400, {}
    return completion("Ein\nSchläger." if "attached picture" in prompt else "Eine Fledermaus.")


@pytest.fixture
def run(sightword, tmp_path):
    Image.new("RGB", (8, 8)).save(tmp_path / "bat.png")
    with endpoint(translator) as server:

        def run(name, content, *arguments):
            (tmp_path / name).write_text(content, encoding="utf-8")
            llm = ("--endpoint", server.url, "--llm", "m")
            result = sightword("ask-llm", "--input", tmp_path / name, "--to", "de", *llm, *arguments)
            result.requests = len(server.seen)
            return result

        yield run


def test_lines_match_one_for_one_and_refusals_are_counted(run, tmp_path):
    (tmp_path / "pictures.txt").write_text("bat.png\n\n\n\n")
    result = run("in.txt", "A bat.\n\nA secret.\nA bat.\n", "--images", tmp_path / "pictures.txt")
    assert (result.code, result.out) == (0, "Ein Schläger.\n\n\nEine Fledermaus.\n")
    assert "Answered 2, refused 1" in result.err


def test_a_table_gains_a_column(run):
    result = run("in.csv", "text,image\nA bat.,bat.png\n")
    assert result.out.splitlines() == ["text,image,translation", "A bat.,bat.png,Ein Schläger."]


def test_a_missing_picture_stops_the_job_before_any_request(run):
    result = run("in.csv", "text,image\nA bat.,bat.png\nA cat.,cat.png\n")
    assert (result.code, result.requests) == (2, 0)
    assert "cat.png" in result.err


def test_failed_requests_fail_the_command(run):
    result = run("in.txt", "A bat.\nA broken bat.\n")
    assert (result.code, result.out) == (2, "Eine Fledermaus.\n\n")


def test_the_input_is_not_overwritten(run, tmp_path):
    assert run("in.txt", "A bat.\n", "--output", tmp_path / "in.txt").code == 2
    assert (tmp_path / "in.txt").read_text() == "A bat.\n"
