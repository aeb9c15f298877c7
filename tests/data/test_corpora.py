import gzip

import pytest

from sightword.data.corpora import Example, read_split
from sightword.errors import UserError


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(gzip.compress(content.encode()) if name.endswith(".gz") else content.encode())


@pytest.fixture
def multi30k(tmp_path):
    files = {
        "raw/test_2016_flickr.en.gz": "A bat.\nA sign.\nA dog.\n",
        "raw/test_2016_flickr.de.gz": 'Ein Schläger.\n"Ein \tSchild.\n@@\n',
        "image_splits/test_2016_flickr.txt": "a.jpg#12\nb.jpg\nc.jpg\n",
    }
    write(tmp_path / "data" / "task1", files)
    write(tmp_path, {"images/a.jpg": ""})
    return tmp_path


def test_multi30k_keeps_every_line_despite_its_traps(multi30k):
    assert read_split(multi30k, "test", "en", "de") == [
        Example("A bat.", "Ein Schläger.", multi30k / "images" / "a.jpg", "a.jpg#12"),
        Example("A sign.", '"Ein Schild.', None, "b.jpg"),
        Example("A dog.", "", None, "c.jpg"),
    ]
    assert read_split(multi30k, "test_2016_flickr", "de", "en")[0].reference == "A bat."


def test_a_missing_language_lists_those_present(multi30k):
    with pytest.raises(UserError, match=r"no test_2016_flickr\.cs.*test_2016_flickr\.de"):
        read_split(multi30k, "test", "en", "cs")


def test_unequal_line_counts_are_named(multi30k):
    write(multi30k, {"data/task1/raw/test_2016_flickr.de.gz": "Eins.\n"})
    with pytest.raises(UserError, match=r"en\.gz has 3, .*de\.gz has 1"):
        read_split(multi30k, "test", "en", "de")


def test_ambigcaps(tmp_path):
    files = {"raw/val.en.gz": "She runs.\n", "raw/val.tr.gz": "Koşuyor.\n", "val/index.txt": "7.gif\n", "val/7.gif": ""}
    write(tmp_path, files)
    assert read_split(tmp_path, "val", "tr", "en") == [
        Example("Koşuyor.", "She runs.", tmp_path / "val/7.gif", "7.gif")
    ]


def test_own_tables_must_have_their_pictures_unless_features_replace_them(tmp_path):
    write(
        tmp_path,
        {"Train.CSV": "Text;Image;Reference\nbat\xa0;a.jpg;Schla\u0308ger\ndog;;Hund\ncat;b.jpg;Katze\n", "a.jpg": ""},
    )
    with pytest.raises(UserError, match=r"row 4.*b\.jpg"):
        read_split(tmp_path, "train", "en", "de")
    assert read_split(tmp_path, "train", "en", "de", need_pictures=False) == [
        Example("bat", "Schläger", tmp_path / "a.jpg", "a.jpg"),
        Example("dog", "Hund", None, None),
        Example("cat", "Katze", None, "b.jpg"),
    ]


def test_a_folder_of_no_known_kind_says_what_it_should_hold(tmp_path):
    with pytest.raises(UserError, match=r"no val\.csv"):
        read_split(tmp_path, "val", "en", "de")
