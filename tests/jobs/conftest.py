from pathlib import Path

import pytest
from PIL import Image

from sightword.jobs.settings import Settings
from tests.echo import COLOURS, Echo


@pytest.fixture
def echoes(monkeypatch):
    """Commands translate with these, by language."""
    translators = {target: Echo(target) for target in ("de", "fr")}
    monkeypatch.setattr(Settings, "load", lambda settings, target: translators[target])
    return translators


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The working folder, with red.png, green.png and blue.png in it."""
    monkeypatch.chdir(tmp_path)
    for colour in COLOURS:
        Image.new("RGB", (4, 4), colour).save(f"{colour}.png")
    return tmp_path


@pytest.fixture
def translate(sightword, echoes, folder):
    """Write `content` to `name`, and translate that file into German."""

    def run(name, content, *options):
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return sightword("translate", "--input", name, "--to", "de", *options)

    return run
