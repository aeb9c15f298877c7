"""Access keys and escapes."""

import pytest

from tests.text.pretend import copy, inputs, through


@pytest.mark.parametrize(
    ("text", "read", "written", "expected"),
    [
        ("&Edit", "Edit", "Bearbeiten", "B&earbeiten"),
        ("New &window...", "New window...", "Neues Fenster...", "&Neues Fenster..."),
        ("E&xit", "Exit", "Beenden", "&Beenden"),
        ("Add _folder", "Add folder", "Zufügen von Fächern", "Zufügen von _Fächern"),
        ("Cu_t", "Cut", "Ausschneiden", "_Ausschneiden"),
        ("Find && &Replace", "Find & Replace", "Suchen & Ersetzen", "Suchen && E&rsetzen"),
        ("Find && &Replace", "Find & Replace", "Suchen und ersetzen", "Suchen && e&rsetzen"),
        ("&Open {file}", "Open ⟦A⟧", "⟦A⟧ laden", "{file} &laden"),
        ("&amp;Copy", "Copy", "Kopieren", "&amp;Kopieren"),
        ("&Open...", "Open...", "打开...", "打开(&O)..."),
        (r"Tap \"Go\" now", 'Tap "Go" now', "Jetzt „Los“ antippen", r"Jetzt \"Los\" antippen"),
        (r"It isn\'t here", "It isn't here", "Ce n'est pas d'ici", r"Ce n\'est pas d\'ici"),
        (r"Caf\u00e9 50%% off", "Café 50% off", "Café 50 % billiger", r"Caf\u00e9 50 %% billiger"),
        ("Tom&#39;s cup &amp; jug", "Tom's cup & jug", "Toms Tasse & Krug", "Toms Tasse &amp; Krug"),
        ("Say &ldquo;hi&rdquo;", "Say “hi”", 'Sag "hallo"', "Sag &bdquo;hallo&ldquo;"),
        ("Say &quot;hi&quot;", 'Say "hi"', "Sag „hallo“", "Sag &quot;hallo&quot;"),
        ("Wait&hellip;", "Wait...", "Warten...", "Warten&hellip;"),
    ],
)
def test_the_model_reads_plain_text_and_the_program_gets_its_own_spelling(text, read, written, expected):
    assert through({read: written}, text) == expected


@pytest.mark.parametrize(
    "text", ["R&D team", "salt&pepper mill", "Smith & Sons", "Enter user_name", "The _id field is empty.", "&a or &b"]
)
def test_other_signs_are_no_access_keys(text):
    assert inputs(text) == [text]
    assert through(copy, text) == text
