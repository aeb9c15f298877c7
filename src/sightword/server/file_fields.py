"""The fields of requests about whole files, and their limits."""

from pathlib import PurePosixPath
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, Field, InstanceOf

from sightword.formats.store import Options, Translated
from sightword.server.fields import MAX_TEXTS, PairFields
from sightword.server.uploads import Upload
from sightword.text.limits import MAX_CHARACTERS

MAX_FILE_BYTES = 20_000_000
MAX_FILE_REQUEST_BYTES = 100_000_000
MAX_SEGMENTS = 50_000
MAX_FILE_CHARACTERS = 10_000_000
MAX_NAME = 1000
# A template becomes a catalogue once it is filled.
OUTPUT_SUFFIXES = {".pot": ".po"}

# In a form, a list of one looks like a single value, and an empty field like a blank one.
Listed = BeforeValidator(lambda value: [each for each in (value if isinstance(value, list) else [value]) if each != ""])
Name = Annotated[str, Field(max_length=MAX_NAME)]
Uploads = Annotated[list[InstanceOf[Upload]], Listed]


class FileFields(PairFields):
    file: InstanceOf[Upload]
    encoding: Name = "utf-8"
    text_column: Annotated[list[Name], Listed] = Field([], max_length=100)
    image_column: Name | None = None
    image: Uploads = Field([])

    @property
    def name(self) -> str:
        """Without the folders that some clients send."""
        return PurePosixPath(self.file.name.replace("\\", "/")).name[-200:] or "file"

    @property
    def output_name(self) -> str:
        path = PurePosixPath(self.name)
        return f"{path.stem}.{self.target}{OUTPUT_SUFFIXES.get(path.suffix.lower(), path.suffix)}"

    def options(self, source: str) -> Options:
        columns = self.text_column, self.image_column
        return Options(self.name, source, self.target, self.encoding, *columns, output_name=self.output_name)


class OpenFields(FileFields):
    """`pictures` are the names of those that the page holds."""

    pictures: list[Name] = Field([], max_length=MAX_SEGMENTS)


class RenderFields(FileFields):
    translations: list[Translated] = Field(max_length=MAX_SEGMENTS)


class SegmentFields(BaseModel):
    text: str = Field(max_length=MAX_CHARACTERS)
    html: bool = False
    picture: str | None = None


class RowFields(PairFields):
    segments: list[SegmentFields] = Field(max_length=MAX_TEXTS)
    image: Uploads = Field([])


class MemoryFields(PairFields):
    pairs: list[tuple[str, str]] = Field(max_length=MAX_SEGMENTS)
