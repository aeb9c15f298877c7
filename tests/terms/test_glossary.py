import pytest

from sightword import UserError
from sightword.terms.glossary import Glossary, read_glossary


def test_a_spreadsheet_export_is_read(tmp_path):
    path = tmp_path / "terms.csv"
    path.write_bytes(
        "\ufeffOur terms\r\nSource;Target;Note\r\n sleeve ;Hülle;\r\n;;\r\nsleeve;Hülle;twice\r\n".encode()
    )
    assert read_glossary(path) == {"sleeve": "Hülle"}


@pytest.mark.parametrize(
    ("rows", "message"), [("cap,\n", "row 2 needs a source and a target"), ("cap,Kappe\ncap,Deckel\n", "row 3")]
)
def test_a_doubtful_row_is_named(tmp_path, rows, message):
    path = tmp_path / "terms.csv"
    path.write_text(f"source,target\n{rows}")
    with pytest.raises(UserError, match=message):
        read_glossary(path)


@pytest.mark.parametrize(
    ("terms", "text", "expected"),
    [
        ({"Cap": "Kappe"}, "a cap, a cape, a cap-shaped lid", "a Kappe, a cape, a cap-shaped lid"),
        ({"cap": "casquette"}, "Cap and CAP", "Casquette and CASQUETTE"),
        ({"battery": "Akku", "box": "Kiste"}, "batteries in boxes", "Akku in Kiste"),
        ({"Polish": "Polnisch", "polish": "Politur"}, "polish in Polish", "Politur in Polnisch"),
        ({"IT": "EDV"}, "it is IT", "it is EDV"),
        ({"rosé": "Roséwein"}, "rose\u0301", "Roséwein"),
        ({"C++ (new)": "C++ (neu)"}, "in C++ (new).", "in C++ (neu)."),
        ({"tea cup": "Teetasse"}, "tea\ncup", "tea\ncup"),
    ],
)
def test_terms_match_whole_words(terms, text, expected):
    assert Glossary(terms, "en", "de").replace(text, lambda span: span.text) == expected


def test_one_glossary_over_another_replaces_its_terms_in_any_case_and_keeps_the_longer_ones():
    base = Glossary({"Tea": "Chai", "tea cup holder": "Halter"}, "en", "de")
    both = Glossary({"tea": "Tee", "tea pot": "Kanne"}, "en", "de").over(base)
    assert both.replace("Tea, tea pot, tea cup holders", lambda span: span.text) == "Tee, Kanne, Halter"
    assert base.replace("tea pot", lambda span: span.text) == "Chai pot"
