"""The fields of a request, under LibreTranslate's names, and their limits."""

from contextlib import suppress
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, Field, ValidationError

from sightword.data.pictures import PictureError, decode_picture
from sightword.errors import UserError
from sightword.text.limits import check_text

MAX_TEXTS = 256
MAX_REQUEST_CHARACTERS = 50_000
MAX_ALTERNATIVES = 10

Fields = TypeVar("Fields", bound=BaseModel)


class TextFields(BaseModel):
    q: str | list[str]

    def texts(self) -> list[str]:
        texts = [self.q] if isinstance(self.q, str) else self.q
        if not 0 < len(texts) <= MAX_TEXTS:
            raise UserError(f"q has {len(texts)} texts. A request may have 1 to {MAX_TEXTS}.")
        for text in texts:
            check_text(text)
        if sum(map(len, texts)) > MAX_REQUEST_CHARACTERS:
            raise UserError(f"The texts of one request may have {MAX_REQUEST_CHARACTERS:,} characters in all.")
        return texts


class TranslateFields(TextFields):
    source: str = Field(max_length=35)
    target: str = Field(max_length=35)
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


def _picture_bytes(image: Any) -> bytes | None:
    """Never a string, which the translator would take for a path."""
    if image is None or isinstance(image, bytes):
        return image
    with suppress(PictureError):
        if isinstance(image, str):
            return decode_picture(image) if image else None
    raise UserError("image must be an uploaded file or base64. The server opens no paths or addresses.")


def validate(kind: type[Fields], fields: dict[str, Any]) -> Fields:
    try:
        return kind.model_validate({name: value for name, value in fields.items() if value not in (None, "")})
    except ValidationError as error:
        first = error.errors()[0]
        name = first["loc"][0] if first["loc"] else "request"
        if first["type"] == "missing":
            raise UserError(f"Invalid request: missing {name} parameter") from error
        problem = "It must be a string or a list of strings" if name == "q" else first["msg"]
        raise UserError(f"Invalid request: bad {name} parameter. {problem}.") from error
