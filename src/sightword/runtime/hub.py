"""Files of pretrained models, from a folder or from huggingface.co."""

from pathlib import Path

from sightword.errors import UserError
from sightword.runtime.progress import log


def pretrained_file(repository: str, name: str) -> Path:
    """A file of a model folder or hub repository. A file downloaded before needs no network."""
    if Path(repository).is_dir():
        return Path(repository) / name

    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        cached = try_to_load_from_cache(repository, name)
        if isinstance(cached, str):
            return Path(cached)
        log.info("Downloading %s of %s", name, repository)
        return Path(hf_hub_download(repository, name))
    except Exception as error:  # The hub raises its own errors and those of two transfer libraries.
        reason = str(error).partition("\n")[0]
        raise UserError(f"Could not download {name} of {repository} from huggingface.co: {reason}") from error
