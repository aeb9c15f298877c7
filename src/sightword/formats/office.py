"""An Office file: a zip archive of XML parts, of which only the changed ones are written anew."""

import io
import posixpath
import zipfile
import zlib
from collections.abc import Mapping
from typing import Any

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
        try:
            root = etree.fromstring(self._parts[part], etree.XMLParser(resolve_entities=False, no_network=True))
        except ZIP_ERRORS as error:
            raise self.damaged(error) from error
        if root.getroottree().docinfo.doctype:
            raise UserError(f"{self._name} declares XML entities, which no spreadsheet writes. It is not read.")
        return root

    def related(self, part: str, kind: str) -> dict[str, str]:
        """By their ids, the parts of one kind that `part` refers to. The empty name is the package itself."""
        folder, name = posixpath.split(part)
        return {
            link.get("Id"): posixpath.normpath(posixpath.join("/", folder, link.get("Target", ""))).lstrip("/")
            for link in self.xml(posixpath.join(folder, "_rels", f"{name}.rels"))
            if link.get("Type", "").endswith(f"/{kind}")
        }

    def with_parts(self, roots: Mapping[str, Any]) -> bytes:
        written = io.BytesIO()
        with zipfile.ZipFile(written, "w") as archive:
            for member in self._members:
                content = self._parts[member.filename]
                if member.filename in roots:
                    content = etree.tostring(roots[member.filename], encoding="UTF-8", standalone=True)
                archive.writestr(zipfile.ZipInfo(member.filename, member.date_time), content, member.compress_type)
        return written.getvalue()

    def damaged(self, cause: object) -> UserError:
        return UserError(f"{self._name} is damaged, has a password or is not an XLSX workbook ({cause}).")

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
