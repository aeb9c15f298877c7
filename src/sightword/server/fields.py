"""The fields of a request, under LibreTranslate's names, and their limits."""

import json
from contextlib import suppress
from typing import Annotated, Any, Literal, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, ValidationError

from sightword.data.pictures import PictureError, decode_picture
from sightword.errors import UserError
from sightword.languages.codes import parse_language
from sightword.server.uploads import Upload
from sightword.text.limits import check_text

MAX_REQUEST_BYTES = 20_000_000
MAX_TEXTS = 256
MAX_REQUEST_CHARACTERS = 50_000
MAX_ALTERNATIVES = 10
MAX_TERMS, MAX_TERM_CHARACTERS = 1000, 200

Fields = TypeVar("Fields", bound=BaseModel)
Code = Annotated[str, Field(max_length=35), AfterValidator(lambda code: str(parse_language(code)))]
Term = Annotated[str, Field(max_length=MAX_TERM_CHARACTERS, pattern=r"\S")]


def _from_json(value: Any) -> Any:
    """A form has only strings."""
    with suppress(RecursionError):
        return json.loads(value) if isinstance(value, str) else value


class PairFields(BaseModel):
    source: Code | Literal["auto"]
    target: Code
    formality: Literal["formal", "informal"] | None = None
    glossary: Annotated[dict[Term, Term], Field(max_length=MAX_TERMS), BeforeValidator(_from_json)] = {}

    def keywords(self, html: bool, alternatives: int = 0) -> dict[str, Any]:
        """For `translate_batch`."""
        return {"html": html, "alternatives": alternatives, "glossary": self.glossary}


class TextFields(BaseModel):
    q: str | list[str]

    def texts(self) -> list[str]:
        return check_texts([self.q] if isinstance(self.q, str) else self.q)


class TranslateFields(PairFields, TextFields):
    format: Literal["text", "html"] = "text"
    alternatives: int = Field(0, ge=0, le=MAX_ALTERNATIVES)
    image: Any = None

    def pictures(self, count: int) -> list[bytes | None]:
        """One picture goes with every text; a list has one, or null, for each."""
        if not isinstance(self.image, list):
            return [_picture_bytes(self.image)] * count
        if len(self.image) != count:
            raise UserError(f"q has {count} texts and image has {len(self.image)} pictures.")
        return [_picture_bytes(image) for image in self.image]


def check_texts(texts: list[str]) -> list[str]:
    if not 0 < len(texts) <= MAX_TEXTS:
        raise UserError(f"The request has {len(texts)} texts, and may have 1 to {MAX_TEXTS}.")
    for text in texts:
        check_text(text)
    if sum(map(len, texts)) > MAX_REQUEST_CHARACTERS:
        raise UserError(f"The texts of one request may have {MAX_REQUEST_CHARACTERS:,} characters in all.")
    return texts


def _picture_bytes(image: Any) -> bytes | None:
    """Never a string, which the translator would take for a path."""
    if image is None or isinstance(image, Upload):
        return image.content if image else None
    with suppress(PictureError):
        if isinstance(image, str):
            return decode_picture(image) if image else None
    raise UserError("image must be an uploaded file or base64. The server opens no paths or addresses.")


def validate(kind: type[Fields], fields: dict[str, Any]) -> Fields:
    try:
        return kind.model_validate({name: value for name, value in fields.items() if value not in (None, "")})
    except ValidationError as error:
        first = error.errors()[0]
        name, *within = first["loc"] or ["request"]
        if first["type"] == "missing" and not within:
            raise UserError(f"Invalid request: missing {name} parameter") from error
        problem = first["msg"].removeprefix("Value error, ").rstrip(".")
        if first["type"] == "is_instance_of":
            problem = "It must be an uploaded file"
        elif name == "q":
            problem = "It must be a string or a list of strings"
        raise UserError(f"Invalid request: bad {name} parameter. {problem}.") from error
