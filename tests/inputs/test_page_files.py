import numpy as np
import pytest
from PIL import Image

from glyphwise.inputs import find_images, read_pages
from glyphwise.inputs.page_files import file_pages


@pytest.mark.parametrize("side", [20, 300])
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.pdf", {}),
        ("a.tif", {}),
        ("a.tif", {"compression": "tiff_lzw"}),
        ("a.tif", {"big_tiff": True}),
    ],
)
def test_a_page_on_its_own_is_decoded_as_in_its_file(tmp_path, name, options, side):
    noise = np.random.default_rng(0).integers(0, 256, (3, side, side), np.uint8)
    first, *rest = map(Image.fromarray, noise)
    first.save(path := tmp_path / name, save_all=True, append_images=rest, **options)

    for page, grey in zip(file_pages(path), read_pages(path), strict=True):
        assert np.array_equal(page.grey(), grey)
        assert np.array_equal(page.portable().grey(), grey)


@pytest.mark.parametrize("folder", ["exif-orientation", "heic", "jpeg", "pdf", "tiff"])
def test_public_files_have_the_same_pages_in_grey_and_in_colour(shared_data, folder):
    for path in find_images(shared_data / "formats" / folder):
        for page, grey in zip(file_pages(path), read_pages(path), strict=True):
            assert np.array_equal(page.grey(), grey)
            assert page.picture().pixels.shape[:2] == grey.shape
