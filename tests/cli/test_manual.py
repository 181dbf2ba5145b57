"""The manual tells the truth: its commands run on the demo, its output is real, and its links lead somewhere."""

import ast
import os
import re
import subprocess

import pytest

import generated_docs
from harness import PROJECT, run
from manual import ELSEWHERE, PAGES, Shell, blocks, failures

MIGRATION = "ALTER TABLE dwd.order_coupon ADD COLUMNS (channel string);\n"
OPTIONS_OF_OTHER_PROGRAMS = {
    *("--hex-blob", "--compact", "--all-databases", "--inserts", "--column-inserts", "--data-only", "--master"),
    "--num-executors",
    "--service",
}


@pytest.fixture
def shell(tmp_path):
    """In the demo's folder, which stands for a site, with the files and programs that the pages take a site to have."""
    folder = tmp_path / "site"
    assert run("demo", folder).returncode == 0
    for path in (folder / "warehouse").rglob("*"):
        os.utime(path, (1e9, 1e9))
    shell = Shell(os.environ["HIVEMEND"], folder, writing_options="--sandbox warehouse")
    for name in ("kinit", "pause-loads", "resume-loads", "impala-shell"):
        shell.add_tool(name, ":")
    shell.add_tool("mysqldump", "cat metastore.sql")
    (folder / "etl").mkdir()
    for name in ("migration.sql", "job.sql", "etl/load.sql"):
        (folder / name).write_text(
            MIGRATION if "mig" in name else "INSERT INTO dwd.order_discount SELECT 'a', 0.00, 1;"
        )
    git = "git -c user.name=test -c user.email=test@localhost"
    first = f"git init -q && {git} commit -qm a --allow-empty && git update-ref refs/remotes/origin/main HEAD"
    subprocess.run(f"{first} && git add etl && {git} commit -qm b", shell=True, check=True, cwd=folder, env=shell.env)
    return shell


def on_this_site(script):
    script = script.replace("hivemend demo demo ", "hivemend demo . ").replace("cd demo\n", "")
    return re.sub(r"/(mnt|scratch|etc|var/lib/node_exporter|var/www)/", "", ELSEWHERE.sub("", script))


def script_of(page):
    script = ""
    for block in blocks(PAGES[page], "sh"):
        script += on_this_site(block)
        if "-o plan.json" in block and "hivemend apply" not in block:
            script += "hivemend apply plan.json --offline\n"
            script += """if grep -q '"kind"' plan.json; then hivemend undo last --offline; fi\n"""
    return script


@pytest.mark.parametrize("page", [name for name in PAGES if "hivemend " in script_of(name)])
def test_the_commands_of_a_page_run(shell, page):
    runs, printed = shell.type(script_of(page))
    assert runs and failures(runs) == [], printed[-3000:]


def test_no_command_hides_in_a_block_that_is_not_run():
    assert [
        name
        for name, text in PAGES.items()
        for kind, block in re.findall(r"^```(\w*)\n(.*?)^```$", text, re.S | re.M)
        if kind != "sh" and re.search("^hivemend ", block, re.M)
    ] == []


@pytest.mark.parametrize("page", [name for name in PAGES if blocks(PAGES[name], "console")])
def test_shown_output_is_real(shell, page):
    for block in blocks(PAGES[page], "console"):
        command, *shown = block.splitlines()
        printed = shell.type(command.removeprefix("$ "))[1]
        pattern = "\n".join(re.escape(line) for line in shown).replace(re.escape("..."), "(?s:.*?)")
        assert re.search(pattern, printed), printed


def test_the_nightly_recipes_write_their_files(shell):
    (line,), (dag,) = blocks(PAGES["docs/ci.md"], "cron"), blocks(PAGES["docs/ci.md"], "python")
    (task,) = [each.value for each in ast.walk(ast.parse(dag)) if getattr(each, "arg", "") == "bash_command"]
    script = line.split(maxsplit=5)[5] + ast.literal_eval(task).replace("{{ ds }}", "today")
    assert [code for code, _ in shell.type(on_this_site(script))[0]] == [1, 1]
    assert "hivemend_findings" in (shell.folder / "hivemend.prom").read_text()
    assert "order_coupon" in (shell.folder / "hivemend-today.html").read_text()


def test_each_configuration_is_accepted(tmp_path):
    configurations = [block for text in PAGES.values() for block in blocks(text, "toml")]
    for text in configurations:
        (tmp_path / "hivemend.toml").write_text(text)
        assert run("history", cwd=tmp_path).stderr == "", text  # It reads the file, and connects to nothing.
    assert len(configurations) > 2


def test_each_option_that_is_named_exists_and_each_that_exists_is_named():
    real = set(re.findall(r"--[a-z-]+", run("usage", "bash").stdout)) - {"--help"}
    ours = [text for name, text in PAGES.items() if "/lab" not in name]
    inline = {
        option
        for text in ours
        for code in re.findall(r"(?<!`)`([^`]+)`(?!`)", re.sub(r"```.*?```", "", text, flags=re.S))
        for option in re.findall(r"--[a-z][a-z-]+", code)
    }
    assert inline - real - OPTIONS_OF_OTHER_PROGRAMS - {"--help"} == set()
    assert real - set(re.findall(r"--[a-z-]+", "".join(ours))) == set()


def anchors(text):
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in re.findall(r"^#+ (.*)", text, re.M)}


def test_each_link_leads_somewhere_and_each_page_is_in_the_readme():
    broken = []
    for name, text in PAGES.items():
        for target, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", text):
            path = (PROJECT / name).parent / target if target else PROJECT / name
            if not path.exists() or (anchor and anchor not in anchors(path.read_text())):
                broken.append((name, target, anchor))
    assert broken == []
    assert [name for name in PAGES if name.count("/") == 1 and f"({name})" not in PAGES["README.md"]] == []


def test_the_generated_pages_are_current():
    pages = generated_docs.pages(os.environ["HIVEMEND"])
    assert {name: PAGES[f"docs/{name}"] for name in pages} == pages, "run `make docs`"
    assert sum(name.startswith("docs/rules/") for name in PAGES) == sum(name.startswith("rules/") for name in pages)
