"""Writes a workspace out as a recording: metastore.sql, warehouse.tar.gz, cases.json and orphans.json."""

import gzip
import io
import json
import tarfile
from pathlib import Path

from lab.engines import ENGINES
from lab.workspace import Workspace


def export(workspace: Workspace, target: Path, *, compress: bool) -> None:
    target.mkdir(parents=True, exist_ok=True)
    for name, data in ("metastore.sql", workspace.dump_file.read_bytes()), ("cases.json", _cases(workspace)):
        plain, packed = target / name, target / f"{name}.gz"
        (plain if compress else packed).unlink(missing_ok=True)
        (packed if compress else plain).write_bytes(gzip.compress(data, mtime=0) if compress else data)
    (target / "warehouse.tar.gz").write_bytes(gzip.compress(archive(workspace.warehouse), mtime=0))
    # No generator leaves a directory that nothing refers to.
    (target / "orphans.json").write_text("[]\n")


def _cases(workspace: Workspace) -> bytes:
    """One table to a line, so that grep finds a whole case."""
    recorded = [workspace.answers(engine) for engine in ENGINES]
    lines = []
    for table, case in sorted(workspace.cases().items()):
        answers = {label: answer for engine in recorded for label, answer in engine.get(table, {}).items()}
        lines.append(f"{json.dumps(table)}: {json.dumps(case | {'answers': answers}, ensure_ascii=False)}")
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()


def archive(warehouse: Path) -> bytes:
    def anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo | None:
        if member.name.endswith(".crc"):
            return None
        return member.replace(uid=0, gid=0, uname="root", gname="root", mtime=int(member.mtime), deep=False)

    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as tar:
        tar.add(warehouse, "warehouse", filter=anonymous)
    return buffer.getvalue()
