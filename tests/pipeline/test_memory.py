import json
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sightword import Translator, UserError
from sightword.pipeline import memory as memory_module
from sightword.pipeline.memory import Memory, open_memory, read_memory, read_model_pairs, save_model_pairs
from sightword.pipeline.near_matches import with_near_matches
from sightword.pipeline.tmx import write_tmx
from sightword.terms.advice import Advisor
from sightword.terms.lexicon import Lexicon, Sense
from sightword.text.masked import Sentence
from tests.checkpoints import write_t5
from tests.tiny import picture, save_tiny_model, tiny_translator

MEMORY = {
    "Free shipping.": "Versand gratis, ab 1.5 kg!",
    "Salt & pepper": "Salz & Pfeffer",
    "Hello {name}.": "Servus {name}.",
    "Soft. Warm.": "Weich und warm.",
    "It is <b>new</b>.": "Es ist <b>neu</b>.",
}

SENSES = [
    Sense(["red"], "", {"de": ["rot"], "fr": ["rouge"]}, {}, "colour"),
    Sense(["sofa"], "sofa", {"de": ["das Sofa/-s"], "fr": ["le canapé"]}, {}),
    Sense(["bat"], "club", {"de": ["der Schläger"]}, {}),
    Sense(["bat"], "animal", {"de": ["die Fledermaus"]}, {}),
]


def tmx(body, prolog=""):
    return f'<?xml version="1.0"?>{prolog}<tmx version="1.4"><header/><body>{body}</body></tmx>'


def unit(attributes="", **segments):
    variants = (f'<tuv xml:lang="{code}"><seg>{text}</seg></tuv>' for code, text in segments.items())
    return f"<tu {attributes}>{''.join(variants)}</tu>"


@pytest.fixture
def read(tmp_path):
    def read(content, target="de", name="memory.tmx", encoding="utf-8"):
        (tmp_path / name).write_text(content, encoding)
        return read_memory(tmp_path / name, "en", target)

    return read


@pytest.mark.parametrize(
    ("text", "html", "expected"),
    [
        ("  Free  shipping.\n", False, "  Versand gratis, ab 1.5 kg!\n"),
        ("- Salt & pepper\n- Soft. Warm.", False, "- Salz & Pfeffer\n- Weich und warm."),
        ("Hello {name}. Free shipping.", False, "Servus {name}. Versand gratis, ab 1.5 kg!"),
        (
            "<p>Salt &amp;\n pepper</p><p><i>Soft. Warm.</i></p>",
            True,
            "<p>Salz &amp; Pfeffer</p><p><i>Weich und warm.</i></p>",
        ),
        ("<li>It is <b>new</b>.</li>", True, "<li>Es ist <b>neu</b>.</li>"),
        (
            '<p translate="no">Soft. Warm.</p><p>Soft. Warm.</p>',
            True,
            '<p translate="no">Soft. Warm.</p><p>Weich und warm.</p>',
        ),
    ],
)
def test_what_the_memory_has_is_used_exactly_and_reaches_no_engine(text, html, expected, script):
    result = tiny_translator(memory=MEMORY).translate(text, html=html)
    assert (result.text, result.review, script.calls) == (expected, [], [])


def test_only_the_other_sentences_are_translated(script):
    script.answers = {"A dog runs.": "Ein Hund läuft.", "A cat sleeps.": "Eine Katze schläft."}
    result = tiny_translator(memory=MEMORY).translate("A dog runs. Free shipping. A cat sleeps.")
    assert result.text == "Ein Hund läuft. Versand gratis, ab 1.5 kg! Eine Katze schläft."
    assert {call.text for call in script.calls} == set(script.answers)


def test_a_match_inside_a_sentence_is_not_recalled(script):
    assert "Salz" not in tiny_translator(memory=MEMORY).translate("Add <b>Salt & pepper</b> now", html=True).text


