"""An Office file: a zip archive of XML parts, of which only the changed ones are written anew."""

import io
import posixpath
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from typing import Any
from uuid import uuid4

from lxml import etree

from sightword.errors import UserError

MAX_UNPACKED_BYTES = 100_000_000
MAX_PARTS = 10_000
# Real sheets pack to a tenth or a twentieth. A small file may pack as well as it likes.
MAX_PACKING_RATIO = 100
SMALL_UNPACKED_BYTES = 5_000_000
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, ValueError, etree.XMLSyntaxError)


class Package:
    def __init__(self, data: bytes, name: str) -> None:
        self._name = name
        try:
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                self._members = archive.infolist()
                self._refuse_bomb(len(data))
                # Reading stops at the size that the archive declares.
                self._parts = {each.filename: archive.open(each).read(each.file_size + 1) for each in self._members}
        except UserError:
            raise
        except ZIP_ERRORS as error:
            raise self.damaged(error) from error

    def xml(self, part: str) -> Any:
        *_, root = self.elements(part)
        return root

    def elements(self, part: str, *names: str) -> Iterator[Any]:
        """Each element with one of these names as soon as it has been read, and at last the root."""
        try:
            source, tags = io.BytesIO(self._parts[part]), [f"{{*}}{name}" for name in names]
            events = etree.iterparse(source, ["end"] if names else [], tag=tags, resolve_entities=False)
            for number, (_, element) in enumerate(events):
                yield element if number else self._without_doctype(element)
            yield self._without_doctype(events.root)
        except UserError:
            raise
        except ZIP_ERRORS as error:
            raise self.damaged(error) from error

    def related(self, part: str, kind: str) -> dict[str, str]:
        """By their ids, the parts of one kind that `part` refers to. The empty name is the package itself."""
        folder, name = posixpath.split(part)
        return {
            link.get("Id"): posixpath.normpath(posixpath.join("/", folder, link.get("Target", ""))).lstrip("/")
            for link in self.xml(posixpath.join(folder, "_rels", f"{name}.rels"))
            if link.get("Type", "").endswith(f"/{kind}")
        }

    def with_parts(self, changed: Mapping[str, bytes]) -> bytes:
        written = io.BytesIO()
        with zipfile.ZipFile(written, "w") as archive:
            for member in self._members:
                content = changed.get(member.filename, self._parts[member.filename])
                archive.writestr(zipfile.ZipInfo(member.filename, member.date_time), content, member.compress_type)
        return written.getvalue()

    def damaged(self, cause: object) -> UserError:
        return UserError(f"{self._name} is damaged, has a password or is not an XLSX workbook ({cause}).")

    def _without_doctype(self, element: Any) -> Any:
        if element.getroottree().docinfo.doctype:
            raise UserError(f"{self._name} declares XML entities, which no spreadsheet writes. It is not read.")
        return element

    def _refuse_bomb(self, packed: int) -> None:
        if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in self._members):
            raise self.damaged("an unknown kind of packing")
        unpacked = sum(member.file_size for member in self._members)
        limit = min(MAX_UNPACKED_BYTES, max(SMALL_UNPACKED_BYTES, MAX_PACKING_RATIO * packed))
        if unpacked > limit or len(self._members) > MAX_PARTS:
            raise UserError(
                f"{self._name} would unpack to {unpacked:,} bytes in {len(self._members):,} parts, and the limit for "
                f"its size is {limit:,} bytes in {MAX_PARTS:,}. If it is a real workbook, save the sheet as CSV."
            )


class Items:
    """A part's long list, such as a sheet's rows, an item at a time: its whole tree would take 25 times its size.

    Afterwards `root` has all but the list. With `keep`, `serialised()` is the part with any changes made to either.
    """

    def __init__(self, package: Package, part: str, parent: str, name: str, keep: bool = False) -> None:
        self._elements, self._parent_name, self._keep = package.elements(part, name), parent, keep
        self._kept = bytearray()
        self._declared: list[str] = []
        self._parent: Any = None
        self.root: Any = None

    def __iter__(self) -> Iterator[Any]:
        done = None
        for element in self._elements:
            if (parent := element.getparent()) is None:
                self.root = element
            elif self._parent is None and etree.QName(parent).localname == self._parent_name:
                self._parent = parent
                self._declared = [f' xmlns{f":{key}" if key else ""}="{uri}"' for key, uri in parent.nsmap.items()]
            if parent is None or parent is self._parent:
                if done is not None:  # Only now is the parser past it.
                    self._put_away(done)
                if parent is not None:
                    yield (done := element)

    def serialised(self) -> bytes:
        place = etree.Comment(uuid4().hex)
        if self._parent is not None:
            self._parent.insert(0, place)
        return etree.tostring(self.root, encoding="UTF-8", standalone=True).replace(etree.tostring(place), self._kept)

    def _put_away(self, item: Any) -> None:
        if self._keep:
            tag, end, rest = etree.tostring(item, encoding=str).partition(">")
            for declaration in self._declared:  # lxml repeats them, so that the item could stand alone.
                tag = tag.replace(declaration, "", 1)
            self._kept += (tag + end + rest).encode()
        self._parent.remove(item)
