"""Scale, zoom and filter images with OpenCL."""

from texel._native import (
    Cancelled,
    Device,
    Engine,
    Error,
    NoDeviceError,
    Outcome,
    Pipeline,
    UnsupportedError,
    UsageError,
    apply,
    convert,
    decode,
    devices,
    encode,
    load,
    load_batch,
    save,
    version,
)
from texel.comparison import Comparison, compare

__version__: str = version

__all__ = [
    "Cancelled",
    "Comparison",
    "Device",
    "Engine",
    "Error",
    "NoDeviceError",
    "Outcome",
    "Pipeline",
    "UnsupportedError",
    "UsageError",
    "apply",
    "compare",
    "convert",
    "decode",
    "devices",
    "encode",
    "load",
    "load_batch",
    "save",
]
