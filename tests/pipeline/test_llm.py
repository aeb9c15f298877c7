from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from sightword import Translator, UserError
from sightword.pipeline import lineup, steps
from sightword.pipeline.checks.doubts import SLIGHT, Doubt
from tests.endpoint import completion, endpoint, prompt_of
from tests.tiny import picture, tiny_model

RED, BLUE = picture("red"), picture("blue")


@pytest.fixture
def llm(empty_cache, monkeypatch):
    """It gives a sentence's `answers` in turn, and then the last again. No default model can be loaded."""
    llm = SimpleNamespace(answers={}, loads=[], default=None)

    def respond(prompt):
        answers = llm.answers[prompt.splitlines()[-1]]
        answer = answers.pop(0) if len(answers) > 1 else answers[0]
        return completion(answer) if isinstance(answer, str) else answer

    def model_for(name, *_):
        llm.loads.append(name)
        if not (name or llm.default):
            raise UserError("There is no such model.")
        return name or llm.default

    monkeypatch.setattr(lineup, "model_for", model_for)
    with ExitStack() as stack:
        server = stack.enter_context(endpoint(respond))
        llm.seen, llm.prompts = server.seen, lambda: [prompt_of(seen.body) for seen in server.seen]
        llm.url = server.url
        llm.translator = lambda target="de", **settings: Translator(target, endpoint=server.url, llm="m", **settings)
        yield llm


def has_picture(seen):
    return not isinstance(seen.body["messages"][-1]["content"], str)


def test_it_needs_no_local_model_and_protected_text_is_kept(llm):
    llm.answers = {"Hello X1": ['"こんにちは X1"']}
    translator = llm.translator("ja")
    result = translator.translate("<p>Hello {name}</p>", html=True)
    assert (result.text, result.review, llm.loads) == ("<p>こんにちは {name}</p>", [], [])
    assert (translator.llm_usage.prompt_tokens, translator.llm_usage.completion_tokens) == (30, 7)


def test_the_prompt_has_the_variety_formality_glossary_and_near_match(llm):
    llm.answers = {"your blue cap": ["deine blaue Kappe"]}
    settings = {"formality": "informal", "glossary": {"cap": "Kappe"}, "memory": {"your red cap": "dein Rotkäppi"}}
    assert llm.translator("de-CH", **settings).translate("your blue cap").text == "deine blaue Kappe"
    assert all(part in llm.prompts()[0] for part in ("Switzerland", "informal", '"Kappe"', "dein Rotkäppi"))


@pytest.mark.parametrize("bad", ["Hallo", "I'm sorry, but I can't help with that.", completion(None, refusal="No.")])
def test_a_bad_answer_is_asked_for_again_and_nothing_is_paid_twice(bad, llm):
    llm.answers = {"Hello X1": [bad, "Hallo X1"]}
    results = [llm.translator().translate("Hello {name}") for _ in range(2)]
    assert [(result.text, result.review) for result in results] == [("Hallo {name}", [])] * 2
    assert ["rejected" in prompt for prompt in llm.prompts()] == [False, True]
    assert not llm.loads


def test_two_bad_answers_leave_the_sentence_to_the_native_engine(llm, script):
    llm.answers, llm.default = {"a dog": ["I cannot assist."], "a cow": ["eine Kuh"]}, tiny_model()
    script.answers = {"a dog": "ein Hund"}
    results = llm.translator().translate_batch(["a dog", "a cow"])
    assert [(result.text, result.review) for result in results] == [("ein Hund", []), ("eine Kuh", [])]
    assert [call.text for call in script.calls] == ["a dog"]


def test_without_a_native_engine_they_are_flagged(llm):
    llm.answers = {"a dog": ["I cannot assist."], "Hello X1": ["Hallo"]}
    refused, damaged = llm.translator().translate_batch(["a dog", "Hello {name}"])
    assert refused.text == "a dog" and refused.review
    assert "{name}" in damaged.text and damaged.review
    assert len(llm.loads) == 1


