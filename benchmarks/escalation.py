"""What `--llm-for doubtful` gains, with two real engines: a small model, and a larger one behind the OpenAI protocol.

    python -m benchmarks.escalation FOLDER [SET ...] [--lines N] [--plots DIR]

FOLDER holds `data/`, as for benchmarks.product_text. No picture is used.
"""

import argparse
import csv
import gzip
import json
import os
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from sacrebleu import corpus_chrf

from sightword import Translator
from sightword.cli.printing import print_table
from sightword.model.loading import load_model
from sightword.research.escalation import escalate, escalation_table, escalation_verdict, gain_text

SETS = ("titles", "news", "captions")


def read_set(name: str, data: Path, target: str) -> list[tuple[str, str]]:
    if name == "titles":
        lines = (data / "products/titles.tsv").read_text("utf-8").splitlines()
        return [(row["text"], row[target]) for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)]
    if name == "news":
        sides = [(data / f"news/news.{code}").read_bytes() for code in ("en", target)]
    else:
        sides = [gzip.decompress((data / f"multi30k/data/task1/raw/val.{c}.gz").read_bytes()) for c in ("en", target)]
    return list(zip(*(side.decode().splitlines() for side in sides), strict=True))


@contextmanager
def serving(translator: Translator) -> Iterator[str]:
    """The address of an endpoint on loopback that translates a prompt's last line, and ignores the rest."""
    waiting: list[str] = []
    answers: dict[str, str] = {}
    turn = threading.Lock()

    def answer(text: str) -> str:
        waiting.append(text)
        with turn:
            if text not in answers:  # The requests that have arrived meanwhile share its batch.
                batch = [waiting.pop() for _ in range(len(waiting))]
                answers.update(zip(batch, (each.text for each in translator.translate_batch(batch)), strict=True))
        return answers[text]

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            prompt = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"][-1]["content"]
            choice = {"message": {"content": answer(prompt.splitlines()[-1])}, "finish_reason": "stop"}
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [choice]}).encode())

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1"
        finally:
            server.shutdown()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("sets", nargs="*", metavar="SET", help=f"any of {', '.join(SETS)}; all by default")
    parser.add_argument("--to", default="de")
    parser.add_argument("--weak", default="google-t5/t5-small")
    parser.add_argument("--strong", help="the default model by default")
    parser.add_argument("--lines", type=int, help="use at most this many of each set")
    parser.add_argument("--plots", type=Path, metavar="DIR", help="draw each set's curve there")
    options = parser.parse_args()
    if unknown := set(options.sets) - set(SETS):
        parser.error(f"there is no set {', '.join(sorted(unknown))}")
    target, small = options.to, load_model(options.weak, "en", options.to)
    with serving(Translator(target, model=options.strong)) as url, tempfile.TemporaryDirectory() as scratch:
        os.environ["SIGHTWORD_CACHE"] = scratch  # The models are loaded, and no reply is to outlive this run.
        weak = Translator(target, model=small)
        strong, both = (
            Translator(target, model=small, endpoint=url, llm="strong", llm_for=f) for f in ("all", "doubtful")
        )
        for name in options.sets or SETS:
            texts, references = zip(*read_set(name, options.folder / "data", target)[: options.lines], strict=True)
            drafts = weak.translate_batch(texts)
            best, mixed = ([result.text for result in each.translate_batch(texts)] for each in (strong, both))
            found = escalate([each.text for each in drafts], [each.doubt for each in drafts], best, references, target)
            score = corpus_chrf(mixed, [references]).score
            print(f"\n{name}, {len(texts)} rows, en to {target}\n")
            print_table(escalation_table(found))
            print(f"\n{escalation_verdict(found)}")
            print(f"--llm-for doubtful itself: chrF {score:.2f}, {gain_text(found, score)} of the gain.", flush=True)
            if options.plots:
                from sightword.research import escalation_figure, figures

                figures.save(escalation_figure.escalation_figure(found), options.plots / f"{name}-{target}.png")


if __name__ == "__main__":
    main()
