"""An MIT Kerberos KDC with a realm of its own."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from lab.install import conda_prefix
from lab.processes import LOOPBACK, background, free_port, is_listening, run, wait_until

REALM = "HIVEMEND.TEST"

# Clients and the KDC read the same file. Host names are taken as given, so no look-up leaves the machine.
CONFIG = """\
[libdefaults]
  default_realm = {realm}
  dns_lookup_kdc = false
  dns_lookup_realm = false
  dns_uri_lookup = false
  dns_canonicalize_hostname = false
  qualify_shortname = ""
  rdns = false
  udp_preference_limit = 1
[realms]
  {realm} = {{
    kdc = {address}
    kdc_listen = {address}
    kdc_tcp_listen = {address}
    database_name = {home}/principals
    key_stash_file = {home}/master.key
    max_life = 1d
    max_renewable_life = 7d
    supported_enctypes = aes256-cts-hmac-sha1-96:normal aes128-cts-hmac-sha1-96:normal
  }}
[domain_realm]
  localhost = {realm}
"""


@dataclass(frozen=True)
class Kdc:
    """Clients find it through KRB5_CONFIG=`config`. Principals may be named with or without the realm."""

    config: Path
    realm: str = REALM

    def keytab(self, principal: str, *, lifetime_seconds: int | None = None) -> Path:
        """Creates the principal on first use. Its keys never change, and its tickets' life stays capped."""
        keytab = self._file(principal, "keytab")
        if not keytab.exists():
            self._run("sbin/kadmin.local", "add_principal", "-randkey", principal)
            self._run("sbin/kadmin.local", "ktadd", "-k", keytab, principal)
        if lifetime_seconds is not None:
            self._run("sbin/kadmin.local", "modify_principal", "-maxlife", f"{lifetime_seconds}s", principal)
        return keytab

    def ticket_cache(self, principal: str) -> Path:
        """Logs in afresh, for KRB5CCNAME."""
        cache = self._file(principal, "tickets")
        self._run("bin/kinit", "-k", "-t", self.keytab(principal), "-c", f"FILE:{cache}", principal)
        return cache

    def _file(self, principal: str, suffix: str) -> Path:
        name = quote(principal.removesuffix(f"@{self.realm}"), safe="").replace("%", "_")
        return self.config.parent / f"{name}.{suffix}"

    def _run(self, program: str, *arguments: str | Path) -> None:
        run([conda_prefix("security") / program, *arguments], timeout=60, env=self._environment())

    def _environment(self) -> dict[str, str]:
        return {"KRB5_CONFIG": str(self.config), "KRB5_KDC_PROFILE": str(self.config)}


@contextmanager
def kdc_server(home: Path) -> Iterator[Kdc]:
    home.mkdir(parents=True, exist_ok=True)
    kdc, log, port = Kdc(home / "krb5.conf"), home / "server.log", free_port()
    text = CONFIG.format(realm=REALM, address=f"{LOOPBACK}:{port}", home=home)
    kdc.config.write_text(f"{text}[logging]\n  kdc = STDERR\n  default = STDERR\n")
    kdc._run("sbin/kdb5_util", "create", "-s", "-P", "master-secret")
    with background([conda_prefix("security") / "sbin/krb5kdc", "-n"], log, env=kdc._environment()) as process:
        wait_until(lambda: is_listening(port), process, log)
        yield kdc
