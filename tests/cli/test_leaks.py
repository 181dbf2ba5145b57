"""Credentials and cells reach only those who ask for them, and no output takes the place of an input."""

import os
import shutil
import socketserver
import struct
import threading
from contextlib import suppress
from dataclasses import replace

import pytest

from harness import ORDERS, orders, run
from repairing import Desk
from rewriting import REWRITE

PRIVATE = {
    "a.name.that.nobody.listed": "LEAK",
    "fs.azure.account.key.store": "LEAK",
    "hive.sql.jdbc.url": "jdbc:oracle:thin:me/LEAK@db",
    "options": '{"pwd": "LEAK"}',
    "spark.sql.statistics.colStats.user_id.max": "LEAK",
}


@pytest.fixture
def desk(warehouse):
    """After one repair."""
    table = warehouse.table("shop.orders", ORDERS + "; n int", keys="dt string", parameters=PRIVATE, serde=PRIVATE)
    warehouse.put(warehouse.add_partition(table, "dt=1", replace(table.storage, columns=ORDERS), PRIVATE), orders())
    made = Desk.on_snapshot(warehouse)
    made.plan("repair", "--notes")
    made.apply()
    return made


def test_parameters_are_shown_by_allow_list(desk, tmp_path):
    commands = [
        ("preview", "-e", "ALTER TABLE shop.orders ADD COLUMNS (z int)", "--show-tables", "--format", "json"),
        ("plan", *REWRITE[:3], "n,pay_amount,order_id,user_id", "--emit", "sql", "--engine", "hive-2.3"),
        ("history", "last", "--format", "json"),
        ("explain", "shop.orders"),
    ]
    shown = [desk.run(*command).stdout for command in commands]
    shutil.copy(desk.metastore, tmp_path / "old.db")
    desk.sql("DELETE FROM TABLE_PARAMS; DELETE FROM SERDE_PARAMS; DELETE FROM PARTITION_PARAMS")
    shown += [run("diff", tmp_path / "old.db", desk.metastore).stdout, desk.plan_file.read_text()]
    assert all("orders" in text and "LEAK" not in text for text in shown)
    assert b"LEAK" not in (desk.state / "journal.db").read_bytes()


def test_what_holds_cells_or_state_is_its_owners_alone(desk, tmp_path):
    commands = {"cells.html": ("check", "--samples"), "rows.txt": ("read", "shop.orders", "--engine", "hive-2.3")}
    (tmp_path / "rows.txt").touch(0o644)
    for name, command in (commands | {"report.html": ("check",)}).items():
        desk.run(*command, "-o", tmp_path / name, umask=0o022)
    private = [desk.state, desk.state / "journal.db", desk.plan_file, *(tmp_path / name for name in commands)]
    assert [path for path in private if path.stat().st_mode & 0o077] == []
    assert (tmp_path / "report.html").stat().st_mode & 0o044


def test_no_output_replaces_an_input_or_the_journal(desk, tmp_path):
    (tmp_path / "link").symlink_to(desk.metastore)
    (script := tmp_path / "job.sql").write_text("SELECT 1;")
    journal = desk.state / "journal.db"
    for *command, target in [("check", desk.metastore), ("check", tmp_path / "link"), ("history", journal)] + [
        ("preview", script, script)
    ]:
        before = target.read_bytes()
        assert desk.run(*command, "-o", target).returncode == 2 and target.read_bytes() == before


def test_a_configuration_that_another_user_could_have_written_is_refused(desk, tmp_path):
    (config := tmp_path / "hivemend.toml").write_text('retention = "0"\n')
    assert desk.run("history", cwd=tmp_path).returncode == 0
    os.chown(config, 65534, -1) if os.geteuid() == 0 else config.chmod(0o666)
    done = desk.run("history", cwd=tmp_path)
    assert done.returncode == 2 and "hivemend.toml" in done.stderr


@pytest.mark.parametrize(("options", "is_sent"), [("", False), ("?sslmode=prefer", False), ("?sslmode=disable", True)])
def test_a_password_crosses_in_clear_only_if_the_url_says_so(options, is_sent):
    """The server has no TLS, and asks as PostgreSQL does for the methods `password` and `ldap`."""
    heard = []

    class Asking(socketserver.BaseRequestHandler):
        def handle(self):
            with suppress(OSError):
                while len(self.request.recv(4096)) == 8:
                    self.request.sendall(b"N")
                self.request.sendall(struct.pack("!cII", b"R", 8, 3))
                heard.append(self.request.recv(4096))

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Asking) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"postgresql://reader@127.0.0.1:{server.server_address[1]}/hive{options}"
        done = run("check", "-m", url, "--retries", 0, env={"HIVEMEND_PASSWORD": "made-up"})
        server.shutdown()
    assert done.returncode == 2 and any(b"made-up" in each for each in heard) == is_sent
    assert is_sent or "sslmode=disable" in done.stderr
