"""Dependencies run one way, as the table of folders in docs/architecture.md has them."""

import re

from harness import PROJECT

INCLUDES = {
    path.relative_to(PROJECT / "src"): re.findall(r'^#include ([<"].*?)[>"]', path.read_text(), re.M)
    for path in (PROJECT / "src").rglob("*")
    if path.suffix in (".h", ".cpp")
}
ROWS = re.findall(r"^\| `(\w+)/` \|(.*)\|(.*)\|$", (PROJECT / "docs/architecture.md").read_text(), re.M)
FOLDERS = [name for name, _, _ in ROWS]

# The folders that may see each library's headers.
WRAPPERS = {
    "arrow": "base storage formats",
    "parquet": "formats",
    "orc": "formats",
    "aws": "net storage",
    "azure": "storage",
    "thrift": "net catalog",
    "mariadb": "catalog",
    "libpq-fe.h": "catalog",
    "sqlite3.h": "host",
    "nlohmann": "base",
    "re2": "base",
    "curl": "net",
    "openssl": "base site",
    "krb5.h": "net",
    "gssapi": "net",
    "cereal": "scan",
    "pugixml.hpp": "site report",
    "toml++": "cli",
    "CLI": "cli",
}
INPUT_AND_OUTPUT = {"<filesystem", "<fstream", "<iostream", "<cstdio", "<unistd.h", "<fcntl.h"}


def allowed(folder):
    (uses,) = [re.findall(r"\w+", uses) for name, _, uses in ROWS if name == folder]
    return {folder}.union(*map(allowed, uses))


def test_the_table_has_every_folder_and_each_uses_only_those_above_it():
    assert sorted(FOLDERS) == sorted({path.parts[0] for path in INCLUDES})
    assert all(allowed(name) <= set(FOLDERS[: row + 1]) for row, name in enumerate(FOLDERS))


def test_no_file_includes_a_folder_that_its_own_may_not_use():
    used = {(path, name[1:].split("/")[0]) for path, names in INCLUDES.items() for name in names if name[0] == '"'}
    assert [(path, folder) for path, folder in used if folder in set(FOLDERS) - allowed(path.parts[0])] == []


def test_a_library_stays_in_the_folders_that_wrap_it():
    used = {(path, name[1:].split("/")[0]) for path, names in INCLUDES.items() for name in names if name[0] == "<"}
    assert WRAPPERS.keys() <= {library for _, library in used}
    assert [
        (path, name) for path, name in used if name in WRAPPERS and path.parts[0] not in WRAPPERS[name].split()
    ] == []


def test_folders_with_no_input_or_output_include_none():
    pure = {name for name, job, _ in ROWS if "no I/O" in job}
    assert (
        pure
        and [path for path, names in INCLUDES.items() if path.parts[0] in pure and INPUT_AND_OUTPUT & {*names}] == []
    )