def test_a_table_is_read_and_its_later_rows_correct_the_earlier(read):
    table = "Source;Target\nCap;Kappe\nHat;Hut\nCap;Mütze\nHat;\n"
    assert read(table, name="memory.csv") == {"Cap": "Mütze", "Hat": "Hut"}


def test_tmx_gives_the_closest_variety_and_the_latest_change(read):
    units = unit(en_US="Big", de_CH="Gross", de_DE="Groß", fr="Grand") + unit(EN="Bike", de_DE="Fahrrad")
    units += unit('changedate="20240101T000000Z"', en="Cap", de="Mütze")
    units += unit('changedate="20200101T000000Z"', en="Cap", de="Kappe")
    assert read(tmx(units)) == {"Big": "Groß", "Bike": "Fahrrad", "Cap": "Mütze"}
    assert read(tmx(units), "de-CH") == {"Big": "Gross", "Cap": "Mütze"}


def test_tmx_in_utf_16_with_a_doctype_and_inline_codes(read):
    codes = '<bpt i="1">&lt;b></bpt>{}<!-- note --><ept i="1">&lt;/b></ept>'
    content = tmx(unit(en=codes.format("New"), de=codes.format("Süß")), '<!DOCTYPE tmx SYSTEM "tmx14.dtd">')
    assert read(content, encoding="utf-16") == {"<b>New</b>": "<b>Süß</b>"}


def test_tmx_for_other_languages_says_so(read, caplog):
    assert read(tmx(unit(en="Big", zh_CN="大")), "zh-Hant") == {}
    assert "zh_CN" in caplog.text


LAUGHS = '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (tmx(unit(en="a", de="&e9;"), f"<!DOCTYPE tmx [{LAUGHS}]>"), "entit"),
        (tmx(unit(en="a", de="&e;"), '<!DOCTYPE tmx [<!ENTITY e SYSTEM "memory.tmx">]>'), "entit"),
        (tmx(unit(en="a", de="&e;"), '<!DOCTYPE tmx SYSTEM "own.dtd">'), "entit"),
        (tmx(unit(en="a", de="b"))[:-20], "not well-formed"),
        ("<html/>", "not a TMX"),
        ("", "not well-formed"),
    ],
)
def test_bad_tmx_is_refused(content, message, read):
    with pytest.raises(UserError, match=message):
        read(content)


TEXTS = st.text(st.sampled_from("ab <>&\"'\r\n\tß中🎉]"), min_size=1).filter(lambda text: text == text.strip())


@given(pairs=st.dictionaries(TEXTS, TEXTS, max_size=4))
def test_written_tmx_reads_back(pairs, tmp_path_factory):
    path = tmp_path_factory.getbasetemp() / "written.tmx"
    path.write_bytes(write_tmx([*pairs.items(), ("bell\x07", "x")], "en", "pt_br"))
    assert read_memory(path, "en", "pt-BR") == pairs


def test_a_near_match_is_found_among_many_alike_with_few_comparisons(monkeypatch):
    titles = [" ".join(f"{kind}{n}" for kind, n in zip("abcd", ns, strict=True)) for ns in product(range(10), repeat=4)]
    memory, compared = Memory((title, title.upper()) for title in titles), []
    matcher = memory_module.SequenceMatcher
    monkeypatch.setattr(memory_module, "SequenceMatcher", lambda *given: compared.append(1) or matcher(*given))
    assert memory.near("a1 b2 c3 d4 new")[0] == ("a1 b2 c3 d4", "A1 B2 C3 D4")
    assert len(compared) <= memory_module.MOST_COMPARED
    assert memory.near("nothing like it") == []


