"""Makes tables with real engines and records what each engine reads from them. See docs/lab.md."""

import argparse
import logging
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from lab.build import build
from lab.cases import Case
from lab.ddl import SITES, record_ddl
from lab.engines import ENGINES
from lab.errors import LabError
from lab.export import export
from lab.generators.company import company_cases
from lab.generators.edges import edge_cases
from lab.generators.ingested import ingested_cases
from lab.generators.matrix import matrix_cases
from lab.generators.random_tables import WRITERS, random_cases
from lab.generators.rare_tables import rare_cases
from lab.preinstall import install_for_live_tests
from lab.record import record
from lab.restore import restore
from lab.workspace import Workspace

REPLAY = Path(__file__).resolve().parent.parent / "replay.py"
SLICE_ENGINES = ["hive-1.2", "hive-2.3", "spark-3.5", "trino-434"]


def main() -> int:
    options = _parser().parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s lab: %(message)s", datefmt="%H:%M:%S")
    # Unwinding is what stops the servers.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        return int(options.run(options))
    except LabError as error:
        logging.error("%s", error)
        return 2


def _install(_: argparse.Namespace) -> int:
    install_for_live_tests()
    return 0


def _matrix(options: argparse.Namespace) -> int:
    return _make(Workspace(options.workspace), matrix_cases(), options.tables, [])


def _edges(options: argparse.Namespace) -> int:
    return _make(Workspace(options.workspace), edge_cases(), None, [])


def _ingested(options: argparse.Namespace) -> int:
    return _make(Workspace(options.workspace), ingested_cases(), None, [])


def _company(options: argparse.Namespace) -> int:
    return _make(Workspace(options.workspace), company_cases(options.seed, options.tables), None, [])


def _random(options: argparse.Namespace) -> int:
    cases = (case for case in random_cases(options.seed, list(WRITERS)) if case.traits["nested"] or not options.nested)
    return _make(Workspace(options.workspace), cases, options.tables, [])


def _rare(options: argparse.Namespace) -> int:
    return _make(Workspace(options.workspace), rare_cases(options.seed, list(WRITERS)), options.tables, [])


def _record(options: argparse.Namespace) -> int:
    workspace = Workspace(options.workspace)
    workspace.cases()  # Fails before a server is started for nothing.
    with workspace.metastore() as metastore:
        names = options.engine or ENGINES
        return int(sum(record(workspace, metastore, name, switches=options.switches) for name in names) > 0)


def _restore(options: argparse.Namespace) -> int:
    restore(options.recording, Workspace(options.workspace))
    return 0


def _export(options: argparse.Namespace) -> int:
    export(Workspace(options.workspace), options.target, compress=options.gzip)
    return 0


def _ddl(options: argparse.Namespace) -> int:
    with tempfile.TemporaryDirectory(prefix="hivemend-lab-") as folder:
        record_ddl(options.site, options.seed, options.sequences, Path(folder).resolve(), options.target)
    if options.program is None:
        return 0
    return subprocess.run(
        [sys.executable, REPLAY.with_name("replay_ddl.py"), options.program, options.target]
    ).returncode


def _slice(options: argparse.Namespace) -> int:
    engines = list(ENGINES) if options.all_engines else SLICE_ENGINES
    folder = Path(tempfile.mkdtemp(prefix="hivemend-lab-")).resolve()
    logging.info("working in %s, which is kept if anything fails", folder)
    workspace, recording = Workspace(folder / "workspace"), folder / "recording"
    status = _make(workspace, random_cases(options.seed, engines), options.tables, engines)
    export(workspace, recording, compress=False)
    status = subprocess.run([sys.executable, REPLAY, options.program, recording], check=False).returncode or status
    if status == 0:
        shutil.rmtree(folder)
    return status


