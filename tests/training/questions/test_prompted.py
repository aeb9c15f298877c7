import json

from sightword.training.questions.pairs import read_pairs
from tests.endpoint import completion, endpoint
from tests.training.questions.toy_corpus import EXAMPLES, write_corpus

GOOD = {
    "kind": "Person",
    "source_question": "Who is there?",
    "source_answer": "a man",
    "target_question": "Wer ist da?",
    "target_answer": "Ein Mann.",
}
REPLIES = [
    completion(f"Here it is:\n```json\n{json.dumps(GOOD)}\n```"),
    completion(json.dumps(GOOD)[:-9]),
    completion(json.dumps(GOOD | {"source_answer": None})),
    completion(json.dumps(GOOD | {"target_answer": "der Herr"})),
    completion(json.dumps(GOOD | {"source_question": "Is it a man?"})),
    completion("I cannot assist with that."),
]


def test_bad_replies_are_dropped_counted_and_not_paid_for_again(sightword, tmp_path, empty_cache):
    def respond(prompt):
        return next(reply for reply, example in zip(REPLIES, EXAMPLES, strict=False) if example.text in prompt)

    output = tmp_path / "questions.jsonl"
    arguments = ("--data", write_corpus(tmp_path), "--to", "de", "--all-lines", "--limit", 6, "--output", output)
    with endpoint(respond) as server:
        for _ in range(2):
            result = sightword("questions", *arguments, "--endpoint", server.url, "--llm", "m", "--json")
    assert len(server.seen) == 6
    assert json.loads(result.out)["dropped"] == {
        "the reply is not the JSON object asked for": 2,
        "the answer is not a span of its sentence": 1,
        "the question gives the answer away": 1,
        "the LLM refused": 1,
    }
    (pair,) = filter(None, read_pairs(output, EXAMPLES, "en", "de"))
    assert (pair.kind, pair.source_answer, pair.target_answer) == ("person", "A man", "Ein Mann")
