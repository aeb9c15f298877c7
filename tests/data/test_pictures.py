import io

import numpy as np
import pytest
from PIL import ExifTags, Image

from sightword.data import pictures
from sightword.data.pictures import PictureError, open_picture, picture_digest, read_picture_list
from sightword.errors import UserError


def saved(image, kind, **options):
    content = io.BytesIO()
    image.save(content, kind, **options)
    return content.getvalue()


def half_black(size=(32, 16)):
    image = Image.new("RGB", size, "white")
    image.paste("black", (0, 0, size[0] // 2, size[1]))
    return image


def assert_alike(found, expected):
    assert (found.mode, found.size) == ("RGB", expected.size)
    assert np.abs(np.asarray(found, int) - np.asarray(expected, int)).mean() < 3


@pytest.mark.parametrize(
    ("kind", "mode"),
    [(kind, "RGB") for kind in ("JPEG", "PNG", "WEBP", "GIF", "TIFF", "BMP")]
    + [("JPEG", "CMYK"), ("JPEG", "L"), ("TIFF", "CMYK"), ("TIFF", "F"), ("PNG", "1"), ("PNG", "P")],
)
def test_every_format_and_mode_shows_the_same_picture(kind, mode):
    assert_alike(open_picture(saved(half_black().convert(mode), kind)), half_black())


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF"])
def test_a_rotated_photo_is_turned_upright(kind):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    content = saved(half_black().rotate(90, expand=True), kind, exif=exif)
    assert_alike(open_picture(content), half_black())
    assert_alike(open_picture(Image.open(io.BytesIO(content))), half_black())


@pytest.mark.parametrize("mode", ["RGBA", "LA", "P"])
def test_a_black_shape_on_transparent_black_shows_on_white(mode):
    image = Image.new("RGBA", (32, 16))
    image.paste("black", (0, 0, 16, 16))
    assert_alike(open_picture(saved(image.convert(mode), "PNG")), half_black())


@pytest.mark.parametrize("kind", ["PNG", "TIFF"])
def test_sixteen_bit_grey_is_scaled_not_clipped(kind):
    image = Image.fromarray(np.array([[0, 128 * 257, 65535]], np.uint16))
    assert np.asarray(open_picture(saved(image, kind)))[0, :, 0].tolist() == [0, 128, 255]


@pytest.mark.parametrize("size", [(1, 1), (500, 1)])
def test_extreme_shapes_open(size):
    assert open_picture(saved(Image.new("RGB", size), "JPEG"), size=224).size == size


def test_a_large_jpeg_is_decoded_small_but_no_smaller_than_asked():
    assert open_picture(saved(half_black((4000, 3000)), "JPEG"), size=224).size == (500, 375)


@pytest.mark.parametrize("problem", ["is damaged", "is empty", "is not a JPEG"])
def test_a_broken_picture_is_named(tmp_path, problem):
    whole = saved(Image.effect_noise((64, 64), 50), "JPEG")
    contents = {"is damaged": whole[: len(whole) // 2], "is empty": b"", "is not a JPEG": b"<svg/>"}
    (tmp_path / "bad.jpg").write_bytes(contents[problem])
    with pytest.raises(PictureError, match=rf"bad\.jpg {problem}"):
        open_picture(tmp_path / "bad.jpg", size=8)


def test_too_many_pixels_are_refused_from_the_header_alone():
    with pytest.raises(PictureError, match="9000×9000"):
        open_picture(saved(Image.new("1", (9000, 9000)), "PNG")[:100])


@pytest.mark.filterwarnings("error")
def test_pillows_own_warning_is_the_same_refusal_where_the_host_makes_it_an_error(monkeypatch):
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 10)
    with pytest.raises(PictureError, match="pixels"):
        open_picture(saved(Image.new("1", (4, 4)), "PNG"))


def test_too_many_bytes_are_refused(monkeypatch):
    monkeypatch.setattr(pictures, "MAX_PICTURE_BYTES", 50)
    with pytest.raises(PictureError, match="more than 50 bytes"):
        open_picture(saved(half_black(), "PNG"))


def test_the_digest_follows_content_not_names(tmp_path):
    content = saved(half_black(), "PNG")
    (tmp_path / "a.png").write_bytes(content)
    assert picture_digest(tmp_path / "a.png") == picture_digest(content) != picture_digest(content + b"0")
    assert picture_digest(half_black()) == picture_digest(half_black()) != picture_digest(half_black((16, 32)))


def test_a_list_names_pictures_beside_it_or_in_the_given_folder(tmp_path):
    listing = tmp_path / "list.txt"
    listing.write_text('a.jpg \n\n"sub\\b.jpg"\nc.jpg#17\n')
    assert list(read_picture_list(listing, None)) == [
        tmp_path / "a.jpg",
        None,
        tmp_path / "sub/b.jpg",
        tmp_path / "c.jpg",
    ]
    assert next(read_picture_list(listing, tmp_path / "other")) == tmp_path / "other" / "a.jpg"
    listing.write_text("a.jpg\nhttps://shop.example/b.jpg\n")
    with pytest.raises(UserError, match=r"line 2.*web address"):
        list(read_picture_list(listing, None))


@pytest.mark.parametrize(("on_disk", "named"), [("caf\xe9.png", "cafe\u0301.png"), ("cafe\u0301.png", "caf\xe9.png")])
def test_either_spelling_of_an_accent_finds_the_file(tmp_path, on_disk, named):
    (tmp_path / on_disk).touch()
    assert pictures.locate_picture(named, tmp_path).samefile(tmp_path / on_disk)
