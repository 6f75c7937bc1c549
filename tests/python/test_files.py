import io
import os
import signal
from pathlib import Path

import numpy as np
import pytest
import texel
from PIL import Image, ImageCms, ImageOps


def saved_files(noise, count):
    paths = [Path(f"{i}.jpg") for i in range(count)]
    for i, path in enumerate(paths):
        Image.fromarray(np.roll(noise, i, 0)).save(path)
    return paths


@pytest.mark.parametrize("extension", ["png", "webp", "tif", "bmp"])
def test_pillow_reads_what_is_saved(noise, extension):
    path = Path(f"a.{extension}")
    texel.save(path, noise[::-1], lossless=True)
    np.testing.assert_array_equal(Image.open(path), noise[::-1])
    assert texel.encode(extension, noise[::-1], lossless=True) == path.read_bytes()
    with pytest.raises(texel.Error, match="overwrite"):
        texel.save(path, noise)


def test_a_photograph_comes_upright(noise):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(noise).save("a.jpg", exif=exif)
    expected = ImageOps.exif_transpose(Image.open("a.jpg"))
    np.testing.assert_array_equal(texel.load("a.jpg"), expected)
    np.testing.assert_array_equal(texel.decode(Path("a.jpg").read_bytes()), expected)


def test_colours_come_as_srgb(noise):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"____").replace(b"gXYZ", b"rXYZ").replace(b"____", b"gXYZ")
    Image.fromarray(noise).save("a.png", icc_profile=swapped)
    expected = ImageCms.profileToProfile(
        Image.fromarray(noise), io.BytesIO(swapped), io.BytesIO(srgb)
    )
    np.testing.assert_allclose(texel.load("a.png").astype(int), expected, atol=1)
    np.testing.assert_array_equal(texel.load("a.png", keep_colours=True), noise)


def test_a_palette_and_signed_numbers_come_as_what_they_mean(noise):
    indexed = Image.fromarray(noise).quantize(16)
    indexed.save("a.png")
    np.testing.assert_array_equal(texel.load("a.png"), indexed.convert("RGB"))
    heights = noise[..., 0].astype(np.int32) * 9 - 400
    Image.fromarray(heights).save("a.tif")
    np.testing.assert_array_equal(texel.load("a.tif"), heights)


def test_a_batch_is_one_array_in_the_order_given(noise):
    paths = saved_files(noise, 9)
    Image.fromarray(noise[..., 0].astype(np.uint16) * 257).save("deep.png")
    seen = []
    batch = texel.load_batch(
        iter([*paths, "deep.png"]),
        "--channels 3",
        dtype=np.uint8,
        progress=lambda done, total: seen.append((done, total)),
    )
    np.testing.assert_array_equal(batch[:9], [np.asarray(Image.open(path)) for path in paths])
    np.testing.assert_array_equal(batch[9], noise[..., [0, 0, 0]])
    assert seen == [(done, 10) for done in range(1, 11)]


def test_a_batch_names_the_file_that_fails(noise):
    paths = saved_files(noise, 5)
    paths[3].write_bytes(paths[3].read_bytes()[:900])
    with pytest.raises(texel.Error, match=r"^3\.jpg: "):
        texel.load_batch(paths)
    with pytest.raises(texel.Error, match=r"caf\\xe9\.jpg"):
        texel.load_batch([os.fsdecode(b"caf\xe9.jpg")])


def test_a_callback_or_ctrl_c_stops_a_batch(noise):
    paths = saved_files(noise, 1) * 5000
    with pytest.raises(texel.Cancelled):
        texel.load_batch(paths, progress=lambda done, total: False)
    seen = []

    def interrupt(done, total):
        seen.append(done)
        if done == 1:
            os.kill(os.getpid(), signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        texel.load_batch(paths, progress=interrupt)
    assert len(seen) < len(paths)


def test_convert_takes_the_options_of_the_command(noise):
    paths = saved_files(noise, 2)
    outcomes = texel.convert(paths, "site", "--widths 16,32 --format webp")
    assert [(made.input, made.width, made.status) for made in outcomes] == [
        (path, width, "ok") for path in paths for width in (16, 32)
    ]
    assert all(Image.open(made.output).size == (made.width, made.height) for made in outcomes)
    assert texel.convert("0.jpg", "1.jpg")[0].status == "failed"
