"""A fusion method of one's own: `--set picture.fusion=film:Film`."""

from torch import Tensor, nn

from sightword.model.config import FusionConfig
from sightword.model.fusion import Fusion


class Film(Fusion):
    """The picture scales and shifts each dimension of the text."""

    def __init__(self, config: FusionConfig, width: int) -> None:
        super().__init__(config, width)
        self.scale_and_shift = nn.Linear(width, 2 * width)

    def mix(self, text: Tensor, picture: Tensor) -> tuple[Tensor, Tensor]:
        scale, shift = self.scale_and_shift(picture.mean(dim=1, keepdim=True)).chunk(2, dim=-1)
        offer = scale * text + shift
        return self.gate_input(text, offer).sigmoid(), offer
