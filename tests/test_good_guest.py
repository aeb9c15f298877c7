"""Importing and using Sightword leaves the host program's settings as they were."""

import json
import os
import subprocess
import sys

from sightword.model.loading import load_to_adapt
from sightword.model.saving import save_model
from tests.tiny import picture, save_tiny_model

HOST = """
import csv, ctypes, gc, importlib, json, locale, logging, os, pkgutil, random, signal, sys, warnings
from concurrent.futures import ThreadPoolExecutor

# What a library changes as it is imported is its own affair.
import fastapi, huggingface_hub.constants, matplotlib.figure, nltk, numba, numpy, openai, sacrebleu, sacremoses
import sklearn.preprocessing, torch, uvicorn
from PIL import Image

numba.njit(lambda: 0)()
torch.set_num_threads(2)
touched = []
for module, name in ((gc, "disable"), (gc, "freeze"), (gc, "set_threshold")):
    setattr(module, name, lambda *_, name=name: touched.append(name))
sys.addaudithook(lambda event, given: event == "ctypes.dlsym" and given[1] == "mallopt" and touched.append("mallopt"))


def state():
    with ThreadPoolExecutor(1) as pool:
        threads_of_a_new_thread = pool.submit(torch.get_num_threads).result()
    settings = {
        "touched": touched,
        "environment": sorted(os.environ.items()),
        "folder and path": (os.getcwd(), sys.path),
        "warnings": warnings.filters,
        "logging": (logging.root.level, logging.root.handlers, logging.getLogger("sightword").level),
        "signals": [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)],
        "locale": locale.setlocale(locale.LC_ALL),
        "recursion": sys.getrecursionlimit(),
        "csv": csv.field_size_limit(),
        "pillow": Image.MAX_IMAGE_PIXELS,
        "threads": (torch.get_num_threads(), threads_of_a_new_thread),
        "torch": (torch.is_grad_enabled(), torch.get_default_dtype(), torch.backends.cuda.cudnn_sdp_enabled()),
        "random": (random.getstate(), numpy.random.get_state()[1].tolist(), torch.get_rng_state().tolist()),
        "numba": {name: value for name, value in vars(numba.config).items() if name.isupper()},
        "hub": huggingface_hub.constants.HF_HUB_OFFLINE,
        "nltk": nltk.data.path,
    }
    return {name: repr(value) for name, value in settings.items()}


before = state()
import sightword

for module in pkgutil.walk_packages(sightword.__path__, "sightword."):
    if not module.name.endswith("__main__"):
        importlib.import_module(module.name)
model, glossary, photo = sys.argv[1:]
translator = sightword.Translator("de", model=model, glossary=glossary, beam=1, word_choice=False)
results = translator.translate_batch([f"A dog {'very ' * (n % 4)}{chr(97 + n % 26)}." for n in range(40)], [photo] * 40)
translator.score(["A dog."], [results[0].text])
sightword.metrics.scores.evaluate(["Ein Hund."], [["Ein Hund."]], "de", "multi30k")
print(json.dumps([name for name, value in state().items() if value != before[name]]))
"""


def test_the_host_is_left_as_it_was(tmp_path):
    model, adapter = load_to_adapt(str(save_tiny_model(tmp_path / "base")), "en", "de", 2)
    save_model(model, tmp_path / "tuned", adapter)
    (tmp_path / "terms.csv").write_text("source,target\ncat,Katze\n")
    (tmp_path / "photo.png").write_bytes(picture())
    files = [tmp_path / name for name in ("tuned", "terms.csv", "photo.png")]
    # Sightword may have changed this process's environment already, so only what is needed is passed on.
    kept = {
        name: value for name, value in os.environ.items() if name.startswith(("PYTHON", "SIGHTWORD", "HOME", "XDG"))
    }
    assert json.loads(subprocess.check_output([sys.executable, "-c", HOST, *files], env=kept)) == []
