"""A picture encoder of one's own: `--set picture.encoder=colours:Colours`."""

from torch import Tensor

from sightword.vision.encoders import PictureNetwork


class Colours(PictureNetwork):
    """A baseline that sees only the mean colour of each region."""

    width, size, largest_grid = 3, 28, 14

    def forward(self, pixels: Tensor) -> Tensor:
        return pixels
