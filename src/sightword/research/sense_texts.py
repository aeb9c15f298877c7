"""SigLIP 2's text side. Only building a lexicon needs it: translation reads the stored vectors."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from sightword.errors import UserError
from sightword.research.sentence_vectors import stored_vectors
from sightword.runtime.hub import REVISIONS
from sightword.runtime.int8 import convert_to_int8
from sightword.runtime.precision import choose_precision
from sightword.runtime.progress import progress
from sightword.runtime.storage import cache_folder
from sightword.runtime.workers import run_batches, worker_count
from sightword.vision.encoders import ENCODERS

# The model was trained on lower case padded to this length, and reads its summary off the last place.
TEXT_LENGTH = 64
BATCH_SIZE = 8
SAVED_TOGETHER = 256


def encode_texts(texts: Sequence[str], device: torch.device) -> np.ndarray:
    """-> unit vectors [texts, 768], comparable with those of the `siglip2` picture encoder. A stopped run resumes."""
    path, parts = cache_folder("sentence-vectors") / "siglip2.sqlite", []
    with progress("Encoding senses", len(texts)) as advance:
        for first in range(0, len(texts), SAVED_TOGETHER):
            parts.append(stored_vectors(path, texts[first : first + SAVED_TOGETHER], lambda new: _encode(new, device)))
            advance(len(parts[-1]))
    return np.concatenate(parts)


def _encode(texts: list[str], device: torch.device) -> np.ndarray:
    tokenizer, network = _load(device)
    padded = tokenizer([text.lower() for text in texts], padding="max_length", truncation=True, max_length=TEXT_LENGTH)

    @torch.inference_mode()
    def encode(tokens: torch.Tensor) -> np.ndarray:
        return functional.normalize(network(tokens).pooler_output.float()).cpu().numpy()

    batches = torch.tensor(padded.input_ids, device=device).split(BATCH_SIZE)
    return np.concatenate(run_batches(encode, batches, worker_count(device)))


@cache
def _load(device: torch.device) -> tuple[Any, Any]:
    from transformers import AutoTokenizer, SiglipTextModel
    from transformers.utils import logging

    logging.set_verbosity_error()  # It would list every weight of the picture side as unexpected.
    logging.disable_progress_bar()
    repository = ENCODERS["siglip2"].repository
    try:
        tokenizer, network = (
            kind.from_pretrained(repository, revision=REVISIONS.get(repository))
            for kind in (AutoTokenizer, SiglipTextModel)
        )
    except OSError as error:
        raise UserError(f"Could not download {repository} from huggingface.co: {error}") from error
    if choose_precision(device) == "int8":
        convert_to_int8(network)
    return tokenizer, network.to(device).eval()
