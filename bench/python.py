"""Times the Python package beside its peers on all cores, and prints the ratios.

Usage: python.py PHOTOGRAPH... A time is the best of several turns.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import cykooz_resizer as fir
import numpy as np
import texel
import torch
import torchvision
from numpy.typing import NDArray
from PIL import Image, ImageFilter
from torchvision.transforms.v2 import functional as tv

Pixels = NDArray[Any]
Work = Callable[[], object]

CORES = len(os.sched_getaffinity(0))
TURNS = 5
POOL = ThreadPoolExecutor(CORES)


def seconds(work: Work) -> float:
    start = time.perf_counter()
    calls = 0
    while (taken := time.perf_counter() - start) < 0.1:
        work()
        calls += 1
    return taken / calls


def race(
    name: str, ours: Work, peers: dict[str, Work], known: dict[str, float] | None = None
) -> None:
    contenders = {"texel": ours, **peers}
    turns = [{who: seconds(work) for who, work in contenders.items()} for _ in range(TURNS)]
    best = {who: min(turn[who] for turn in turns) for who in contenders} | (known or {})
    own = best.pop("texel")
    theirs = ", ".join(f"{who} {taken * 1e3:.3g}" for who, taken in best.items())
    print(f"| {name} | {own * 1e3:.3g} | {theirs} | {min(best.values()) / own:.2f} |", flush=True)


def on_each_core(paths: Sequence[Path], load: Callable[[Path], Any]) -> Pixels:
    batch = np.empty((len(paths), 224, 224, 3), np.uint8)

    def fill(first: int) -> None:
        for index in range(first, len(paths), CORES):
            batch[index] = load(paths[index])

    list(POOL.map(fill, range(CORES)))
    return batch


def by_opencv(path: Path) -> Any:
    image: Any = cv2.imread(str(path), cv2.IMREAD_COLOR_RGB)
    return cv2.resize(image[:, 62:437], (224, 224), interpolation=cv2.INTER_AREA)


def by_pillow(path: Path) -> Any:
    return Image.open(path).resize((224, 224), Image.Resampling.BILINEAR, box=(62, 0, 437, 375))


def by_torchvision(path: Path) -> Any:
    image = torchvision.io.decode_jpeg(torchvision.io.read_file(str(path)))
    return tv.resize(image[:, :, 62:437], [224, 224], antialias=True).permute(1, 2, 0).numpy()


def time_batches(photographs: Sequence[str], folder: Path) -> None:
    """The peers have their cheapest filter that does not alias, and a thread for each core."""
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    paths = []
    for index, photograph in enumerate(photographs):
        for width in (640, 1200, 2400):
            pixels = texel.load(photograph, f"--resize {width} --crop 500x375 --gravity auto")
            paths.append(folder / f"{index}-{width}.jpg")
            Image.fromarray(pixels).resize((500, 375)).save(paths[-1], quality=92)
    paths *= 5
    peers = {"OpenCV": by_opencv, "Pillow": by_pillow, "torchvision": by_torchvision}
    race(
        f"`load_batch` of {len(paths)} JPEGs of 500x375 to 224x224",
        partial(texel.load_batch, paths, "--cover 224x224"),
        {who: partial(on_each_core, paths, load) for who, load in peers.items()},
    )


def time_resizing(photograph: str) -> None:
    resizer = fir.Resizer()
    lanczos = fir.ResizeAlg.convolution(fir.FilterType.lanczos3)
    options = fir.ResizeOptions(lanczos, thread_pool=fir.ResizerThreadPool(CORES))
    for channels, kind in ((1, fir.PixelType.U8), (3, fir.PixelType.U8x3), (4, fir.PixelType.U8x4)):
        for (width, height), to in (((4321, 2879), 1280), ((803, 535), 256), ((1280, 853), 2000)):
            source = texel.load(photograph, f"--cover {width}x{height} --channels {channels}")
            pipeline = texel.Pipeline().resize(to)
            result = texel.apply(source, pipeline)
            theirs = fir.ImageData(width, height, kind, source.tobytes())
            target = fir.ImageData(to, len(result), kind)
            race(
                f"Lanczos3 from {width}x{height}x{channels} to {to} px",
                partial(texel.apply, source, pipeline, out=result),
                {"fast_image_resize": partial(resizer.resize, theirs, target, options)},
            )


def ffmpeg_seconds(frame: Path, pixel_format: str, size: str, filters: str) -> float:
    """For one frame, with all that FFmpeg does besides the filter."""
    frames = 10
    source = ["-f", "rawvideo", "-pix_fmt", pixel_format, "-s", size, "-i", str(frame)]
    command = ["ffmpeg", "-v", "error", "-stream_loop", str(frames - 1), *source]
    command += ["-vf", filters, "-f", "null", "-"]
    return min(seconds(partial(subprocess.run, command, check=True)) for _ in range(2)) / frames


def pillow_in_bands(bands: Sequence[Image.Image], look: ImageFilter.Color3DLUT) -> None:
    list(POOL.map(lambda band: band.filter(look), bands))


def time_looks(photograph: str, folder: Path) -> None:
    """Pillow has a band of the image for each core, and FFmpeg its faster pixel format."""
    side = 33
    look = ImageFilter.Color3DLUT.generate(side, lambda r, g, b: (r**0.8, (g + r) / 2, b * b))
    cube = folder / "look.cube"
    np.savetxt(
        cube, np.reshape(look.table, (-1, 3)), "%.6f", header=f"LUT_3D_SIZE {side}", comments=""
    )
    for size in ("4000x3000", "1920x1080"):
        source = texel.load(photograph, f"--cover {size}")
        theirs = []
        for name, planes in (("rgb24", source), ("gbrp", source.transpose(2, 0, 1)[[1, 2, 0]])):
            planes.tofile(folder / "frame")
            run = partial(ffmpeg_seconds, folder / "frame", name, size)
            theirs.append(run(f"lut3d={cube}:interp=trilinear") - run("null"))
        bands = [Image.fromarray(band) for band in np.array_split(source, CORES)]
        race(
            f"A cube of side {side} on {size}",
            partial(texel.apply, source, texel.Pipeline().lut(cube)),
            {"Pillow": partial(pillow_in_bands, bands, look)},
            {"FFmpeg": min(theirs)},
        )


def main(photographs: Sequence[str]) -> None:
    print("| Work | texel, ms | Peers, ms | Ratio |\n|---|--:|---|--:|")
    with tempfile.TemporaryDirectory() as folder:
        time_batches(photographs, Path(folder))
        time_resizing(photographs[0])
        time_looks(photographs[0], Path(folder))


if __name__ == "__main__":
    main(sys.argv[1:])
