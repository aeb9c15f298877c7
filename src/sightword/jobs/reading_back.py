"""Reading an output that a person may have edited, as the job that wrote it would."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from sightword.data.lines import read_raw_lines, read_whole
from sightword.errors import UserError
from sightword.formats.registry import Format
from sightword.formats.store import Options, Segment, Translated, approvals_in
from sightword.jobs.ledger import WITHDRAWN, Author, Entry


def read_back(
    output: Path, kind: Format, options: Options, data: bytes | None, written: Iterable[Entry]
) -> Iterator[tuple[Segment, str, str]]:
    """Each segment of the input `data` with its translation and approval. `written` is the output before any edit."""
    if not options.writes_file:
        raise UserError("It holds the results of --json.")
    if kind.streams:
        segments = (Segment("", entry.source, "", entry.picture) for entry in written)
        for segment, text in kind.module.read_back(read_raw_lines(output), options, segments):
            yield segment, text, ""
        return
    store, entries, edited = kind.module.read(data, options), list(written), read_whole(output)
    old_texts, old_approvals = {}, {}
    if len(entries) == len(store.segments):
        # A format may wrap or escape a text, so it is compared with how the untouched output reads.
        untouched = store.render([with_approval(Translated(entry.text), entry) for entry in entries])
        old_texts, old_approvals = store.translations_in(untouched), approvals_in(store, untouched)
    # After the rendering, by which a shop's store tells which of an option's cells was changed.
    texts, approvals = store.translations_in(edited), approvals_in(store, edited)
    if kind.positional and texts.keys() != old_texts.keys():
        raise UserError("Texts were added to it or taken out, so they no longer match those of the input.")
    for number, segment in enumerate(store.segments):
        if (key := segment.key) not in texts:
            continue
        text = entries[number].text if texts[key] == old_texts.get(key) else texts[key]
        if approvals.get(key) != old_approvals.get(key):
            yield segment, text, approvals.get(key, WITHDRAWN)
        else:
            yield segment, text, entries[number].approval if key in old_texts else ""


def with_approval(translation: Translated, entry: Entry | None) -> Translated:
    """A person's translation is not marked for review, unless they have marked it themselves."""
    if entry and entry.author == Author.PERSON and entry.approval != WITHDRAWN:
        return translation._replace(by_person=True, approval=entry.approval)
    return translation
