import io
import os
import struct
import subprocess
import sys
import threading
import tracemalloc
import zlib

import cv2
import numpy as np
import pillow_heif
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageOps

from glyphwise.errors import InputError
from glyphwise.inputs import MAX_PAGES, as_grey, find_images, read_pages


def save(image, path, **options):
    if path.suffix == ".heic":
        pillow_heif.encode(image.mode, image.size, image.tobytes(), path, quality=95, **options)
    else:
        image.save(path, **options)
    return path


def refusal(path):
    with pytest.raises(InputError) as caught:
        list(read_pages(path))
    name, _, cause = str(caught.value).partition(": ")
    assert name == str(path) and "\n" not in cause
    return cause


def pdf(*objects, trailer=""):
    body, offsets = "%PDF-1.4\n", []
    for number, text in enumerate(["<</Type/Catalog/Pages 2 0 R>>", *objects], start=1):
        offsets.append(len(body))
        body += f"{number} 0 obj\n{text}\nendobj\n"
    size = len(offsets) + 1
    table = "".join(f"{offset:010} 00000 n \n" for offset in offsets)
    return (
        f"{body}xref\n0 {size}\n0000000000 65535 f \n{table}"
        f"trailer<</Size {size}/Root 1 0 R{trailer}>>\nstartxref\n{len(body)}\n%%EOF"
    ).encode()


def blank_pdf(count, box="0 0 72 144", extra="", trailer=""):
    kids = " ".join(f"{3 + index} 0 R" for index in range(count))
    pages = [f"<</Type/Page/Parent 2 0 R/MediaBox[{box}]{extra}>>"] * count
    return pdf(f"<</Type/Pages/Count {count}/Kids[{kids}]>>", *pages, trailer=trailer)


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".tif", ".webp", ".heic"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_page_is_turned_as_a_viewer_shows_it(tmp_path, page, orientation, suffix):
    stored, exif = Image.fromarray(page).convert("RGB"), Image.Exif()
    exif[0x0112] = orientation
    stored.info["exif"] = exif.tobytes()
    shown = np.asarray(ImageOps.exif_transpose(stored).convert("L"))

    grey = as_grey(save(stored, tmp_path / f"page{suffix}", exif=exif.tobytes()))

    assert grey.flags.c_contiguous and grey.flags.writeable
    np.testing.assert_array_equal(grey < 128, shown < 128)


def test_broken_exif_leaves_the_page_as_stored(tmp_path, page):
    path = save(Image.fromarray(page), tmp_path / "page.png", exif=b"Exif\0\0rubbish")
    np.testing.assert_array_equal(as_grey(path), page)


@pytest.mark.parametrize(
    "name",
    ["a.png", "A.JPG", "a b.bmp", "अंक.tiff", "a.webp", "a.heic", "a.gif", "a.pgm", "a.jp2"],
)
def test_formats_and_names(tmp_path, page, ink, name):
    save(Image.fromarray(page), tmp_path / name)
    [found] = find_images(tmp_path)
    [grey] = read_pages(found)

    assert grey.dtype == np.uint8
    np.testing.assert_array_equal(grey < 128, ink)


def test_content_counts_and_not_the_suffix(tmp_path, page):
    path = save(Image.fromarray(page), tmp_path / "page.pdf", format="PNG")
    np.testing.assert_array_equal(as_grey(path), page)


@pytest.mark.parametrize("mode", ["1", "P", "LA", "RGB", "RGBA", "CMYK", "I", "F"])
@pytest.mark.parametrize("negative", [False, True])
def test_modes_give_the_plain_page_and_keep_its_polarity(tmp_path, page, mode, negative):
    page = ~page if negative else page
    path = save(Image.fromarray(page).convert(mode), tmp_path / "page.tif")
    np.testing.assert_array_equal(as_grey(path), page)


@pytest.mark.parametrize("suffix", [".png", ".tif"])
@pytest.mark.parametrize("channels", [1, 3])
@pytest.mark.parametrize("bits", [12, 16])
def test_deep_images_are_scaled_and_not_clipped(tmp_path, ink, bits, channels, suffix):
    deep = (np.where(ink, 0.2, 0.9) * 2**bits).astype(np.uint16)
    path = tmp_path / f"page{suffix}"
    cv2.imwrite(str(path), np.dstack([deep] * channels))
    np.testing.assert_allclose(as_grey(path), np.where(ink, 51, 230), atol=8)


@pytest.mark.parametrize("colour", [0, 255])
def test_ink_only_in_alpha(tmp_path, page, colour):
    pixels = np.dstack([np.full_like(page, colour)] * 3 + [~page])
    np.testing.assert_array_equal(as_grey(save(Image.fromarray(pixels), tmp_path / "a.png")), page)


