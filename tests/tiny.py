"""Tiny models with seeded random weights. They write nonsense, quickly, and download nothing."""

import io
from functools import cache

import torch
from PIL import Image

from sightword.data.pictures import open_picture
from sightword.model.config import FusionConfig, ModelConfig
from sightword.model.saving import Model, save_model
from sightword.model.subwords import Subwords
from sightword.model.transformer import Transformer

LINES = [
    "A small dog runs over the green field, and two cats sleep by the window.",
    "Ein kleiner Hund läuft über die grüne Wiese, und zwei Katzen schlafen am Fenster.",
    "Un petit chien court dans le pré, et deux chats dorment près de la fenêtre.",
    "This is a bat. Das ist eine Fledermaus. Das ist ein Schläger.",
    "abcdefghijklmnopqrstuvwxyz ABCDEFGHIJKLMNOPQRSTUVWXYZ 0123456789 äöüß .,;:!?'\"()-/&%",
]
FEATURE_WIDTH = 768


@cache
def tiny_vocabulary():
    return Subwords.learn(LINES, 450)


def tiny_model(target="de", source="en", fusion=False, seed=0):
    vocabulary = tiny_vocabulary()
    seeing = FusionConfig("consqa", "mae", 2, FEATURE_WIDTH) if fusion else None
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        network = Transformer(ModelConfig(vocabulary.size, vocabulary.pad, 16, 32, 2, 1, 1, fusion=seeing))
    return Model(network.eval(), vocabulary, source, target, "tiny")


def save_tiny_model(folder, target="de", **settings):
    """A folder that works as `--model`."""
    save_model(tiny_model(target, **settings), folder)
    return folder


def tiny_translator(target="de", source="en", fusion=False, **settings):
    """With `fusion` it sees a picture's colour. Word choice, which needs SigLIP, is off."""
    from sightword import Translator

    defaults = {"beam": 2, "device": "cpu", "word_choice": False, "features_of": colour_features}
    return Translator(target, source, tiny_model(target, source, fusion), **defaults | settings)


def colour_features(pictures):
    """In place of an encoder: [pictures, 4, FEATURE_WIDTH] that depend on the first pixel alone."""
    colours = torch.tensor([open_picture(each).getpixel((0, 0)) for each in pictures]) / 32 - 4
    return colours.repeat(1, FEATURE_WIDTH // 3)[:, None].repeat(1, 4, 1)


def picture(colour="red", size=(8, 8)):
    """The bytes of a PNG file."""
    file = io.BytesIO()
    Image.new("RGB", size, colour).save(file, "PNG")
    return file.getvalue()