@pytest.mark.parametrize(
    ("text", "pairs", "target", "expected"),
    [
        ("Blue bat", {"Red bat": "Rote Fledermaus"}, "de", {"bat": "Fledermaus"}),
        ("Blue bat", {"Red bat": "Roter Schläger"}, "de", {"bat": "Schläger"}),
        ("Blue sofa", {"Red sofa": "Rotes Kanapee"}, "de", {"sofa": "Kanapee"}),
        ("Blue sofa", {"Red sofa": "Banquette de salon rouge"}, "fr", {"sofa": "banquette de salon"}),
        ("Blue snuggo", {"Red snuggo": "Roter Kuschelsack"}, "de", {"snuggo": "Kuschelsack"}),
        (
            "Our blue sofa",
            {"Our new sofa": "Unser neues Kanapee", "Our new blue rug": "Unser neues blaues Ding"},
            "de",
            {"sofa": "Kanapee"},
        ),
        ("Our blue sofa", {"Our finest sofa": "Unser bestes Kanapee"}, "de", {}),
    ],
)
def test_a_near_match_gives_its_own_word(text, pairs, target, expected):
    advisor, sentence = Advisor(Lexicon(SENSES, list, [], {}), target), Sentence(text, (), ())
    advice = advisor.advise(sentence, advisor.mentions(sentence))
    hints = with_near_matches(advice, sentence, Memory(pairs.items()).near(text), advisor).hints
    assert {hint.words: hint.term for hint in hints if hint.cause == "memory"} == expected


def test_a_near_match_decides_unless_the_picture_does(script, choosing):
    script.answers = {"a blue bat": "ein blaues Ding", "a blue Fledermaus": "eine blaue Fledermaus"}
    script.answers["a blue Schläger"] = "ein blauer Schläger"
    translator = choosing(memory={"a red bat": "eine rote Fledermaus"})
    blind, seeing = translator.translate_batch(["a blue bat"] * 2, [None, picture("blue")])
    assert (blind.text, seeing.text) == ("eine blaue Fledermaus", "ein blauer Schläger")


def test_a_models_pairs_yield_to_the_memory_the_glossary_and_the_region(script, tmp_path):
    folder = save_tiny_model(tmp_path)
    save_model_pairs(folder, [("cap", "Große Mütze"), ("hat", "Hut"), ("bat", "Schläger"), ("bat", "Fledermaus")], "")
    assert read_model_pairs(str(folder)) == {"cap": "Große Mütze", "hat": "Hut"}
    translator = Translator("de", model=folder, memory={"hat": "Zylinder"}, word_choice=False)
    assert [result.text for result in translator.translate_batch(["cap", "hat"])] == ["Große Mütze", "Zylinder"]
    assert translator.translate("cap", glossary={"cap": "Kappe"}).text == "Kappe"
    assert "ß" not in Translator("de-CH", model=folder, word_choice=False).translate("cap").text


def test_pairs_of_a_later_format_are_refused(tmp_path):
    (save_tiny_model(tmp_path) / "pairs.json").write_text(json.dumps({"format": 2}))
    with pytest.raises(UserError, match="format version 2"):
        Translator("de", model=tmp_path)


def test_an_adapted_model_remembers_its_pairs_and_those_of_its_start(sightword, tmp_path):
    write_t5(start := tmp_path / "base")
    for name, row in (("first", "A dog.,Ein Hund."), ("second", "A cat.,Eine Katze.")):
        for split in ("train", "val"):
            (tmp_path / f"{split}.csv").write_text(f"text,reference\n{row}\n")
        settings = ("--set", f"start_from={start}", "--set", "lora_rank=2", "--max-steps", 1)
        start = tmp_path / name
        assert sightword("train", "adapt", "--data", tmp_path, "--to", "de", "--out", start, *settings).code == 0
    assert Translator("de", model=start).translate("A dog. A cat.").text == "Ein Hund. Eine Katze."


def test_translators_share_a_memory_until_its_file_changes(tmp_path):
    (path := tmp_path / "memory.csv").write_text("source,target\nOak Sofa,Eichensofa\n")
    memory = open_memory(path, "en", "de")
    assert open_memory(path, "en", "de-CH") is memory
    path.write_text("source,target\nOak Sofa,Sofa aus Eiche\n")
    assert open_memory(path, "en", "de").exact("Oak Sofa") == "Sofa aus Eiche"
