"""YAML locale files, also with Rails' language key. Only the parser runs: no object is built and no alias expanded."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import yaml

from sightword.formats import yaml_scalars as scalars
from sightword.formats.locale_file import String, TopKey, Tree, open_locale
from sightword.formats.source import Source
from sightword.formats.store import Options, Store

MAX_ALIASED_VALUES = 1_000_000
PLAIN_COLLECTIONS = (None, "!", *(f"tag:yaml.org,2002:{name}" for name in ("map", "seq", "omap")))


@dataclass
class _Collection:
    """`key` is the one whose value comes next. `size` counts the values in it, were its aliases expanded."""

    event: yaml.CollectionStartEvent
    is_text: bool
    key: yaml.Event | None = None
    length: int = 0
    size: int = 1

    @property
    def expects_key(self) -> bool:
        return isinstance(self.event, yaml.MappingStartEvent) and self.length % 2 == 0

    @property
    def name(self) -> str | int:
        return getattr(self.key, "value", "") if isinstance(self.event, yaml.MappingStartEvent) else self.length


def read(data: bytes, options: Options) -> Store:
    return open_locale(Source.decode(data, options.name, options.encoding), options, scan, scalars.as_key)


def scan(source: Source) -> Tree:
    tree, stack = Tree([], []), list[_Collection]()
    sizes: dict[str | None, int] = {}
    aliased = 0
    for event in _events(source):
        start, size = scalars.span_of(event)[0], 1
        parent = stack[-1] if stack else None
        is_text = bool(parent and parent.is_text and not parent.expects_key)
        if isinstance(event, yaml.CollectionStartEvent):
            if is_text and len(stack) == 1 and isinstance(key := stack[0].key, yaml.ScalarEvent):
                tree.top_keys.append(TopKey(key.value, *scalars.value_span(source, key)))
            stack.append(_Collection(event, (is_text or not parent) and event.tag in PLAIN_COLLECTIONS))
            source.check_depth(len(stack), start)
            continue
        if isinstance(event, yaml.CollectionEndEvent):
            finished = stack.pop()
            size = sizes[finished.event.anchor] = finished.size
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in sizes:
                raise source.error(start, f"the alias *{event.anchor} has no finished anchor before it")
            aliased += (size := sizes[event.anchor])
            if aliased > MAX_ALIASED_VALUES:
                raise source.error(start, f"the file's aliases stand for more than {MAX_ALIASED_VALUES:,} values")
        elif isinstance(event, yaml.ScalarEvent):
            sizes[event.anchor] = size
            if is_text and scalars.is_string(event):
                tree.strings.append(_string(source, event, stack))
        else:
            continue
        if stack:
            stack[-1].key = event if stack[-1].expects_key else None
            stack[-1].length += 1
            stack[-1].size += size
    return tree


def _events(source: Source) -> Iterator[yaml.Event]:
    try:
        yield from yaml.parse(source.text, yaml.SafeLoader)
    except yaml.MarkedYAMLError as error:
        offset = error.problem_mark.index if error.problem_mark else 0
        raise source.error(offset, f"this is not valid YAML ({error.problem})") from error
    except yaml.reader.ReaderError as error:
        raise source.error(error.position, f"this is not valid YAML ({error.reason})") from error
    except (ValueError, OverflowError) as error:  # An escape names no character.
        raise source.error(0, f"this is not valid YAML ({error})") from error


def _string(source: Source, event: yaml.ScalarEvent, stack: list[_Collection]) -> String:
    in_flow, key = bool(stack[-1].event.flow_style), stack[-1].key
    string = scalars.as_string(source, event, tuple(each.name for each in stack), in_flow)
    if not isinstance(key, yaml.ScalarEvent):
        return string
    start = scalars.span_of(key)[0]
    return string._replace(entry_start=start, add=partial(scalars.entry, source, start, in_flow))