def test_transparent_palette_entry_is_paper(tmp_path, ink, page):
    image = Image.frombytes("P", ink.shape[::-1], ink.tobytes())
    image.putpalette([0] * 6)
    np.testing.assert_array_equal(as_grey(save(image, tmp_path / "a.png", transparency=0)), page)


def test_transparent_margin_takes_the_colour_of_the_sheet(page):
    sheet = np.minimum(page, 200)
    grey = as_grey(np.pad(np.dstack([sheet, np.full_like(page, 255)]), ((20,), (20,), (0,))))
    np.testing.assert_array_equal(grey, np.pad(sheet, 20, constant_values=200))


@pytest.mark.parametrize("copies", [1, 12])
@pytest.mark.parametrize(
    ("pen", "paper"),
    [
        ((255, 255, 0), (255, 255, 255)),
        ((220, 30, 30), (240, 240, 235)),
        ((0, 0, 255), (0, 0, 0)),
        ((0, 0, 255), (255, 255, 0)),
    ],
)
def test_coloured_pens_stand_out(ink, pen, paper, copies):
    ink = np.tile(ink[::2, ::2], (copies, copies))
    grey = as_grey(Image.fromarray(np.where(ink[..., None], pen, paper).astype(np.uint8)))

    assert np.ptp(grey[~ink]) == 0
    assert np.abs(grey[ink].astype(int) - grey[0, 0]).min() > 150


@pytest.mark.parametrize("scale", [1, 3])
@pytest.mark.parametrize("desk", [(150, 80, 30), (20, 60, 190), (50, 50, 50)])
def test_a_yellow_pen_stands_out_beside_the_desk_and_leaves_no_seam(desk, scale):
    photo = np.full((600, 800, 3), desk, np.uint8)
    photo[100:500, 130:670] = 220
    photo[115:160, 145:650:30, 2] = photo[115:160, 146:650:30, 2] = 40
    photo = photo.repeat(scale, 0).repeat(scale, 1)
    ink, paper = (photo == (220, 220, 40)).all(2), (photo == 220).all(2)

    grey = as_grey(photo)

    assert grey[ink].max() < 100 and grey[paper].min() > 200
    assert np.ptp(grey[~ink & ~paper]) < 8


@pytest.mark.parametrize("suffix", [".tif", ".pdf"])
def test_pages_come_in_order_and_one_at_a_time(tmp_path, page, suffix):
    large = page.repeat(4, 0).repeat(4, 1)
    pages = [np.roll(large, 32 * number, 1) for number in range(20)]
    first, *rest = map(Image.fromarray, pages)
    path = save(first, tmp_path / f"pages{suffix}", save_all=True, append_images=rest)
    next(read_pages(path))  # Imports do not count.

    tracemalloc.start()
    for grey, expected in zip(read_pages(path), pages, strict=True):
        assert np.array_equal(grey < 128, expected < 128)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()

    assert peak < 15 * large.size
    with pytest.raises(InputError, match="several pages"):
        as_grey(path)


def test_drawn_pdf_page_is_turned_and_bounded(tmp_path):
    path = tmp_path / "page.pdf"
    path.write_bytes(blank_pdf(1, "0 0 720 360", "/Rotate 90"))
    assert as_grey(path).shape == (2000, 1000)
    path.write_bytes(blank_pdf(1, "0 0 14400 14400"))
    assert as_grey(path).shape == (4000, 4000)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_pipe(tmp_path):
    noise = np.random.default_rng(0).integers(0, 256, (400, 400), np.uint8)
    content = save(Image.fromarray(noise), tmp_path / "a.png").read_bytes()
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_bytes, args=[content], daemon=True).start()
    np.testing.assert_array_equal(as_grey(pipe), noise)


@pytest.mark.parametrize("suffix", [".png", ".jpg", ".bmp", ".tif", ".webp", ".heic", ".pdf"])
def test_truncated_file(tmp_path, page, suffix):
    path = save(Image.fromarray(page), tmp_path / f"page{suffix}")
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    assert "truncated" in refusal(path)


@pytest.mark.parametrize("compression", ["raw", "tiff_lzw"])
def test_truncated_tiff_never_just_loses_pages(tmp_path, page, compression, capfd):
    image, path = Image.fromarray(page[::8, ::8]), tmp_path / "pages.tif"
    save(image, path, save_all=True, append_images=[image] * 2, compression=compression)
    whole = path.read_bytes()
    for length in range(8, len(whole) - 32, 7):
        path.write_bytes(whole[:length])
        assert "truncated" in refusal(path)
    assert capfd.readouterr().err == ""


