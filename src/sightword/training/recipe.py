"""Recipes: every setting of a training run. `recipes/consqa.toml` explains each and holds the defaults."""

import difflib
import math
import tomllib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin

from sightword.data.lines import read_lines
from sightword.errors import UserError
from sightword.runtime.plugins import is_plugin_name

BUILT_IN = Path(__file__).parent / "recipes"
DEFAULTS = "consqa"

# A number's annotation is its range: the least value allowed, and the first that is too large.
Count = Annotated[int, 0, 2**31]
Size = Annotated[int, 1, 2**31]
Weight = Annotated[float, 0, math.inf]
Share = Annotated[float, 0, 0.99]

Settings = dict[str, Any]  # by dotted name: {"loss.alpha": 0.2}


@dataclass(frozen=True)
class ModelSettings:
    start_from: str
    lora_rank: Count
    subwords: Size
    width: Size
    feed_forward: Size
    heads: Size
    encoder_layers: Size
    decoder_layers: Size
    pre_norm: bool


@dataclass(frozen=True)
class PictureSettings:
    fusion: str
    encoder: str
    grid: Annotated[int, 2, 15]
    swapped: Share
    feature_dropout: Share
    features: str
    feature_names: str


@dataclass(frozen=True)
class MaskingSettings:
    nouns: Weight
    colours: Weight
    roles: Weight


@dataclass(frozen=True)
class LossSettings:
    label_smoothing: Share
    text_only: bool
    kl_weight: Weight
    kl_symmetric: bool
    questions: Literal["both", "source", "target", "none"]
    alpha: Weight
    beta: Weight
    consistency_start: Count


@dataclass(frozen=True)
class DataSettings:
    questions: str
    question_level: Literal["phrase", "word", "unsaid"]
    extra: str
    extra_per_line: Weight
    epochs_without_extra: Count
    subword_splitting: Share
    placeholders: Share
    hints: bool
    swapped_terms: Share
    longest: Size
    training_lines: Count
    validation_lines: Size


@dataclass(frozen=True)
class TrainingSettings:
    seed: Count
    epochs: Size
    batch_tokens: Size
    dropout: Share
    optimizer: Literal["muon", "adam"]
    rate: Weight
    schedule: Literal["linear", "inverse_sqrt"]
    warmup: Size
    weight_decay: Weight
    patience: Size
    average: Size
    best_epoch: bool
    keep_start: Share
    precision: Literal["auto", "bf16", "fp32"]
    save_int8: bool


@dataclass(frozen=True)
class Recipe:
    model: ModelSettings
    picture: PictureSettings
    masking: MaskingSettings
    loss: LossSettings
    data: DataSettings
    training: TrainingSettings

    def settings(self) -> Settings:
        return {f"{part}.{key}": value for part, values in vars(self).items() for key, value in vars(values).items()}


_SECTIONS: dict[str, Any] = {section.name: section.type for section in fields(Recipe)}
_KINDS: dict[str, Any] = {
    f"{name}.{field.name}": field.type for name, section in _SECTIONS.items() for field in fields(section)
}


def built_in_recipes() -> list[str]:
    return sorted(path.stem for path in BUILT_IN.glob("*.toml"))


def load_recipe(name: str, overrides: Sequence[str] = ()) -> Recipe:
    """A built-in recipe or a TOML file, with `key=value` overrides."""
    settings = _read(name, Path(), ())
    for override in overrides:
        key, equals, text = (part.strip() for part in override.partition("="))
        if not equals:
            raise UserError(f"--set takes key=value, such as training.epochs=20; got {override!r}.")
        key = _full_name(key, "--set")
        settings[key] = text
        if _KINDS[key] is not str:
            with suppress(tomllib.TOMLDecodeError):  # a bare word stays a string
                settings[key] = tomllib.loads(f"value = {text}")["value"]
    recipe = recipe_from(settings)
    _check_classes(recipe.picture)
    return recipe


