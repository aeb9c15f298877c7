"""The README and docs: their commands, options and links exist, and their Python examples run."""

import re
import shlex
import shutil
from contextlib import ExitStack
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from typer.main import get_command

from sightword import Translator
from sightword.cli.main import app
from tests.echo import Echo
from tests.endpoint import completion, endpoint
from tests.server.conftest import start_server  # noqa: F401

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
OPTION = re.compile(r"(?<![\w-])--[a-z][a-z0-9-]*")
OPTIONS_OF_OTHER_PROGRAMS = {"--paired-ar", "--paired-bs"}
CORRECTIONS = """<tmx version="1.4"><header srclang="en"/><body><tu>
<tuv xml:lang="en"><seg>A dog.</seg></tuv><tuv xml:lang="de"><seg>Ein Hund.</seg></tuv></tu></body></tmx>"""


def tokens(page):
    for block in MarkdownIt("commonmark").enable("table").parse(page.read_text("utf-8")):
        yield from block.children or [block]


def examples(page):
    return [token.content for token in tokens(page) if token.type == "fence" and token.info == "python"]


def code_lines(page):
    pieces = (token.content for token in tokens(page) if token.type in ("fence", "code_inline"))
    return [line for piece in pieces for line in piece.replace("\\\n", " ").splitlines()]


def options_of(command):
    return {"--help", *(name for option in command.params for name in (*option.opts, *option.secondary_opts))}


def all_options(command):
    return options_of(command).union(*map(all_options, getattr(command, "commands", {}).values()))


def unknown_in(line):
    """The words of a call of `sightword` that are neither a command nor one of its options."""
    command, words = get_command(app), shlex.split(line, comments=True)
    while words and hasattr(command, "commands") and not words[0].startswith("-"):
        if (name := words.pop(0)) not in command.commands:
            return [name]
        command = command.commands[name]
    own = " ".join(word for word in words if " " not in word).partition(" | ")[0]
    return [option for option in OPTION.findall(own) if option not in options_of(command)]


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def named(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


def test_the_check_notices_mistakes():
    lines = ["translat --to de", "semd score --beam 2", "evaluate --comet 'score --gpus 0' --to de  # --no"]
    assert list(map(unknown_in, lines)) == [["translat"], ["--beam"], []]


@named(PAGES)
def test_commands_and_their_options_exist(page):
    calls = (re.search(r"(?:^|\$ |\| |-m )sightword (.+)", line) for line in code_lines(page))
    assert [(call[0], unknown) for call in calls if call and (unknown := unknown_in(call[1]))] == []


@named(PAGES)
def test_options_that_are_named_alone_exist(page):
    benchmarks = " ".join(path.read_text("utf-8") for path in ROOT.glob("benchmarks/**/*.py"))
    known = all_options(get_command(app)) | set(OPTION.findall(benchmarks)) | OPTIONS_OF_OTHER_PROGRAMS
    assert {option for line in code_lines(page) if line.startswith("--") for option in OPTION.findall(line)} <= known


@named(PAGES)
def test_links_lead_somewhere(page):
    def leads_somewhere(link):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        return "://" in link or (target.exists() and (not anchor or anchor in anchors(target)))

    links = [token.attrs.get("href") or token.attrs.get("src") for token in tokens(page)]
    assert [link for link in links if link and not leads_somewhere(link)] == []


@pytest.mark.pretrained
@named([page for page in PAGES if examples(page)])
def test_python_examples_run(page, tmp_path, monkeypatch, start_server):  # noqa: F811
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "examples", "examples")
    Path("corrections.tmx").write_text(CORRECTIONS)
    lines = ["Ein Hund läuft über die Wiese."]
    # What an example leaves to its reader.
    names = {"Translator": Translator, "texts": ["A dog runs."], "translations": lines, "images": [None]}
    names |= dict.fromkeys(("our_lines", "their_lines", "reference_lines"), lines)
    with ExitStack() as servers:

        def own_server(address):
            if address[0].endswith("/v1"):
                return servers.enter_context(endpoint(lambda _: completion(lines[0]))).url
            return start_server([Echo("de")])

        for example in examples(page):
            exec(compile(re.sub(r"https?://[^\s\"']+", own_server, example), page.name, "exec"), names)
