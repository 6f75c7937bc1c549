import pickle
import sys
import threading
import tracemalloc

import numpy as np
import pytest
import texel
from PIL import Image


def test_resizing_agrees_with_pillow(noise):
    grey = noise[..., 0].astype(np.float32)
    expected = Image.fromarray(grey).resize((32, 24), Image.Resampling.LANCZOS)
    np.testing.assert_allclose(texel.apply(grey, "--resize 50%"), expected, atol=1e-3)


@pytest.mark.parametrize(("dtype", "white"), [(np.uint8, 255), (np.uint16, 65535), (np.float32, 1)])
def test_any_stride_gives_the_same_pixels(noise, dtype, white):
    image = (noise / 255 * white).astype(dtype)
    random = np.random.default_rng(2)
    views = [image.transpose(1, 0, 2), image[..., ::-1], np.broadcast_to(image[0], image.shape)]
    for _ in range(30):
        rows, columns = (
            slice(random.integers(20, 40), None, random.choice([-2, -1, 1, 1, 3])) for _ in range(2)
        )
        views.append(image[rows, columns])
    for view in views:
        result = texel.apply(view, "--invert")
        assert result.dtype == dtype
        np.testing.assert_array_equal(result, white - view)


def test_rows_are_read_and_written_in_place():
    image = np.zeros((2000, 1000, 3), np.uint8)
    out = np.zeros_like(image)
    region = out[::2, 5:505]
    tracemalloc.start()
    assert texel.apply(image[::-2, :500], "--invert", out=region) is region
    assert tracemalloc.get_traced_memory()[1] < region.size / 10
    tracemalloc.stop()
    assert region.min() == 255
    assert np.count_nonzero(out) == region.size


def test_grey_keeps_its_axes(noise):
    assert texel.apply(noise, "--gray").shape == (48, 64)
    assert texel.apply(noise[..., :1], "").shape == (48, 64, 1)


def test_mistakes_are_named(noise):
    with pytest.raises(TypeError, match="float32"):
        texel.apply(noise / 255, "--invert")
    with pytest.raises(TypeError, match="byte order"):
        texel.apply(noise.astype(">u2"), "--invert")
    with pytest.raises(ValueError, match="channels"):
        texel.apply(noise.transpose(2, 0, 1), "--invert")
    with pytest.raises(texel.UsageError, match="SIGMA"):
        texel.apply(noise, "--blur -1")
    with pytest.raises(texel.Error, match="64x48"):
        texel.apply(noise, "--invert", out=noise[1:])
    with pytest.raises(texel.NoDeviceError):
        texel.Engine("no such device")


def test_methods_build_what_text_does(noise):
    built = (
        texel.Pipeline()
        .resize(64, 48)
        .cover((40, 30))
        .zoom(2, 5, "6%")
        .crop(30, 20, -1, 2)
        .convolve(np.array([[1, 2, 1], [0, 1, 0], [1, 2, 1]]))
        .sharpen(1.5, 2)
        .threshold("otsu")
        .background((255, 0, 0))
        .no_enlarge()
        .then("--gray")
    )
    text = (
        "--resize 64x48 --cover 40x30 --zoom 2@5,6% --crop 30x20-1+2 --convolve 1,2,1;0,1,0;1,2,1 "
        "--sharpen 1.5,2 --threshold otsu --background red --no-enlarge"
    )
    assert built == texel.Pipeline(text).then("--gray") == pickle.loads(pickle.dumps(built))
    covered = texel.apply(noise, texel.Pipeline().overlay(noise[::-1]))
    np.testing.assert_array_equal(covered, noise[::-1])


def test_other_threads_run_meanwhile(noise):
    # With so long an interval, the main thread runs only if `apply` lets go of the GIL.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    calls = []

    def work():
        while len(calls) < 1000 and "main" not in calls:
            texel.apply(noise, "--invert")
            calls.append("worker")

    worker = threading.Thread(target=work)
    worker.start()
    calls.append("main")
    worker.join()
    sys.setswitchinterval(interval)
    assert calls.index("main") < 1000
