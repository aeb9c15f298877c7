"""SigLIP 2's text side. Only building a lexicon needs it: translation reads the stored vectors."""

from collections.abc import Sequence

import numpy as np
import torch
from torch.nn import functional

from sightword.errors import UserError
from sightword.runtime.precision import trains_in_bf16
from sightword.runtime.progress import progress
from sightword.vision.encoders import ENCODERS

# The model was trained on lower case padded to this length, and reads its summary off the last place.
TEXT_LENGTH = 64
BATCH_SIZE = 16


def encode_texts(texts: Sequence[str], device: torch.device) -> np.ndarray:
    """-> unit vectors [texts, 768], comparable with those of the `siglip2` picture encoder"""
    from transformers import AutoTokenizer, SiglipTextModel
    from transformers.utils import logging

    logging.set_verbosity_error()  # It would list every weight of the picture side as unexpected.
    logging.disable_progress_bar()
    repository = ENCODERS["siglip2"].repository
    dtype = torch.bfloat16 if trains_in_bf16(device) else torch.float32
    try:
        tokenizer = AutoTokenizer.from_pretrained(repository)
        network = SiglipTextModel.from_pretrained(repository, dtype=dtype).to(device).eval()
    except OSError as error:
        raise UserError(f"Could not download {repository} from huggingface.co: {error}") from error
    vectors = []
    with progress("Encoding senses", len(texts)) as advance, torch.inference_mode():
        for first in range(0, len(texts), BATCH_SIZE):
            batch = [text.lower() for text in texts[first : first + BATCH_SIZE]]
            padded = tokenizer(batch, padding="max_length", truncation=True, max_length=TEXT_LENGTH)
            pooled = network(torch.tensor(padded.input_ids, device=device)).pooler_output
            vectors.append(functional.normalize(pooled.float()).cpu().numpy())
            advance(len(batch))
    return np.concatenate(vectors)
