import html
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sightword.errors import UserError
from sightword.formats import subtitles
from tests.formats.stores import AWKWARD, MARKS, NEWLINES, PHRASES, marked, opened, read_back, texts, written


def srt(*cues, step=2):
    return "".join(
        f"{n + 1}\n00:00:{n * step:02},000 --> 00:00:{n * step + 2:02},000\n{c}\n\n" for n, c in enumerate(cues)
    )


def vtt(*cues):
    return "WEBVTT\n\n" + re.sub(r"(\d),000", r"\1.000", srt(*cues))


def test_a_sentence_over_several_cues_is_translated_as_one_and_shared_out():
    store = opened(subtitles, srt("When the boy\ncame home,", "<i>he dropped the bat.</i>", "Oh no!"))
    assert texts(store) == ["When the boy came home, he dropped the bat.", "Oh no!"]
    german = "Als der Junge nach Hause kam, ließ er den Schläger fallen."
    output = written(store, {texts(store)[0]: german})
    assert output == srt("Als der Junge nach\nHause kam,", "<i>ließ er den Schläger fallen.</i>", "Oh no!")
    assert read_back(store, output) == [german, "Oh no!"]


@pytest.mark.parametrize(
    ("cues", "step", "sentences"),
    [
        (["I met Mr.", "Brown and", "Tom there."], 2, ["I met Mr. Brown and Tom there."]),
        (["I think...", "that it flew..."], 2, ["I think... that it flew..."]),
        (["The end", "of it."], 9, ["The end", "of it."]),
        (["- Is it\n- No, it", "is not."], 2, ["Is it", "No, it is not."]),
        (["TOM: But\n[door slams]", "{\\an8}go away."], 2, ["But", "[door slams]", "go away."]),
        (["First verse", "Second verse"], 2, ["First verse", "Second verse"]),
        (["1987", "♪ ♪"], 2, []),
    ],
)
def test_speakers_pauses_and_stops_end_a_sentence(cues, step, sentences):
    store = opened(subtitles, srt(*cues, step=step))
    assert texts(store) == sentences
    assert read_back(store, written(store, str.upper)) == [sentence.upper() for sentence in sentences]


def test_webvtt_keeps_its_notes_styles_settings_voices_and_timestamps():
    expected = """WEBVTT - a film
Language: de

STYLE
::cue { color: red }

NOTE Stays
as it is

intro
00:01.000 --> 00:02.000 line:0 align:start
<v.loud Tom Lee>«A <c.red>red</c> bat &amp; a»</v>
<v Ann>«big <00:01.500><b>ball.»</b>
"""
    store = opened(subtitles, expected.replace("«", "").replace("»", "").replace(": de", ": en"))
    assert texts(store) == ["A <c .red>red</c> bat &amp; a", "big ball."]
    assert written(store, marked) == expected
    assert read_back(store, expected) == [marked(text) for text in texts(store)]


@pytest.mark.parametrize(
    ("translation", "cues"),
    [
        ("Ja.", ["Ja.", "…"]),
        ("Eins <i>zwei drei vier</i> fünf.", ["Eins <i>zwei\ndrei</i>", "<i>vier</i> fünf."]),
        ("一二三四五六。", ["一二\n三四", "五六。"]),
    ],
)
def test_every_cue_gets_text_and_whole_tags(translation, cues):
    assert written(opened(subtitles, srt("one two\nsix ten", "red cat dog.")), lambda _: translation) == srt(*cues)


def test_a_persons_own_division_and_times_are_understood():
    store = opened(subtitles, srt("When he came home", "he slept."))
    edited = srt("Als", "er heimkam,\nschlief er.")
    (correction,) = read_back(store, edited.replace("02,000", "02,500"))
    assert written(store, lambda _: correction) == edited


def test_untidy_srt_is_read():
    untidy = (
        "\n1\n0:00:01.5-->0:00:02,000 X1:4\nOne\n\ntwo.\n2\n00:00:02,000 --> 00:00:03,000\n\n3\n\n00:00:04,000 --> "
    )
    assert texts(opened(subtitles, untidy + "00:00:05,000\nThree.")) == ["One two.", "Three."]


@pytest.mark.parametrize(
    ("text", "line"), [("Just text", 1), (srt("A", "B").replace("02,000 -->", "02,000 ->"), 6), (vtt("A") + "Stray", 7)]
)
def test_text_outside_a_cue_is_refused_with_its_line(text, line):
    with pytest.raises(UserError, match=f"in, line {line}: a cue needs times"):
        opened(subtitles, text)


@given(AWKWARD | st.just("a\n\n00:00:09.000 --> 00:00:10.000\nb"))
def test_no_translation_leaves_its_cues(translation):
    output = written(opened(subtitles, vtt("one two\nthree", "four.")), lambda _: translation)
    _, *blocks = [block.split("\n") for block in output.strip().split("\n\n")]
    assert [(block[0], len(block) > 2) for block in blocks] == [("1", True), ("2", True)]
    assert output.count("-->") == 2
    shown = html.unescape("".join(line for block in blocks for line in block[2:]))
    assert "".join(shown.removesuffix("…").split()) == "".join(html.unescape(translation).split())


LINES = st.tuples(st.sampled_from(["{}", "<i>{}</i>", "- {}", "{} <b>x</b>", "<v A>{}", "<i>{}", "[{}]"]), PHRASES)


@given(st.sampled_from([srt, vtt]), st.lists(st.lists(LINES, min_size=1, max_size=3), max_size=5), MARKS, NEWLINES)
def test_any_file_comes_back_the_same_and_keeps_its_times(kind, cues, mark, newline):
    text = mark + kind(*("\n".join(form.format(words) for form, words in cue) for cue in cues)).replace("\n", newline)
    store = opened(subtitles, text)
    assert written(store) == text
    assert read_back(store, text) == texts(store)
    output = written(store, lambda text: text.replace("a", "ä"))
    assert re.findall(".*-->.*", output) == re.findall(".*-->.*", text)
    assert "a" not in output
