import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image

from glyphwise.errors import InputError
from glyphwise.inputs import as_grey, as_grey_images

RAMP = np.arange(256, dtype=np.uint8).reshape(16, 16)


def test_bytes_are_not_copied():
    stack = np.stack([RAMP, RAMP.T])
    assert np.shares_memory(as_grey_images(stack), stack)
    assert as_grey_images([RAMP])[0] is RAMP


@pytest.mark.parametrize(
    "image",
    [
        RAMP.astype(int),
        RAMP / 255,
        RAMP / 127.5 - 1,
        RAMP / 255 * 16,
        RAMP * np.uint16(257),
        (RAMP - RAMP.mean()) / RAMP.std(),
        RAMP[..., None],
        np.dstack([RAMP] * 3),
    ],
)
def test_ranges_and_channels(image):
    np.testing.assert_array_equal(as_grey_images(image[None]), [RAMP])


@pytest.mark.parametrize(
    "batch",
    [RAMP.reshape(1, -1), [RAMP.ravel().tolist()], RAMP[None, None], iter([Image.fromarray(RAMP)])],
)
def test_layouts(batch):
    np.testing.assert_array_equal(as_grey_images(batch), [RAMP])


def test_long_mixed_list(tmp_path):
    Image.fromarray(RAMP).save(tmp_path / "ramp.png")
    images = [RAMP] * 1200
    images[1], images[300], images[600] = tmp_path / "ramp.png", RAMP // 128, RAMP.T
    images[1199] = RAMP > 127

    grey = as_grey_images(images)

    assert all(image.flags.c_contiguous for image in grey)
    np.testing.assert_array_equal([grey[0], grey[1], grey[600].T], [RAMP] * 3)
    np.testing.assert_array_equal([grey[300], grey[1199]], [RAMP // 128 * 255] * 2)
    assert images[300].max() == 1


@given(
    pixels=arrays(np.uint8, st.sampled_from([(3, 6, 7), (3, 6, 7, 2), (3, 6, 7, 3), (3, 6, 7, 4)])),
    divisors=arrays(np.uint8, 3, elements=st.sampled_from([1, 16, 128])),
    dtype=st.sampled_from([np.uint8, np.int64, np.float32, bool]),
)
def test_an_image_does_not_depend_on_its_batch(pixels, divisors, dtype):
    stack = np.ascontiguousarray((pixels.T // divisors).T, dtype)
    alone = [as_grey(image) for image in stack]
    np.testing.assert_array_equal(as_grey_images(stack), alone)
    np.testing.assert_array_equal(as_grey_images(list(stack)), alone)


@pytest.mark.parametrize(
    ("batch", "cause"),
    [
        (RAMP, r"pass \[image\]"),
        (np.zeros((28, 28, 3)), r"pass \[image\]"),
        ("page.png", "single path"),
        (7, "got int"),
        (np.full((1, 8, 8), np.nan), "finite"),
        (np.full((1, 8, 8), "a"), "numbers"),
        ([RAMP] * 300 + [RAMP[:0]], "image 300: .* empty"),
        (np.broadcast_to(np.uint8(0), (1, 20_000, 20_000)), "300 megapixels"),
    ],
)
def test_refusals(batch, cause):
    with pytest.raises(InputError, match=cause):
        as_grey_images(batch)
