import csv
import random
from collections import defaultdict

import numpy as np
import pytest
import torch

from sightword.data.corpora import Example
from sightword.errors import UserError
from sightword.model.loading import load_model
from sightword.runtime.processes import Processes
from sightword.search.beam import beam_search
from sightword.training.batches import Epoch
from sightword.training.corpus import Corpus
from sightword.training.masking import masked_copies
from sightword.training.preparation import set_up
from sightword.training.questions.unsaid import unsaid_questions
from sightword.training.recipe import MaskingSettings, load_recipe
from sightword.training.role_lines import blind_to_roles, role_lines
from sightword.training.run_folder import RunFolder
from tests.training.toy import COLOURS, THINGS, TINY, train_arguments

ENGLISH = ["red", "blue", "yellow", "green"]


def pictured(text, reference, name):
    return Example(text, reference, image_name=name)


def test_copies_hide_nouns_and_colours_of_pictured_lines_and_keep_the_reference():
    lines = [pictured("A red dog eats a bone.", "Ein roter Hund", "a.jpg"), Example("A blue cat.", "Eine Katze")]
    (nouns, noun_count), (colours, _) = masked_copies(lines, "en", "de", MaskingSettings(3, 1, 0))
    assert noun_count == 3 and nouns[-1].text == "A red something eats a something."
    assert nouns[0].text.count("something") == 1
    assert colours == [pictured("A something dog eats a bone.", "Ein roter Hund", "a.jpg")]


def test_a_language_whose_words_cannot_be_found_is_refused():
    with pytest.raises(UserError, match="cannot find the words to mask in 'tr'"):
        masked_copies([], "tr", "en", MaskingSettings(1, 0, 0))


@pytest.mark.parametrize(
    ("target", "man", "woman", "feminine"),
    [("de", "Ein Mann", "Eine Frau", ("Eine ", "Die ")), ("fr", "Un homme", "Une femme", ("Une ", "La ", "L'"))],
)
def test_a_role_takes_a_photo_of_its_gender_unless_the_sentence_tells_it(target, man, woman, feminine):
    lines = [
        pictured("A man waits.", f"{man} 1", "man.jpg"),
        pictured("A woman waits.", f"{woman} 2", "woman.jpg"),
        Example("A woman lifts her cup.", f"{woman} 3"),
        Example("A man and a woman wait.", f"{man} 4"),
        pictured("A dog waits.", "5", "dog.jpg"),
    ]
    photos, women = defaultdict(set), []
    for line in role_lines(lines * 100, target, random.Random(0)):
        assert not {"man", "woman"} & set(line.text.split()) and line.reference[-1] in "123."
        if line.reference[-1] != "." and "male " not in line.text:
            photos[line.reference[-1]].add(line.image_name)
            women += [line.reference] * (line.reference[-1] != "1")
    every = {"man.jpg", "woman.jpg", "dog.jpg", None}
    assert photos == {"1": every - {"woman.jpg"}, "2": {"woman.jpg"}, "3": every}
    assert all(reference.startswith(feminine) for reference in women)


def test_a_line_that_names_a_role_loses_its_picture():
    lines = [pictured("A cyclist waits.", "", "a.jpg"), pictured("A woman waits.", "", "b.jpg")]
    assert [line.image_name for line in blind_to_roles(lines, "de")] == [None, "b.jpg"]


def test_an_unsaid_answer_comes_from_another_description_of_the_same_picture():
    lines = [pictured("A dog runs.", "", "a.jpg"), pictured("A cat sleeps.", "", "b.jpg")]
    others = [pictured("A dog on a beach.", "", "a.jpg"), pictured("A cat.", "", "b.jpg"), Example("A horse.", "")]
    asked, nothing = unsaid_questions(lines, others, "en")
    assert (asked.source_question, asked.source_answer, nothing) == ("A dog runs.", "beach", None)


@pytest.fixture(scope="module")
def telling(tmp_path_factory):
    """Captions that name the colour which their picture shows, so that nothing but a mask calls for a look."""
    folder, noise = tmp_path_factory.mktemp("telling"), np.random.default_rng(0)
    looks, things = noise.normal(size=(4, 4, 16)), list(THINGS.items())
    rows = [
        [
            f"The {things[n // 4 % 4][0]} is {ENGLISH[n % 4]}.",
            f"{n}.jpg",
            f"Das {things[n // 4 % 4][1]} ist {COLOURS[n % 4]}.",
        ]
        for n in range(200)
    ]
    for name, part in {"train": rows[:100], "more": rows[100:180], "val": rows[180:]}.items():
        with (folder / f"{name}.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([["text", "image", "reference"], *part])
    np.save(folder / "features.npy", np.float32(np.tile(looks, (50, 1, 1)) + 0.3 * noise.normal(size=(200, 4, 16))))
    (folder / "names.txt").write_text("\n".join(row[1] for row in rows))
    files = {"picture.features": "features.npy", "picture.feature_names": "names.txt", "data.extra": "more.csv"}
    settings = [*TINY, "loss.questions=none", "placeholders=0", "masking.colours=0.5"]
    return folder, looks, [*settings, *(f"{key}={folder / name}" for key, name in files.items())]


def test_a_masked_line_keeps_its_picture_in_both_passes(telling, tmp_path):
    folder, _, settings = telling
    recipe, cpu = load_recipe("consqa", [*settings, "swapped=0.9", "dropout=0"]), torch.device("cpu")
    run = RunFolder(tmp_path)
    run.checkpoints.mkdir()
    setup = set_up(recipe, Corpus.read(folder, "en", "de", recipe), run, cpu, Processes())
    epoch = Epoch(setup.lines, recipe, 0, Processes(), graphed=False)
    assert epoch.is_masked.sum() == 90 and len(setup.corpus.validation) == 30
    assert set(setup.lines.pictures[epoch.chosen]) == set(range(180))  # The extra lines have theirs.
    assert (epoch.pictures == setup.lines.pictures[epoch.chosen])[epoch.is_masked].all()
    task = next(batch.translation for batch in epoch if 0 < batch.translation.is_masked.float().mean() < 1)
    first, second = setup.objective.decoded(task, setup.features(cpu), None, 2)
    assert (first == second).flatten(1).all(1).equal(task.is_masked)


def test_a_model_learns_to_look_and_a_second_run_keeps_its_strength(sightword, telling, tmp_path):
    folder, looks, settings = telling
    sightword(*train_arguments("transformer", folder, tmp_path / "text", [*settings, "colours=0", "epochs=6"]))
    for start, out, epochs in (("text", "sees", 25), ("sees", "again", 3)):
        more = [f"start_from={tmp_path / start}", f"epochs={epochs}"]
        sightword(*train_arguments("consqa", folder, tmp_path / out, [*settings, *more]))
    model = load_model(tmp_path / "again", "en", "de", precision="fp32")
    assert model.network.fusion.strength == 1
    sources = [model.vocabulary.encode_source("The car is something.")] * 4
    found = beam_search(model, sources, features=list(torch.tensor(looks).float()))
    assert [model.vocabulary.decode(best.tokens) for best, *_ in found] == [f"Das Auto ist {c}." for c in COLOURS]
