"""Picture features on disk, read a few rows at a time, and researchers' own .npy files of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import numpy as np
import torch
from torch import Tensor

from sightword.data.lines import read_lines
from sightword.data.pictures import CAPTION_NUMBER
from sightword.errors import UserError

Positions = Sequence[int] | np.ndarray | slice


def quantize(features: Tensor) -> tuple[Tensor, Tensor]:
    """[..., width] -> int8 [..., width] and float32 scales [...]

    The steps are even in the square root. A few of MAE's dimensions are a hundred times the rest, and
    even steps in the value itself would leave the rest only a handful of levels.
    """
    scales = features.abs().amax(-1).clamp_min(torch.finfo(torch.float32).tiny)
    roots = (features.abs() / scales[..., None]).sqrt().copysign(features)
    return (127 * roots).round().to(torch.int8), scales


def dequantize(values: Tensor, scales: Tensor) -> Tensor:
    roots = values.float() / 127
    return roots * roots.abs() * scales[..., None]


@dataclass(frozen=True)
class Features:
    """The features of a list of pictures: picture `i` is row `rows[i]` of a memory-mapped file."""

    values: np.ndarray  # [rows, vectors, width]
    scales: np.ndarray | None  # [rows, vectors], where the values are int8
    rows: np.ndarray  # [pictures]

    @property
    def vectors(self) -> int:
        return self.values.shape[1]

    @property
    def width(self) -> int:
        return self.values.shape[2]

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, positions: Positions) -> Tensor:
        """-> float32 [positions, vectors, width]"""
        if self.scales is not None:
            return dequantize(*self.quantized(positions))
        return torch.from_numpy(self.values[self.rows[positions]].astype(np.float32, order="C"))

    def quantized(self, positions: Positions = slice(None)) -> tuple[Tensor, Tensor]:
        """-> int8 [positions, vectors, width] and float32 scales [positions, vectors]"""
        if self.scales is None:
            return quantize(self[positions])
        rows = self.rows[positions]
        return torch.from_numpy(self.values[rows]), torch.from_numpy(self.scales[rows])


class FeatureFile:
    """An .npy array with one row for each line of a list of picture names."""

    def __init__(self, path: Path, name_list: Path) -> None:
        self.name_list = name_list
        self.values = _as_vectors(_map_array(path), path)
        names = [_bare_name(line) for line in read_lines(name_list) if line.strip()]
        if len(names) != len(self.values):
            raise UserError(f"{path} has {len(self.values):,} rows, but {name_list} has {len(names):,} names.")
        self.row_of: dict[str, int] = {}
        for row, name in enumerate(names):
            first = self.row_of.setdefault(name, row)
            if first != row and not np.array_equal(self.values[first], self.values[row]):
                raise UserError(f"{name_list} names {name} twice, for different rows of {path}.")
        self.by_file_name: dict[str, list[str]] = {}
        for name in self.row_of:
            self.by_file_name.setdefault(PurePosixPath(name).name, []).append(name)

    def __contains__(self, name: str) -> bool:
        return self._row(name) is not None

    def features_of(self, names: Sequence[str]) -> Features:
        """Joined by name, so the order of the file's rows does not matter."""
        rows = [self._row(name) for name in names]
        if None in rows:
            raise UserError(f"{self.name_list} does not list the picture {names[rows.index(None)]}.")
        return Features(self.values, None, np.array(rows, dtype=np.int64))

    def _row(self, name: str) -> int | None:
        """One side may give folders that the other leaves out, if no doubt remains."""
        name = _bare_name(name)
        if name in self.row_of:
            return self.row_of[name]
        matches = self.by_file_name.get(PurePosixPath(name).name, [])
        matches = [one for one in matches if one.endswith(f"/{name}") or name.endswith(f"/{one}")]
        if len(matches) > 1:
            raise UserError(f"In {self.name_list}, {name} could be {matches[0]} or {matches[1]}.")
        return self.row_of[matches[0]] if matches else None


def _bare_name(name: str) -> str:
    return CAPTION_NUMBER.sub("", name.strip().strip('"')).replace("\\", "/")


def _map_array(path: Path) -> np.ndarray:
    try:
        array = np.lib.format.open_memmap(path, mode="r")
    except ValueError as error:
        raise UserError(f"{path} is not a whole .npy array of numbers: {error}") from error
    if array.dtype.kind != "f":
        raise UserError(f"{path} holds {array.dtype} values, and features are floating-point.")
    return array


def _as_vectors(array: np.ndarray, path: Path) -> np.ndarray:
    """A view as [rows, vectors, width], of pooled vectors, patches or square convolutional maps."""
    match array.shape:
        case (_, _):
            return array[:, None]
        case (_, _, _):
            return array
        case (rows, channels, height, width) if height == width != channels:
            return array.reshape(rows, channels, -1).transpose(0, 2, 1)
        case (rows, height, width, channels) if height == width != channels:
            return array.reshape(rows, -1, channels)
    raise UserError(f"{path} has shape {array.shape}; expected [pictures, width] or [pictures, vectors, width].")
