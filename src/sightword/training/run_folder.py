"""A run's folder: its settings, log and checkpoints, beside the model it has made."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from safetensors import SafetensorError, safe_open
from torch import Tensor

from sightword.errors import UserError
from sightword.model import saving, token_ids
from sightword.model.shipped import RENAMED
from sightword.model.subwords import Subwords
from sightword.runtime.storage import check_format, replacing
from sightword.runtime.tensor_files import save_tensors
from sightword.training.recipe import Recipe, recipe_from

FORMAT = 2  # no longer trains the strength of a fusion that it was given, and has other shipped models to start from


@dataclass
class Position:
    """How far a run has come."""

    step: int = 0
    epoch: int = 0  # finished epochs
    batch: int = 0  # finished batches of the next one
    seconds: float = 0.0
    log_bytes: int = 0
    validation_bleu: list[float] = field(default_factory=list)  # one for each finished epoch
    finished: bool = False

    @property
    def best_epoch(self) -> int:
        """The latest of the epochs that scored best, counted from 1."""
        return max(zip(self.validation_bleu, range(1, self.epoch + 1), strict=True))[1]


@dataclass(frozen=True)
class RunDescription:
    source: str
    target: str
    data_fingerprint: str
    recipe: Recipe

    def flat(self) -> dict[str, Any]:
        return {"--from": self.source, "--to": self.target, **self.recipe.settings()}


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.description_file = path / "run.json"
        self.metrics = path / "metrics.jsonl"
        self.checkpoints = path / "checkpoints"
        self.latest = self.checkpoints / "latest.safetensors"
        self.questions = self.checkpoints / "questions.jsonl"
        self.answer_decoder = self.checkpoints / "answer-decoder.safetensors"

    @contextmanager
    def claimed(self, description: RunDescription) -> Iterator[None]:
        """Start a run here, or go on with the same one. Anything else is refused."""
        if self.description_file.exists():
            self._check_same(description)
        else:
            self._check_free()
        self._check_inputs(description.recipe)
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(self.path / ".run.lock").acquire(timeout=0)
        except Timeout as error:
            raise UserError(f"Another process is training in {self.path}.") from error
        with lock:
            stored = {"format": FORMAT, **vars(description), "recipe": description.recipe.settings()}
            with replacing(self.description_file) as scratch:
                scratch.write_text(json.dumps(stored, indent=2) + "\n", "utf-8")
            if not self._has_model():
                self.checkpoints.mkdir(exist_ok=True)
            yield

    def description(self) -> RunDescription:
        try:
            stored = json.loads(self.description_file.read_bytes())
            check_format(version := stored.pop("format"), FORMAT, self.description_file, oldest=1)
            if version == 1 and (name := stored["recipe"].get("model.start_from")) in RENAMED:
                stored["recipe"]["model.start_from"] = RENAMED[name]
            return RunDescription(**stored | {"recipe": recipe_from(stored["recipe"])})
        except (json.JSONDecodeError, UnicodeDecodeError, AttributeError, KeyError, TypeError) as error:
            raise UserError(f"{self.description_file} does not describe a Sightword run.") from error

    def resume(self) -> tuple[Position, dict[str, Tensor]]:
        """The last checkpoint, if any. What was logged after it will be logged again, so it is cut off."""
        position = Position()
        state: dict[str, Tensor] = {}
        if self.latest.exists():
            state, metadata = read_tensors(self.latest)
            position = Position(**json.loads(metadata["position"]))
        elif self._has_model():
            # The log's last line says when the finished model was saved.
            if self.metrics.exists() and b'"saved_bleu"' in self.metrics.read_bytes():
                return Position(finished=True), state
            raise UserError(
                f"{self.path} holds a model, but its checkpoints are gone, so the run cannot resume. "
                f"To train on from that model, choose another --out and add --set model.start_from={self.path}."
            )
        with self.metrics.open("ab") as file:
            file.truncate(min(position.log_bytes, file.tell()))
        return position, state

    def checkpoint(self, position: Position, state: dict[str, Tensor], keep_epochs: set[int]) -> None:
        position.log_bytes = self.metrics.stat().st_size
        write_tensors(self.latest, state, position=json.dumps(asdict(position)))
        keep = {self.epoch_file(epoch) for epoch in keep_epochs}
        for path in {*self.checkpoints.glob("epoch-*.safetensors"), *self.checkpoints.glob(".*.partial")} - keep:
            path.unlink()

    def epoch_file(self, epoch: int) -> Path:
        return self.checkpoints / f"epoch-{epoch}.safetensors"

    def log(self, **values: Any) -> None:
        with self.metrics.open("a", encoding="utf-8") as file:
            print(json.dumps(values), file=file)

    def _has_model(self) -> bool:
        return (self.path / saving.WEIGHTS).exists()

    def _check_inputs(self, recipe: Recipe) -> None:
        for name in (recipe.data.questions, recipe.data.extra, recipe.picture.features, recipe.picture.feature_names):
            path = Path(name).resolve()
            if name and (path.is_relative_to(self.checkpoints.resolve()) or path == self.metrics.resolve()):
                raise UserError(f"The run would overwrite {name}, which is an input. Move it, or choose another --out.")

    def _check_free(self) -> None:
        model_files = [self.path / name for name in (saving.HEADER, saving.WEIGHTS, Subwords.FILE, token_ids.FILE)]
        pretrained_vocabulary = [*self.path.glob("*.spm"), *self.path.glob("*.model"), *self.path.glob("vocab.json")]
        for path in (self.metrics, self.checkpoints, *model_files, *pretrained_vocabulary):
            if path.exists():
                raise UserError(f"{self.path} holds {path.name} but no run to resume. Choose another --out.")

    def _check_same(self, wanted: RunDescription) -> None:
        stored = self.description()
        before, now = stored.flat(), wanted.flat()
        changes = [f"{name} was {before[name]!r}" for name in now if before[name] != now[name]]
        if not changes and stored.data_fingerprint != wanted.data_fingerprint:
            changes = ["its data was different"]
        # A run that failed before its first checkpoint has nothing to lose, and its settings may be the fault.
        if changes and (self.latest.exists() or self._has_model()):
            raise UserError(f"{self.path} holds another run ({'; '.join(changes)}). Choose another --out.")


def write_tensors(path: Path, tensors: dict[str, Tensor], **metadata: str) -> None:
    copies = {name: tensor.to("cpu", copy=True) for name, tensor in tensors.items()}
    save_tensors(path, copies, {"format": str(FORMAT), **metadata})


def read_tensors(path: Path) -> tuple[dict[str, Tensor], dict[str, str]]:
    try:
        with safe_open(path, "pt") as file:
            metadata = file.metadata() or {}
            check_format(metadata.get("format"), FORMAT, path, oldest=1)
            return {name: file.get_tensor(name).clone() for name in file.keys()}, metadata  # noqa: SIM118
    except SafetensorError as error:
        raise UserError(f"{path} is damaged: {error}") from error