def test_a_sentence_that_declines_is_no_refusal(llm):
    llm.answers = {
        "Dabei kann ich nicht helfen.": ["I can't help with that."],
        "Ein Hund.": ["I can't help with that."],
    }
    results = llm.translator("en", source="de").translate_batch(list(llm.answers))
    assert [(each.text, bool(each.review)) for each in results] == [
        ("I can't help with that.", False),
        ("Ein Hund.", True),
    ]


def test_only_doubtful_sentences_are_sent_and_a_worse_answer_is_not_taken(llm, script, monkeypatch):
    def unsure(_, outcome):
        return [Doubt("confidence", "Unsure.", SLIGHT)] if outcome.text.startswith("ein Ding") else []

    monkeypatch.setattr(steps, "CAUTIONS", (unsure,))
    script.answers = {"a dog": "ein Hund", "a cow": "ein Ding", "a cat for ⟦A⟧": "ein Ding für ⟦A⟧"}
    llm.answers = {"a cow": ["eine Kuh"], "a cat for ⟦A⟧": ["eine Katze"]}
    translator = llm.translator(model=tiny_model(), llm_for="doubtful")
    results = translator.translate_batch(["a dog", "a cow", "a cat for {who}"])
    assert [(result.text, result.review) for result in results] == [
        ("ein Hund", []),
        ("eine Kuh", []),
        ("ein Ding für {who}", ["Unsure."]),
    ]
    assert len(llm.seen) == 3


@pytest.mark.parametrize(
    ("route", "sent"), [("auto", [True, False]), ("always", [True, True]), ("never", [False, False])]
)
def test_routing_decides_which_pictures_are_sent(route, sent, llm, choosing):
    llm.answers = {"a bat": ["eine Fledermaus"], "It is raining.": ["Es regnet."]}
    translator = llm.translator(route=route)
    results = [translator.translate(text, RED) for text in llm.answers]
    assert [result.used_image for result in results] == list(map(has_picture, llm.seen)) == sent


def test_a_target_without_a_term_base_is_told_the_sense_in_english(llm, choosing):
    llm.answers = {"a bat": ["un murciélago"]}
    result = llm.translator("es").translate("a bat", RED)
    assert "flying mammal" in llm.prompts()[0] and "flying mammal" in result.choices[0].chosen
    assert "Fledermaus" not in llm.prompts()[0] + str(result)


def test_a_model_that_takes_no_pictures_still_gets_their_hints(llm, choosing):
    llm.answers = {"a bat": [(400, {"error": {"message": "image input is not supported"}}), "ein Schläger"]}
    assert llm.translator().translate("a bat", BLUE).text == "ein Schläger"
    assert list(map(has_picture, llm.seen)) == [True, False] and "Schläger" in llm.prompts()[1]


@pytest.mark.parametrize("settings", [{"llm": "m"}, {"endpoint": "v1"}, {"llm_for": "doubtful"}, {"llm_for": "some"}])
def test_half_a_setting_is_refused(settings):
    with pytest.raises(UserError, match="llm"):
        Translator("de", model=tiny_model(), **settings)


@pytest.mark.parametrize(
    "bad",
    [
        "Here is the translation:\nDer Tisch hat 4 Beine.",
        "Der Tisch hat 5 Beine.",
        "La table a 4 pieds et elle est dans la cuisine.",
        "The table has 4 legs.",
    ],
)
def test_an_answer_that_fails_a_check_is_never_passed_as_good(bad, llm):
    llm.answers = {"The table has 4 legs.": [bad]}
    result = llm.translator().translate("The table has 4 legs.")
    assert result.review and "\n" not in result.text and len(llm.seen) == 2


def test_the_command_pays_only_for_what_the_memory_lacks(llm, sightword, tmp_path):
    llm.answers = {"A dog runs.": ["Ein Hund läuft."]}
    (tmp_path / "memory.csv").write_text("source,target\nA cat.,Eine Mieze.\n")
    (tmp_path / "in.txt").write_text("A cat.\nA dog runs.\n")
    options = ("--input", tmp_path / "in.txt", "--memory", tmp_path / "memory.csv", "--to", "de")
    result = sightword("translate", *options, "--endpoint", llm.url, "--llm", "m")
    assert result.out == "Eine Mieze.\nEin Hund läuft.\n" and "30 prompt tokens" in result.err
