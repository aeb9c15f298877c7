"""Each format from the command line: a correction survives a text being added above it."""

import re

import pytest

from sightword.jobs.settings import Settings
from tests.echo import Echo

# What stands before, for each text, and after.
FILES = {
    "in.po": ("", 'msgid "{text}"\nmsgstr ""\n\n', ""),
    "in.xlf": (
        '<xliff version="1.2"><file><body>',
        '<trans-unit id="{number}"><source>{text}</source></trans-unit>',
        "</body></file></xliff>",
    ),
    "in.json": ("{", '"k{number}": "{text}", ', '"n": 1}'),
    "in.yml": ("en:\n", "  k{number}: {text}\n", ""),
    "in.md": ("", "{text}\n\n", ""),
    "in.srt": ("", "{number}\n00:00:{number}0,000 --> 00:00:{number}2,000\n{text}\n\n", ""),
    "in.html": ("<html>", "<p>{text}</p>", "</html>"),
}


@pytest.mark.parametrize("name", FILES)
def test_a_correction_outlasts_a_change_of_the_source(name, sightword, monkeypatch, tmp_path):
    monkeypatch.setattr(Settings, "load", lambda settings, target: Echo(target))
    source, output = tmp_path / name, tmp_path / f"de.{name}"

    def translate(texts):
        before, each, after = FILES[name]
        source.write_text(before + "".join(each.format(number=n, text=text) for n, text in texts.items()) + after)
        assert sightword("translate", "--input", source, "--output", output, "--to", "de").code == 0
        return output.read_text()

    output.write_text(re.sub(r"A bat\. \[.*?]", "Ein Stock.", translate({2: "A bat.", 3: "A cap."})))
    second = translate({1: "A hat.", 2: "A bat.", 3: "A cap."})
    assert second.index("A hat. [de") < second.index("Ein Stock.") < second.index("A cap. [de")
    assert "A bat. [de" not in second
