import numpy as np
import pytest


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def noise():
    return np.random.default_rng(1).integers(0, 256, (48, 64, 3), dtype=np.uint8)
