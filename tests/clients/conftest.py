"""Starts the real binary for tests that drive it with other people's clients."""

import json
import os
import subprocess
import threading
from collections.abc import Iterator
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
ANNOUNCEMENT = "Listening on "


@pytest.fixture
def binary() -> Path:
    """The binary that PRECEDENT_BIN names, or else the debug build."""
    return Path(os.environ.get("PRECEDENT_BIN", ROOT / "target/debug/precedent")).resolve()


@pytest.fixture
def environment(tmp_path: Path) -> dict[str, str]:
    """An empty database and no settings. Only the embedding model is shared with the user."""
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("PRECEDENT_") or name == "PRECEDENT_MODEL_DIR"
    }
    own = {"PRECEDENT_DB": str(tmp_path / "memory.db"), "XDG_CONFIG_HOME": str(tmp_path)}
    return inherited | own


@pytest.fixture
def server(binary: Path, environment: dict[str, str]) -> Iterator[str]:
    """The URL of a server on a free port."""
    command = [binary, "serve", "--listen", "127.0.0.1:0"]
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert process.stderr is not None
            line = next(line for line in process.stderr if ANNOUNCEMENT in line)
            # A full pipe would stop the server.
            threading.Thread(target=process.stderr.read, daemon=True).start()
            yield json.loads(line)["message"].removeprefix(ANNOUNCEMENT)
        finally:
            process.terminate()