def _make(workspace: Workspace, cases: Iterable[Case], limit: int | None, readers: Sequence[str]) -> int:
    if workspace.folder.exists() and any(workspace.folder.iterdir()):
        raise LabError(f"{workspace.folder} is not empty")
    with workspace.metastore() as metastore:
        build(workspace, metastore, cases, limit)
        return int(sum(record(workspace, metastore, name, switches=True) for name in readers) > 0)


def _absolute(text: str) -> Path:
    return Path(text).resolve()


def _positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m lab", description=__doc__)
    commands = parser.add_subparsers(required=True)

    command = commands.add_parser("install", help="install what `make test-live` needs, ahead of its first use")
    command.set_defaults(run=_install)

    command = commands.add_parser("matrix", help="build the matrix of file type against declared type")
    command.add_argument("workspace", type=_absolute)
    command.add_argument("--tables", type=_positive, help="stop after this many")
    command.set_defaults(run=_matrix)

    command = commands.add_parser("edges", help="build tables with odd files, codecs, buckets and dates")
    command.add_argument("workspace", type=_absolute)
    command.set_defaults(run=_edges)

    command = commands.add_parser("ingested", help="build small tables over files as ingestion tools leave them")
    command.add_argument("workspace", type=_absolute)
    command.set_defaults(run=_ingested)

    command = commands.add_parser("company", help="build a seeded, lifelike warehouse, most of it healthy")
    command.add_argument("workspace", type=_absolute)
    command.add_argument("--seed", type=int, required=True)
    command.add_argument("--tables", type=_positive, default=50)
    command.set_defaults(run=_company)

    command = commands.add_parser("random", help="build seeded tables by real writers and ALTERs")
    command.add_argument("workspace", type=_absolute)
    command.add_argument("--seed", type=int, required=True)
    command.add_argument("--tables", type=_positive, required=True)
    command.add_argument("--nested", action="store_true", help="keep only the tables altered inside a struct")
    command.set_defaults(run=_random)

    command = commands.add_parser("rare", help="build only the seeded tables that are hardest to predict")
    command.add_argument("workspace", type=_absolute)
    command.add_argument("--seed", type=int, required=True)
    command.add_argument("--tables", type=_positive, help="stop after this many")
    command.set_defaults(run=_rare)

    command = commands.add_parser("record", help="add engines' answers to a workspace")
    command.add_argument("workspace", type=_absolute)
    command.add_argument("--engine", action="append", choices=list(ENGINES), help="repeatable; default: all")
    command.add_argument("--switches", action="store_true", help="also read with each name/position switch flipped")
    command.set_defaults(run=_record)

    command = commands.add_parser("restore", help="make a workspace of a committed recording")
    command.add_argument("recording", type=_absolute)
    command.add_argument("workspace", type=_absolute)
    command.set_defaults(run=_restore)

    command = commands.add_parser("export", help="write a workspace out as a recording")
    command.add_argument("workspace", type=_absolute)
    command.add_argument("target", type=Path)
    command.add_argument("--gzip", action="store_true", help="compress metastore.sql and cases.json")
    command.set_defaults(run=_export)

    command = commands.add_parser("ddl", help="record what seeded DDL leaves in a real metastore")
    command.add_argument("target", type=_absolute)
    command.add_argument("--site", choices=list(SITES), required=True)
    command.add_argument("--seed", type=int, required=True)
    command.add_argument("--sequences", type=_positive, required=True)
    command.add_argument("--program", type=_absolute, help="a hivemend to compare with the recording")
    command.set_defaults(run=_ddl)

    command = commands.add_parser("slice", help="record a few random tables and compare a hivemend build with them")
    command.add_argument("--program", type=_absolute, required=True, help="the hivemend to compare")
    command.add_argument("--seed", type=int, default=2)
    command.add_argument("--tables", type=_positive, default=24)
    command.add_argument("--all-engines", action="store_true", help=f"default: {', '.join(SLICE_ENGINES)}")
    command.set_defaults(run=_slice)
    return parser


if __name__ == "__main__":
    sys.exit(main())
