import pytest
import torch

from sightword.model.config import FusionConfig
from sightword.model.dropout import Dropout
from sightword.model.fusion import make_fusion


def plain_fusion(kind, fusion, text, features):
    picture = features @ fusion.projection.weight.T
    if kind == "gated":
        seen = picture.mean(0).expand_as(text)
    else:
        key, value = fusion.key_value.weight.chunk(2)
        scores = (text @ fusion.query.weight.T) @ (picture @ key.T).T / 8**0.5
        seen = scores.softmax(-1) @ (picture @ value.T)
    first, second = fusion.gate.weight.chunk(2, dim=1)
    gate = text @ first.T + seen @ second.T + fusion.gate.bias
    if kind == "selective":
        return (1 - gate.sigmoid()) * text + gate.sigmoid() * seen
    return text + (gate.tanh() if kind == "consqa" else gate.sigmoid()) * seen


@pytest.mark.parametrize("kind", ["consqa", "gated", "selective"])
def test_fusion_follows_its_equation_and_skips_lines_with_no_picture(kind):
    torch.manual_seed(0)
    fusion = make_fusion(FusionConfig(kind, "mae", grid=2, feature_width=12), width=8)
    text, features = torch.randn(2, 5, 8), torch.randn(2, 4, 12)
    fused = fusion(text, features, torch.tensor([True, False]))
    torch.testing.assert_close(fused[0], plain_fusion(kind, fusion, text[0], features[0]))
    assert torch.equal(fused[1], text[1])


def test_dropout_drops_its_share_everywhere_and_keeps_the_mean():
    torch.manual_seed(0)
    dropout = Dropout()
    dropout.rate = 0.3
    dropped = dropout(torch.ones(20001, 8))
    assert (dropped == 0).float().mean(0).tolist() == pytest.approx([0.3] * 8, abs=0.015)
    assert dropped.mean().item() == pytest.approx(1, abs=0.01)
    assert dropout.eval()(torch.ones(9)).tolist() == [1] * 9
