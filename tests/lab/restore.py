"""Makes a workspace of a committed recording, so that another engine can be recorded on the same tables."""

import gzip
import json
import re
import tarfile
from collections import defaultdict
from pathlib import Path

from lab.cases import ROOT
from lab.workspace import Workspace


def restore(recording: Path, workspace: Workspace) -> None:
    with tarfile.open(recording / "warehouse.tar.gz") as archive:
        archive.extractall(workspace.folder, filter="data")
    cases = json.loads(gzip.decompress((recording / "cases.json.gz").read_bytes()))
    answers: dict[str, dict[str, dict[str, object]]] = defaultdict(lambda: defaultdict(dict))
    for table, case in cases.items():
        for label, answer in case.pop("answers").items():
            answers[re.split("[:#]", label)[0]][table][label] = answer
    workspace.save_cases(cases)
    for engine, recorded in answers.items():
        workspace.save_answers(engine, recorded)
    dump = gzip.decompress((recording / "metastore.sql.gz").read_bytes())
    workspace.dump_file.write_bytes(dump)
    with workspace.metastore() as metastore:
        metastore.execute(dump.decode().replace(ROOT, metastore.root))
