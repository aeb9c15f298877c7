"""A stand-in translator whose output shows which text, picture and language it was given."""

from sightword.data.pictures import open_picture
from sightword.results import Candidate, Choice, Translation
from sightword.text.limits import check_text

COLOURS = ("red", "green", "blue")


class Echo:
    """`A bat` beside a red picture becomes `A bat [de red]`. `batches` has the texts of each call.

    A text that ends in `??` is in doubt, the more so the more question marks it has.
    """

    def __init__(self, target="de", source="en", route="auto"):
        self.source, self.target = source, target
        self.batches = []
        self.uses_pictures = route != "never"

    def prepare(self):
        pass

    def check(self, text, image=None):
        check_text(text)
        if image is not None:
            open_picture(image)

    def translate(self, text, image=None, html=False, alternatives=0, glossary=None):
        if not text.strip():
            return Translation(text)
        for source, term in (glossary or {}).items():
            text = text.replace(source, term)
        others = [f"{text} {number}" for number in range(alternatives)]
        label = self.target + " html" * html
        doubt = text.count("?") * text.endswith("??")
        review = [f"It has {doubt} question marks."] if doubt else []
        if image is None:
            return Translation(f"{text} [{label}]", alternatives=others, review=review, doubt=doubt)
        pixel = open_picture(image).getpixel((0, 0))
        colour = COLOURS[pixel.index(max(pixel))]
        candidates = (Candidate("<i>seen</i>", colour, 0.9), Candidate("unseen", "grey", 0.1))
        choices = [Choice("bat", colour, candidates, True)]
        return Translation(f"{text} [{label} {colour}]", True, choices, others, review, doubt)

    def translate_batch(self, texts, images, **options):
        self.batches += [list(texts)] if texts else []
        return [self.translate(text, image, **options) for text, image in zip(texts, images, strict=True)]
