"""Pinned revisions, damaged downloads and downloads of a part, with a folder in the hub's place."""

import hashlib
import io
from types import SimpleNamespace

import huggingface_hub
import pytest
import torch
from huggingface_hub import constants
from safetensors.torch import load_file, save
from xxhash import xxh3_128

from sightword.errors import DownloadError
from sightword.model.importing import _find_weights
from sightword.model.pairs import T5
from sightword.research.sentence_vectors import DEFAULT_ENCODER
from sightword.runtime import partial_download
from sightword.runtime.hub import REVISIONS, intact_file, pretrained_file
from sightword.runtime.partial_download import WEIGHTS, Part, copy_tensors, weights_with
from sightword.vision.encoders import ENCODERS

TENSORS = {"text.weight": torch.ones(5000), "vision.bias": torch.arange(3.0), "vision.weight": torch.arange(700.0)}
CHECKPOINT = save(TENSORS)


class Counted(io.BytesIO):
    bytes_read = 0

    def read(self, size):
        self.bytes_read += size
        return super().read(size)


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """`hub.downloads` has the name and revision of each whole file, and `hub.opened` each file read in ranges."""
    hub = SimpleNamespace(downloads=[], opened=[], served=CHECKPOINT, reachable=True)

    def download(repository, name, revision, force_download):
        hub.downloads.append((name, revision))
        if not hub.reachable:
            raise ConnectionError("no route")
        folder = tmp_path / "hub" / f"models--{repository.replace('/', '--')}"
        blob, link = folder / hashlib.sha256(CHECKPOINT).hexdigest(), folder / "snapshots" / revision / name
        link.parent.mkdir(parents=True, exist_ok=True)
        if force_download or not blob.exists():
            blob.write_bytes(CHECKPOINT)
        if not link.exists():
            link.symlink_to(blob)
        return link

    def open_remote(address, *_, **__):
        assert REVISIONS[T5] in address
        hub.opened.append(Counted(hub.served))
        return hub.opened[-1]

    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path / "assets"))
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    monkeypatch.setattr(huggingface_hub, "HfFileSystem", lambda: SimpleNamespace(open=open_remote))
    monkeypatch.setattr(partial_download, "BYTES_PER_REQUEST", 1000)
    return hub


@pytest.fixture
def part():
    copy = io.BytesIO()
    copy_tensors(io.BytesIO(CHECKPOINT), "vision.", copy)
    return Part("vision.", xxh3_128(copy.getvalue()).hexdigest())


def test_the_default_models_are_pinned():
    assert {T5, DEFAULT_ENCODER, *(spec.repository for spec in ENCODERS.values())} <= REVISIONS.keys()


def test_the_pinned_revision_is_fetched_once_although_another_is_at_hand(hub, tmp_path):
    folder = tmp_path / "hub" / f"models--{T5.replace('/', '--')}"
    for path, content in ((folder / "refs" / "main", "newer"), (folder / "snapshots" / "newer" / WEIGHTS, "other")):
        path.parent.mkdir(parents=True)
        path.write_text(content)
    assert [pretrained_file(T5, WEIGHTS).read_bytes() for _ in range(2)] == [CHECKPOINT] * 2
    assert hub.downloads == [(WEIGHTS, REVISIONS[T5])]


def test_a_damaged_download_is_fetched_again(hub):
    intact_file(T5, WEIGHTS).write_bytes(bytes(len(CHECKPOINT)))
    assert [intact_file(T5, WEIGHTS).read_bytes() for _ in range(2)] == [CHECKPOINT] * 2
    assert len(hub.downloads) == 2


def test_a_failed_download_is_no_reason_to_fetch_a_pytorch_file(hub, tmp_path):
    hub.reachable = False
    with pytest.raises(DownloadError, match=rf"{WEIGHTS}.*no route"):
        _find_weights(T5, tmp_path)
    assert len(hub.downloads) == 1


def test_only_the_part_is_fetched_and_again_only_if_it_is_damaged(hub, part):
    path = weights_with(T5, part)
    assert weights_with(T5, part) == path and len(hub.opened) == 1
    path.write_bytes(path.read_bytes()[:-4] + b"oops")
    expected = {name: tensor for name, tensor in TENSORS.items() if name.startswith("vision.")}
    torch.testing.assert_close(load_file(weights_with(T5, part)), expected)
    assert hub.opened[0].bytes_read < len(CHECKPOINT) / 5 and not hub.downloads


def test_a_mirror_that_serves_wrong_ranges_gives_the_whole_file(hub, part, tmp_path):
    hub.served = CHECKPOINT[:-4] + b"oops"
    assert [weights_with(T5, part).read_bytes() for _ in range(2)] == [CHECKPOINT] * 2
    assert len(hub.opened) == 1 and not list((tmp_path / "assets" / "sightword").iterdir())
