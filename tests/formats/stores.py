"""Reading a text as a file of some format, and writing it back with made-up translations."""

from hypothesis import strategies as st

from sightword.formats.store import Options, Translated

# Characters that mean something in one format or another.
AWKWARD = st.text("ab ä€😀<>&\"'\\\n\t#:-|*[]{}%=;!`", min_size=1, max_size=12).map(lambda text: f"{text}x".strip())
PHRASES = st.sampled_from(["A bat", "Red scarf, 2 m", "It's here.", "Café open", "Go on"])
NEWLINES = st.sampled_from(["\n", "\r\n"])
MARKS = st.sampled_from(["", "\ufeff"])


def opened(module, text, target="de", **options):
    return module.read(text if isinstance(text, bytes) else text.encode(), Options("in", "en", target, **options))


def texts(store):
    return [segment.text for segment in store.segments]


def written(store, translate=lambda text: text, review=()):
    """`translate` is a function, or a dictionary of the texts that change."""
    change = (lambda text: translate.get(text, text)) if isinstance(translate, dict) else translate
    return store.render([Translated(change(text), review) for text in texts(store)]).decode()


def read_back(store, output):
    """The translation of each segment in the output."""
    found = store.translations_in(output.encode())
    return [found.get(segment.key) for segment in store.segments]


def marked(text):
    return f"«{text}»"