def recipe_from(settings: Settings) -> Recipe:
    sections: dict[str, Settings] = {name: {} for name in _SECTIONS}
    for name, value in (_read(DEFAULTS, Path(), ()) | settings).items():
        section, key = name.split(".")
        sections[section][key] = _checked(name, value)
    recipe = Recipe(**{name: _SECTIONS[name](**values) for name, values in sections.items()})
    _check_together(recipe)
    return recipe


def _read(name: str, folder: Path, extended_by: tuple[Path, ...]) -> Settings:
    path = (BUILT_IN / f"{name}.toml" if name in built_in_recipes() else folder / name).resolve()
    if not path.is_file():
        raise UserError(f"{name} is neither a TOML file nor a built-in recipe ({', '.join(built_in_recipes())}).")
    if path in extended_by:
        raise UserError(f"{path} extends itself.")
    try:
        document = tomllib.loads("\n".join(read_lines(path)))
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"{path} is not valid TOML: {error}") from error
    if not document:
        raise UserError(f"{path} is empty: it sets nothing and extends no recipe.")
    parent = document.pop("extends", None)
    settings = _read(str(parent), path.parent, (*extended_by, path)) if parent else {}
    for section, values in document.items():
        named = {f"{section}.{key}": values[key] for key in values} if isinstance(values, dict) else {section: values}
        settings |= {_full_name(key, str(path)): value for key, value in named.items()}
    return settings


def _full_name(key: str, place: str) -> str:
    """`epochs` will do for `training.epochs`."""
    matches = [name for name in _KINDS if key.lower() in (name, name.split(".")[1])]
    if len(matches) == 1:
        return matches[0]
    near = matches or difflib.get_close_matches(key, _KINDS, cutoff=0.4)
    raise UserError(f"{place}: no setting is called {key!r}." + (f" Did you mean {' or '.join(near)}?" if near else ""))


def _checked(name: str, value: Any) -> Any:
    kind = _KINDS[name]
    if get_origin(kind) is Literal:
        fits, wanted = value in get_args(kind), "one of " + ", ".join(get_args(kind))
    elif get_origin(kind) is Annotated:
        number, least, limit = get_args(kind)
        fits = type(value) in (int, number) and least <= value < limit
        wanted = f"{'a whole' if number is int else 'a'} number, at least {least}"
        wanted += f" and below {limit}" if limit < 2**31 else ""
    else:
        fits, wanted = isinstance(value, kind), "true or false" if kind is bool else "a string"
    if not fits:
        raise UserError(f"{name} must be {wanted}; got {value!r}.")
    return value


def _check_classes(picture: PictureSettings) -> None:
    """Before any picture is encoded. A stored run's description is read without this, and so imports nothing."""
    from sightword.model.fusion import FUSIONS, fusion_class
    from sightword.vision.encoders import ENCODERS, encoder_spec

    for key, built_in, load in (("fusion", ["none", *FUSIONS], fusion_class), ("encoder", [*ENCODERS], encoder_spec)):
        if is_plugin_name(name := getattr(picture, key)):
            load(name)
        elif name not in built_in:
            raise UserError(f"picture.{key} must be one of {', '.join(built_in)}, or module:Class; got {name!r}.")


def _check_together(recipe: Recipe) -> None:
    model, picture = recipe.model, recipe.picture
    if model.width % model.heads or model.width % 2:
        raise UserError(f"model.width ({model.width}) must be even and a multiple of model.heads ({model.heads}).")
    if model.lora_rank and not model.start_from:
        raise UserError("model.lora_rank needs a model to adapt: set model.start_from.")
    if recipe.training.keep_start and not model.start_from:
        raise UserError("training.keep_start needs trained weights to keep: set model.start_from.")
    if picture.fusion == "none" and recipe.loss.questions != "none":
        raise UserError("Questions are about the picture: with picture.fusion=none, set loss.questions=none.")
    if picture.fusion == "none" and any(vars(recipe.masking).values()):
        raise UserError("Masked words are found in the picture: with picture.fusion=none, set no [masking].")
    if recipe.data.question_level == "unsaid" and recipe.loss.questions not in ("source", "none"):
        raise UserError("Unsaid answers have no translation: set loss.questions=source.")
    if bool(picture.features) != bool(picture.feature_names):
        raise UserError("picture.features and picture.feature_names go together: set both.")
