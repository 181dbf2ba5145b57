"""Debian's Chromium, headless, with no way to any host."""

import os
from contextlib import contextmanager

from selenium import webdriver

from lab.install import debian_root

QUIET = (
    *("--headless", "--disable-gpu", "--disable-quic", "--disable-dev-shm-usage", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update", "--no-proxy-server"),
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--window-size=1200,1000",
)


@contextmanager
def chromium(profile):
    root = debian_root("chromium")
    libraries = ("usr/lib/x86_64-linux-gnu", "usr/lib/x86_64-linux-gnu/pulseaudio", "lib/x86_64-linux-gnu")
    fonts = profile / "fonts.conf"
    fonts.write_text(
        f'<fontconfig><include ignore_missing="yes">/etc/fonts/fonts.conf</include><dir>{root}/usr/share/fonts</dir>'
        f"<cachedir>{profile}</cachedir></fontconfig>"
    )
    environment = {"HOME": str(profile), "FONTCONFIG_FILE": str(fonts), "PATH": os.defpath}
    environment["LD_LIBRARY_PATH"] = ":".join(str(root / each) for each in libraries)
    options = webdriver.ChromeOptions()
    options.binary_location = str(root / "usr/lib/chromium/chromium")
    for flag in (*QUIET, f"--user-data-dir={profile}", *["--no-sandbox"] * (os.geteuid() == 0)):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    service = webdriver.ChromeService(str(root / "usr/bin/chromedriver"), env=environment)
    with webdriver.Chrome(options, service) as driver:
        driver.set_page_load_timeout(120)
        yield driver
