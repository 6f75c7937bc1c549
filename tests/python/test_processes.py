import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
import texel

WORKERS = """
import multiprocessing, numpy, texel

def work(pipeline):
    return int(texel.apply(numpy.zeros((4, 4), numpy.uint8), pipeline)[0, 0])

def in_workers(method):
    with multiprocessing.get_context(method).Pool(1) as pool:
        try:
            return pool.apply(work, [texel.Pipeline().invert()])
        except texel.NoDeviceError as error:
            return error

if __name__ == "__main__":
    print(in_workers("fork"), work("--invert"), in_workers("spawn"), in_workers("fork"))
"""


def test_workers_run_or_say_why_they_cannot():
    Path("workers.py").write_text(WORKERS)
    printed = subprocess.check_output([sys.executable, "workers.py"], text=True, timeout=120)
    assert printed.startswith("255 255 255 this process was forked")
    assert "spawn" in printed


def test_a_comparison_suits_pandas_and_notebooks():
    rows = texel.compare(
        "--invert --sizes 16x16 --layout image,buffer --sampling manual --schedule pixel "
        "--work-groups 8x8 --repeats 1"
    )
    table = pd.DataFrame(rows)
    assert set(table.layout) == {"image", "buffer"}
    assert table.correct.all()
    assert "&lt;html" in rows._repr_html_()
    with pytest.raises(texel.UsageError, match="SIGMA"):
        texel.compare("--blur -1")
