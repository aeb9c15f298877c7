import gzip

import pytest

from sightword.data.lines import MAX_LINE_CHARACTERS, read_lines
from sightword.errors import UserError


@pytest.mark.parametrize(
    ("content", "lines"),
    [
        ("a\nb\n", ["a", "b"]),
        ("\ufeffa\r\n\r\nb", ["a", "", "b"]),
        ("a\rb\r", ["a", "b"]),
        ("a\u2028b\x85c\fd\n", ["a\u2028b\x85c\fd"]),
        ("", []),
    ],
)
def test_only_line_feeds_and_carriage_returns_end_a_line(tmp_path, content, lines):
    (tmp_path / "a.txt").write_bytes(content.encode())
    (tmp_path / "a.gz").write_bytes(gzip.compress(content.encode()))
    assert list(read_lines(tmp_path / "a.txt")) == list(read_lines(tmp_path / "a.gz")) == lines


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_another_encoding_is_refused_until_it_is_named(tmp_path, encoding):
    path = tmp_path / "a.txt"
    path.write_bytes("Café\nbat\n".encode(encoding))
    with pytest.raises(UserError, match=r"a\.txt.*--encoding"):
        list(read_lines(path))
    assert list(read_lines(path, encoding)) == ["Café", "bat"]


@pytest.mark.parametrize(
    ("name", "content", "encoding", "message"),
    [
        ("cut.gz", gzip.compress(b"line\n" * 1000)[:-12], "utf-8", "Cannot read"),
        ("a.txt", b"a", "klingon", "not a known"),
        ("a.txt", b"a", "base64", "not a known"),
        ("long.txt", b"a" * (MAX_LINE_CHARACTERS + 1), "utf-8", "line 1 has over"),
    ],
    ids=["cut gzip", "unknown encoding", "not a text encoding", "endless line"],
)
def test_unreadable_files_are_the_users_to_fix(tmp_path, name, content, encoding, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(UserError, match=message):
        list(read_lines(tmp_path / name, encoding))