def test_other_faults_are_named(tmp_path):
    path = tmp_path / "page.png"
    assert refusal(path) == "no such file"
    assert "holds no images" in refusal(tmp_path)
    lock = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'ab' * 32}>/U<{'cd' * 32}>>>/ID[<00><00>]"
    for content, cause in [
        (b"", "is empty"),
        (b"Dear reader,", "not an image"),
        (b"%!PS-Adobe-3.0 EPSF-3.0\n", "not an image"),
        (b"\0\0\0\x18ftypmp42\0\0\0\0", "not an image"),
        (blank_pdf(1, trailer=lock), "locked"),
    ]:
        path.write_bytes(content)
        assert cause in refusal(path)


@pytest.mark.parametrize(
    ("side", "cause"),
    [(17_000, "truncated"), (17_400, "300 megapixels"), (10**5, "300 megapixels")],
)
def test_size_is_judged_by_the_header_alone(tmp_path, page, side, cause):
    pillow_limit = Image.MAX_IMAGE_PIXELS
    path = save(Image.fromarray(page), tmp_path / "page.png")
    content = path.read_bytes()
    header = b"IHDR" + struct.pack(">II", side, side) + content[24:29]
    path.write_bytes(content[:12] + header + struct.pack(">I", zlib.crc32(header)) + content[33:60])

    assert cause in refusal(path)
    assert pillow_limit == Image.MAX_IMAGE_PIXELS


def test_too_many_pages_are_refused_before_the_first(tmp_path):
    fields = [(256, 1), (257, 1), (258, 8), (262, 1), (273, 0), (279, 1)]
    page = b"\6\0" + b"".join(struct.pack("<HHII", tag, 4, 1, value) for tag, value in fields)
    links = [8 + (len(page) + 4) * number for number in range(1, MAX_PAGES + 1)]
    tiff = b"II*\0\x08\0\0\0" + b"".join(page + struct.pack("<I", link) for link in [*links, 0])
    for content in (tiff, blank_pdf(MAX_PAGES + 1)):
        (tmp_path / "book").write_bytes(content)
        with pytest.raises(InputError, match="10,000 pages"):
            next(read_pages(tmp_path / "book"))


@pytest.mark.parametrize("form", ["PNG", "JPEG", "BMP", "TIFF", "WEBP", "GIF"])
@given(changes=st.dictionaries(st.integers(0, 400), st.integers(0, 255), max_size=4))
def test_damage_gives_a_page_or_one_line(tmp_path_factory, form, changes):
    stream = io.BytesIO()
    Image.radial_gradient("L").resize((16, 16)).convert("RGB").save(stream, form)
    content = bytearray(stream.getvalue())
    for place, value in changes.items():
        content[place % len(content)] = value
    path = tmp_path_factory.getbasetemp() / "damaged"
    path.write_bytes(content)
    try:
        assert {(grey.ndim, grey.dtype.name) for grey in read_pages(path)} == {(2, "uint8")}
    except InputError:
        assert refusal(path)


def test_folders_are_listed_naturally_and_without_litter(tmp_path):
    wanted = ["p2.JPG", "p10.png", "sub/p1.pdf"]
    for name in [*wanted, "._p2.JPG", "Thumbs.db", "notes.txt", "__MACOSX/p3.png"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "sub" / "loop").symlink_to(tmp_path)

    found = find_images([tmp_path, tmp_path / "missing.png"])

    assert found == [tmp_path / name for name in [*wanted, "missing.png"]]


def test_a_png_loads_no_other_decoder(tmp_path, page):
    path = save(Image.fromarray(page), tmp_path / "page.png")
    script = "import sys, glyphwise.inputs as i; i.as_grey(sys.argv[1]); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script, path], text=True).split()
    assert not {"pypdfium2", "pillow_heif", "scipy", "sklearn"} & set(modules)


def test_public_format_samples(shared_data):
    folder = shared_data / "formats"
    counts = {path.name: len(list(read_pages(path))) for path in find_images(folder)}
    assert {name for name in counts if counts[name] != 1} == {"g4-multi.tiff", "multipage.tiff"}
    upright, *turned = map(as_grey, find_images(folder / "exif-orientation"))
    assert max(cv2.absdiff(upright, grey).mean() for grey in turned) < 5


def test_what_is_no_image_at_all_is_called_by_its_type():
    with pytest.raises(InputError, match="a path, a PIL image or an array, got bytes"):
        as_grey(b"\x89PNG")
