"""Files of pretrained models, from a folder or from huggingface.co."""

import hashlib
import re
from pathlib import Path

from sightword.errors import DownloadError
from sightword.runtime.progress import log

# The commits that Sightword was measured with. Any other repository is fetched from its main branch.
REVISIONS = {
    "facebook/vit-mae-base": "25b184bea5538bf5c4c852c79d221195fdd2778d",
    "google-t5/t5-base": "a9723ea7f1b39c1eae772870f3b547bf6ef7e6c1",
    "google-t5/t5-small": "df1b051c49625cf57a3d0d8d3863ed4d13564fe4",
    "google/siglip2-base-patch16-224": "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2",
    "google/vit-base-patch16-224": "3f49326eb077187dfe1c2a2bb15fbd74e6ab91e3",
    "microsoft/resnet-50": "34c2154c194f829b11125337b98c8f5f9965ff19",
    "sentence-transformers/all-mpnet-base-v2": "e8c3b32edf5434bc2275fc9bab85f82640a19130",
}


class NotOnHubError(DownloadError):
    """The hub answered that the repository has no such file."""


def pretrained_file(repository: str, name: str) -> Path:
    """A file of a model folder or hub repository. A file downloaded before needs no network."""
    return local_file(repository, name) or _download(repository, name)


def local_file(repository: str, name: str) -> Path | None:
    if Path(repository).is_dir():
        return Path(repository) / name

    from huggingface_hub import constants

    # The cache's documented layout. The client's own lookup would first import its HTTP library.
    snapshots = Path(constants.HF_HUB_CACHE, f"models--{repository.replace('/', '--')}", "snapshots")
    if repository in REVISIONS and (pinned := snapshots / REVISIONS[repository] / name).is_file():
        return pinned

    from huggingface_hub import try_to_load_from_cache

    try:
        cached = try_to_load_from_cache(repository, name, revision=REVISIONS.get(repository))
    except ValueError:  # The name is malformed, which the download will report.
        return None
    return Path(cached) if isinstance(cached, str) else None


def intact_file(repository: str, name: str) -> Path:
    """`pretrained_file`, fetched again if it is damaged. The hub's cache names large files by their SHA-256."""
    path = pretrained_file(repository, name)
    expected = path.resolve().name
    if not Path(repository).is_dir() and re.fullmatch("[0-9a-f]{64}", expected):
        with path.open("rb") as file:
            found = hashlib.file_digest(file, "sha256").hexdigest()
        if found != expected:
            log.warning("%s is damaged.", path)
            return _download(repository, name, again=True)
    return path


def _download(repository: str, name: str, again: bool = False) -> Path:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import RemoteEntryNotFoundError

    log.info("Downloading %s of %s", name, repository)
    try:
        return Path(hf_hub_download(repository, name, revision=REVISIONS.get(repository), force_download=again))
    except Exception as error:  # The hub raises its own errors and those of two transfer libraries.
        kind = NotOnHubError if isinstance(error, RemoteEntryNotFoundError) else DownloadError
        reason = str(error).partition("\n")[0]
        raise kind(f"Could not download {name} of {repository} from huggingface.co: {reason}") from error
