"""Runs `texel compare`, in a process of its own: a kernel under test may crash."""

import html
import json
import os
import shlex
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from texel._native import Error, NoDeviceError, UsageError

PROGRAM = Path(__file__).with_name("bin") / "texel"
ERROR_OF_STATUS: dict[int, type[Exception]] = {2: UsageError, 3: NoDeviceError}


class Comparison(list[dict[str, Any]]):
    """A row for each variant, as `pandas.DataFrame` takes them. A notebook shows the report."""

    def __init__(self, run: dict[str, Any], report: str) -> None:
        super().__init__(run["rows"])
        self.run = run
        self.verdict: str = run["device"]["verdict"]
        self.report = report

    def _repr_html_(self) -> str:
        style = "width: 100%; height: 45rem; border: 0"
        return f'<iframe sandbox style="{style}" srcdoc="{html.escape(self.report)}"></iframe>'


def compare(options: str = "", image: str | os.PathLike[str] | None = None) -> Comparison:
    """Times images against buffers, with the options of `texel compare`."""
    with tempfile.TemporaryDirectory() as folder:
        data, report = Path(folder, "run.json"), Path(folder, "report.html")
        inputs = [] if image is None else [Path(image).absolute()]
        outputs: list[str | Path] = ["--json", data, "--report", report]
        done = subprocess.run(
            [PROGRAM, "compare", *inputs, *outputs, *shlex.split(options)],
            capture_output=True,
            check=False,
        )
        if not report.exists():
            message = done.stderr.decode(errors="backslashreplace").strip()
            raise ERROR_OF_STATUS.get(done.returncode, Error)(message.removeprefix("texel: "))
        return Comparison(json.loads(data.read_bytes()), report.read_text(encoding="utf-8"))
