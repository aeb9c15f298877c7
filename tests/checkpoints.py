"""Small random T5 and Marian checkpoints, written by transformers with the settings of the real ones."""

import io
import json
import random

import torch
from sentencepiece import SentencePieceProcessor, SentencePieceTrainer

from tests.tiny import LINES


def learn_pieces(path, lines, **ids):
    file = io.BytesIO()
    SentencePieceTrainer.train(
        sentence_iterator=iter(lines), model_writer=file, vocab_size=120, hard_vocab_limit=False,
        character_coverage=1.0, minloglevel=2, **ids,
    )  # fmt: skip
    path.write_bytes(file.getvalue())
    processor = SentencePieceProcessor(str(path))
    return processor.id_to_piece(list(range(processor.get_piece_size())))


def write_marian(folder, languages=()):
    """Returns the transformers model. Its ids differ from SentencePiece's, and pad comes last."""
    from transformers import MarianConfig, MarianMTModel

    folder.mkdir(parents=True, exist_ok=True)
    pieces = {*learn_pieces(folder / "source.spm", LINES[::2]), *learn_pieces(folder / "target.spm", LINES[1:])}
    pieces = sorted(pieces - {"<unk>", "<s>", "</s>"}) + [f">>{language}<<" for language in languages]
    random.Random(0).shuffle(pieces)
    pieces = ["</s>", "<unk>", *pieces, "<pad>"]
    (folder / "vocab.json").write_text(json.dumps({piece: n for n, piece in enumerate(pieces)}))
    pad = len(pieces) - 1
    config = MarianConfig(
        vocab_size=len(pieces), d_model=32, encoder_layers=2, decoder_layers=3, encoder_attention_heads=4,
        decoder_attention_heads=4, encoder_ffn_dim=48, decoder_ffn_dim=48, activation_function="swish",
        scale_embedding=True, pad_token_id=pad, decoder_start_token_id=pad, eos_token_id=0,
        forced_eos_token_id=None, max_position_embeddings=512,
    )  # fmt: skip
    model = MarianMTModel(config)
    randomise(model, keep="embed_positions")
    model.final_logits_bias.normal_(generator=torch.Generator().manual_seed(1))
    model.final_logits_bias[0, pad] = 50  # It would win every step, were it not banned.
    model.save_pretrained(folder)
    return model.eval()


def write_t5(folder, pad=0, end=1, unknown=2, **settings):
    from transformers import T5Config, T5ForConditionalGeneration

    folder.mkdir(parents=True, exist_ok=True)
    pieces = learn_pieces(folder / "spiece.model", LINES, pad_id=pad, eos_id=end, unk_id=unknown, bos_id=-1)
    sizes = {"d_model": 32, "d_kv": 12, "d_ff": 48, "num_heads": 4, "num_layers": 2, "num_decoder_layers": 3}
    ids = {"pad_token_id": pad, "eos_token_id": end, "decoder_start_token_id": pad}
    model = T5ForConditionalGeneration(T5Config(vocab_size=len(pieces), **sizes | ids | settings))
    if settings.get("tie_word_embeddings") is False:
        model.lm_head.weight = torch.nn.Parameter(model.lm_head.weight.clone())
    randomise(model)
    model.save_pretrained(folder)
    return model.eval()


@torch.no_grad()
def randomise(model, keep="nothing"):
    """The usual zeros and ones would hide a bias or norm that was not loaded."""
    generator = torch.Generator().manual_seed(0)
    for name, parameter in model.named_parameters():
        if keep not in name:
            parameter.normal_(1.0 if name.endswith("norm.weight") else 0.0, 0.25, generator=generator)
