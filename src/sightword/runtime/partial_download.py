"""Fetching only some tensors of a checkpoint, by ranges of bytes."""

import json
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from xxhash import xxh3_128

from sightword.runtime.hub import REVISIONS, intact_file, local_file
from sightword.runtime.progress import log, progress
from sightword.runtime.storage import replacing

WEIGHTS = "model.safetensors"
MEGABYTE = 2**20
BYTES_PER_REQUEST = 16 * MEGABYTE


class Part(NamedTuple):
    """The tensors whose names start with `prefix`, and the checksum of the file that `copy_tensors` makes of them."""

    prefix: str
    checksum: str


def weights_with(repository: str, part: Part) -> Path:
    """A safetensors file that holds the part: the whole checkpoint if that is here already."""
    if whole := local_file(repository, WEIGHTS):
        return whole

    from huggingface_hub import constants

    path = Path(constants.HF_ASSETS_CACHE, "sightword", f"{part.prefix}{part.checksum}.safetensors")
    if _checksum(path) != part.checksum:
        log.info("Downloading the %s of %s", part.prefix.rstrip("."), repository)
        try:
            _download(repository, part, path)
        except Exception as error:  # A mirror may serve neither ranges nor listings. The weights are the same.
            log.info("That failed (%s), so the whole file is tried.", str(error).partition("\n")[0])
            return intact_file(repository, WEIGHTS)
    return path


def copy_tensors(source: BinaryIO, prefix: str, destination: BinaryIO) -> None:
    """From one safetensors file to another. They have to lie together, as tensors of one type and prefix do."""
    header_size = int.from_bytes(source.read(8), "little")
    tensors = {name: entry for name, entry in json.loads(source.read(header_size)).items() if name.startswith(prefix)}
    offsets = [offset for entry in tensors.values() for offset in entry["data_offsets"]]
    start, end = min(offsets), max(offsets)
    for entry in tensors.values():
        entry["data_offsets"] = [offset - start for offset in entry["data_offsets"]]
    header = json.dumps(tensors, sort_keys=True).encode()
    header += b" " * (-len(header) % 8)  # The tensors stay aligned.
    destination.write(len(header).to_bytes(8, "little") + header)
    source.seek(8 + header_size + start)
    with progress("Megabytes", (end - start) // MEGABYTE) as advance:
        for first in range(start, end, BYTES_PER_REQUEST):
            advance(destination.write(source.read(min(BYTES_PER_REQUEST, end - first))) // MEGABYTE)


def _download(repository: str, part: Part, path: Path) -> None:
    from huggingface_hub import HfFileSystem

    path.parent.mkdir(parents=True, exist_ok=True)
    address = f"{repository}@{REVISIONS[repository]}/{WEIGHTS}"
    with HfFileSystem().open(address, "rb", cache_type="none") as source, replacing(path) as scratch:
        with scratch.open("wb") as destination:
            copy_tensors(source, part.prefix, destination)
        if _checksum(scratch) != part.checksum:
            raise ValueError("its checksum is wrong")


def _checksum(path: Path) -> str | None:
    with suppress(OSError), path.open("rb") as file:
        checksum = xxh3_128()
        while block := file.read(MEGABYTE):
            checksum.update(block)
        return checksum.hexdigest()
    return None
