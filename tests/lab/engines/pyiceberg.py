"""pyiceberg, in an environment of its own, as a reader and a writer."""

import pickle
import tempfile
from pathlib import Path
from typing import Any

from lab.install import conda_prefix
from lab.processes import run


def ask_pyiceberg(job: str, *arguments: object) -> Any:
    """Calls a function of scripts/pyiceberg_jobs.py."""
    with tempfile.NamedTemporaryFile() as exchange:
        Path(exchange.name).write_bytes(pickle.dumps((job, arguments)))
        script = Path(__file__).parents[1] / "scripts/pyiceberg_jobs.py"
        run([conda_prefix("pyiceberg") / "bin/python", "-I", script, exchange.name], timeout=1800)
        return pickle.loads(Path(exchange.name).read_bytes())
