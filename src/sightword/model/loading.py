"""From a model's name to a model that is ready to translate."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from threading import Lock
from weakref import WeakValueDictionary

import torch

from sightword.errors import DownloadError, UserError
from sightword.model.config import LARGE_FROM_WIDTH, ModelConfig
from sightword.model.importing import find_checkpoint, import_network
from sightword.model.lora import add_lora, merge_lora
from sightword.model.pairs import T5, default_model
from sightword.model.quantising import cached_int8, file_stamps, to_int8
from sightword.model.saving import HEADER, WEIGHTS, Adapter, Model, read_header, read_network
from sightword.model.shipped import SHIPPED
from sightword.model.subwords import Subwords, Vocabulary
from sightword.model.token_ids import read_vocabulary, saved_token_ids
from sightword.model.transformer import Transformer
from sightword.runtime.devices import choose_device
from sightword.runtime.precision import choose_precision, int8_is_exact

DEFAULT = "default"

# The networks in use. Languages whose weights are the same share one.
_loaded: WeakValueDictionary[object, Transformer] = WeakValueDictionary()
# One network over each base. Adapters leave the embeddings and the output layer alone, so those are shared too.
_by_base: WeakValueDictionary[object, Transformer] = WeakValueDictionary()
_loading = Lock()


@dataclass(frozen=True)
class _Stored:
    """A model whose weights have not been read yet. The last of `files` is the base of any adapters."""

    config: ModelConfig
    vocabulary: Vocabulary
    files: tuple[Path, ...]
    read: Callable[[], Transformer]


def load_model(
    name: str | Path | None,
    source: str,
    target: str,
    device: str | torch.device = "cpu",
    precision: str = "auto",
) -> Model:
    """`name` is a shipped model, a folder or a hub repository; None is the pair's default.

    `precision` is auto, int8, bf16 or fp32. With fp32 the network is the caller's own, and can be trained.
    Any other is shared with the models that have the same weights.
    """
    place, name = choose_device(device), None if name == DEFAULT else name
    if precision not in ("auto", "int8", "bf16", "fp32"):
        raise UserError(f"Unknown precision {precision!r}. Use auto, int8, bf16 or fp32.")
    stored = _find_default(source, target) if name is None else _find(str(name), source, target)
    if precision == "fp32":
        network = _read(stored, place, precision)
    else:
        network = _shared(stored, place, choose_precision(place) if precision == "auto" else precision)
    return Model(network, stored.vocabulary, source, target, str(name or default_model(source, target)))


def model_for(model: str | Path | Model | None, source: str, target: str, device: str, precision: str) -> Model:
    """Like `load_model`, but a loaded model is checked and passed on."""
    if not isinstance(model, Model):
        return load_model(model, source, target, device, precision)
    _check_pair(model.name, (model.source, model.target), source, target)
    return model


def load_to_adapt(name: str, source: str, target: str, rank: int) -> tuple[Model, Adapter]:
    """The fp32 model with adapters of `rank`: its own if it is such an adapter, else new ones."""
    name = default_model(source, target) if name == DEFAULT else name
    folder = _own_folder(name)
    adapter = read_header(folder).adapter if folder else None
    if folder and adapter and adapter.rank == rank:
        vocabulary = _find_own(folder, name, source, target).vocabulary
        network = read_network(folder, _find(adapter.base, source, target).read())
        return Model(network, vocabulary, source, target, name), adapter
    model = load_model(name, source, target, precision="fp32")
    add_lora(model.network, rank)
    return model, Adapter(str(Path(name).resolve()) if Path(name).is_dir() else name, rank)


def _find_default(source: str, target: str) -> _Stored:
    for language in (source, target):
        if not re.fullmatch("[a-z]{2,3}", language):
            raise UserError(f"{language!r} is not a language code. Use one such as de, fr or es.")
    if source == target:
        raise UserError(f"The source and target languages are both {source}. Name two different ones.")
    try:
        return _find(default_model(source, target), source, target)
    except DownloadError as error:
        raise DownloadError(
            f"The default model from {source} to {target} cannot be loaded. {error}\n"
            "Its first use needs a connection, and OPUS-MT lacks some pairs (see huggingface.co/Helsinki-NLP). "
            "--model takes the folder or hub name of any T5 or Marian model; `sightword models` lists those "
            "that need no download."
        ) from error


def _own_folder(name: str) -> Path | None:
    return next((folder for folder in (Path(name), SHIPPED / name) if (folder / HEADER).exists()), None)


def _find(name: str, source: str, target: str) -> _Stored:
    if folder := _own_folder(name):
        return _find_own(folder, name, source, target)
    _check_pretrained_name(name, source, target)
    checkpoint = find_checkpoint(name, source, target)
    size = checkpoint.config.vocabulary_size
    vocabulary = read_vocabulary(checkpoint.folder, size, source, target, checkpoint.token_ids)
    return _Stored(checkpoint.config, vocabulary, (checkpoint.weights,), lambda: import_network(checkpoint))


def _check_pretrained_name(name: str, source: str, target: str) -> None:
    folder = Path(name)
    if (folder / "run.json").exists():
        raise UserError(f"The run in {name} has saved no model yet. Run its training command again to finish it.")
    if folder.exists() and not (folder / "config.json").exists():
        raise UserError(f"{name} is not a model's folder: it has neither {HEADER} nor config.json.")
    if not folder.exists() and not re.fullmatch(r"\w[\w.-]*/[\w.-]+|t5-\w+", name):
        raise UserError(
            f"There is no model {name}. Give a folder, a hub name such as {T5}, "
            "or one of those that `sightword models` lists."
        )
    pair = re.search(r"opus-mt-(?:tc-\w+-)?([a-z]{2})-([a-z]{2})$", name)
    if pair:
        _check_pair(name, (pair[1], pair[2]), source, target)


def _check_pair(name: str, pair: tuple[str, str], source: str, target: str) -> None:
    if source != pair[0] or target not in pair[1].split("+"):
        raise UserError(
            f"{name} translates from {pair[0]} to {pair[1].replace('+', ' and ')}, not from {source} to {target}. "
            "Choose those languages, or another model."
        )


def _find_own(folder: Path, name: str, source: str, target: str) -> _Stored:
    header = read_header(folder)
    _check_pair(name, (header.source, header.target), source, target)
    if not (folder / WEIGHTS).exists():
        raise UserError(f"{name} lacks its {WEIGHTS}.")
    if header.adapter:
        base = _find(header.adapter.base, source, target)
        files = (folder / WEIGHTS, *base.files)
        return _Stored(header.config, base.vocabulary, files, lambda: merge_lora(read_network(folder, base.read())))
    vocabulary: Vocabulary
    if (folder / Subwords.FILE).exists():
        vocabulary = Subwords.read(folder)
    elif any(folder.glob("*.spm")) or any(folder.glob("spiece.model")):
        vocabulary = read_vocabulary(folder, header.config.vocabulary_size, source, target, saved_token_ids(folder))
    else:
        raise UserError(f"{name} lacks its vocabulary, {Subwords.FILE}.")
    return _Stored(header.config, vocabulary, (folder / WEIGHTS,), lambda: read_network(folder))


def _shared(stored: _Stored, device: torch.device, precision: str) -> Transformer:
    def key() -> object:
        return file_stamps(stored.files), stored.config, device, precision

    with _loading:
        if (network := _loaded.get(key())) is None:
            network = _read(stored, device, precision)
            _loaded[key()] = network  # Reading may have replaced a damaged file.
            base = file_stamps(stored.files[-1:]), stored.config.tied_output, device, precision
            relative = _by_base.setdefault(base, network)
            network.embedding, network.output = relative.embedding, relative.output
    return network


def _read(stored: _Stored, device: torch.device, precision: str) -> Transformer:
    # New adapters and fusions draw weights that are then replaced. The caller's random numbers stay as they were.
    with torch.random.fork_rng(devices=[]):
        if precision != "int8":
            return stored.read().to(device, torch.bfloat16 if precision == "bf16" else torch.float32)
        if device.type != "cpu" or not int8_is_exact():
            raise UserError(f"int8 gives no exact results on this {device.type}. Use the precision auto.")
        if stored.config.width < LARGE_FROM_WIDTH:
            return to_int8(stored.read())
        return cached_int8(stored.read, stored.config, stored.files)
