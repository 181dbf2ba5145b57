"""The HTML report in a real browser."""

import base64
import json
import os
import re
from contextlib import contextmanager
from pathlib import Path

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select

from browser import chromium
from harness import DATA, ORDERS, SIX_ENGINES, orders, run
from metastore_dump import ROOT, Storage
from replay import Recording

HOSTILE = (
    "</script><script>window.ran=1</script>",
    '"><img src=x onerror=window.ran=1>',
    "<svg/onload=window.ran=1><!--",
)


class Page:
    def __init__(self, driver, path):
        self.driver = driver
        driver.get(path.as_uri())

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(each => each.textContent)"
        return self.driver.execute_script(script, selector)

    def press(self, *keys):
        """Gives the text of what then has the focus."""
        ActionChains(self.driver).send_keys(*keys).perform()
        return self.driver.execute_script("return document.activeElement.textContent")

    def tab_to(self, text):
        assert any(text in self.press(Keys.TAB) for _ in range(60)), f"Tab never reaches {text}"

    def search(self, words):
        box = self.driver.find_element("id", "search")
        box.send_keys(Keys.CONTROL, "a")
        box.send_keys(Keys.DELETE, words)
        return self.texts("#shown")[0]

    def choose(self, name, value):
        Select(self.driver.find_element("id", name)).select_by_value(value)

    def click(self, selector, text=""):
        next(each for each in self.driver.find_elements("css selector", selector) if text in each.text).click()

    def open(self, words):
        assert self.search(words) in ("1 finding", "1 个问题")
        self.click("summary")

    def script(self, text):
        return self.driver.execute_script(text)

    def overflowing(self):
        """What reaches beyond the window, or is squeezed into a column of single characters."""
        return self.script(
            """const right = document.documentElement.clientWidth + 1;
            return [...document.querySelectorAll("main *, header *")].filter(each => {
              const box = each.getBoundingClientRect();
              return box.right > right || (each.matches("td, th") && each.textContent.length > 4 && box.width < 30);
            }).map(each => each.outerHTML.slice(0, 80))"""
        )

    @contextmanager
    def emulating(self, media="", width=0):
        metrics = {"width": width, "height": 0, "deviceScaleFactor": 0, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": media})
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        try:
            yield
        finally:
            self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": ""})
            self.driver.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})

    def open_all(self):
        self.driver.execute_script("onbeforeprint()")


@pytest.fixture(scope="module")
def driver(tmp_path_factory):
    with chromium(tmp_path_factory.mktemp("chromium")) as started:
        yield started


@pytest.fixture
def show(driver):
    """A script's error, or a load that the page's policy had to block, fails the test."""
    yield lambda path: Page(driver, path)
    assert driver.get_log("browser") == []


@pytest.fixture
def demo(show, tmp_path):
    assert run("demo", tmp_path / "demo", "--samples", "-o", tmp_path / "report.html").returncode == 0
    return show(tmp_path / "report.html")


@pytest.fixture(scope="module")
def corpus_files(tmp_path_factory):
    return Recording(Path(os.environ["HIVEMEND"]), DATA / "corpus", tmp_path_factory.mktemp("corpus")).mapping


@pytest.fixture
def report_corpus(corpus_files, tmp_path):
    def report(*options, name="report.html"):
        source = ("-m", DATA / "snapshot-v1.db", "--map", corpus_files, "--engine", SIX_ENGINES)
        assert run("check", *source, "--samples", *options, "-o", tmp_path / name).returncode != 2
        return tmp_path / name

    return report


@pytest.fixture
def corpus_page(show, report_corpus):
    return show(report_corpus())


@pytest.fixture
def show_warehouse(show, warehouse, tmp_path):
    def check(*options, engines="hive-2.3,spark-3.5,trino-434"):
        done = warehouse.run("check", "--engine", engines, "--samples", *options, "-o", tmp_path / "report.html")
        assert done.returncode != 2, done.stderr
        return show(tmp_path / "report.html")

    return check


def test_the_keyboard_alone_reaches_a_finding_its_wiring_and_its_repair(demo):
    demo.tab_to("Go to the findings")
    demo.press(Keys.ENTER, "order_detail misbound")
    assert demo.texts("#shown") == ["1 finding"]
    demo.tab_to("dwd.order_detail")
    demo.press(Keys.ENTER)
    demo.driver.implicitly_wait(10)
    assert demo.texts("details[open] code")[0].startswith("hivemend plan repair dwd.order_detail ")
    wirings = [each.accessible_name for each in demo.driver.find_elements("css selector", "details svg")]
    assert "order_id from order_id, pay_amount from user_id, user_id from pay_amount" in wirings
    colours = {
        each.value_of_css_property("background-color")
        for each in demo.driver.find_elements("css selector", ".strip span")
    }
    assert len(colours) == 2 and "ORD-" in "".join(demo.texts(".rows td"))


def test_a_row_of_the_summary_filters_and_waste_is_summed(demo):
    assert demo.texts("#summary h2") == ["By database", "By owner", "By rule"]
    demo.click("#summary button", "finance")
    assert [("dwd.order_discount" in each) for each in demo.texts("summary")] == [True]
    assert demo.texts("#waste td")[:2] == [f"{ROOT}/ads.db", "1"]


def test_print_opens_every_finding_and_leaves_out_the_controls(demo):
    pdf = base64.b64decode(demo.driver.print_page())
    assert len(re.findall(rb"/Type\s*/Page\b", pdf)) > 2
    with demo.emulating("print"):
        assert not demo.driver.find_element("id", "search").is_displayed()
    assert len(demo.texts("details dl")) == len(demo.texts("details")) > 4


@pytest.mark.parametrize("text", HOSTILE)
def test_hostile_names_comments_and_cells_stay_text(show, warehouse, tmp_path, text):
    name, column = f"{text.replace('.', '')}.t", text.replace(" ", "/")
    table = warehouse.table(name, ORDERS, keys="dt string", location=f"{ROOT}/t")
    warehouse.put(warehouse.add_partition(table, "dt=<b>"), {"order_id": [text], column: [text]})
    warehouse.rows["COLUMNS_V2"][0][1] = f"???? {text}"
    warehouse.put(f"{ROOT}/<u>", "orphan")
    warehouse.table("shop.far", location=f"hdfs://elsewhere/{text}")
    warehouse.table("__proto__.constructor", location=f"{ROOT}/gone")
    assert warehouse.run("check", "--samples", "-o", tmp_path / "report.html").returncode == 1
    page = show(tmp_path / "report.html")
    page.open_all()
    assert page.driver.execute_script("return window.ran") is None
    assert page.texts("img, u, main script, svg[onload], dd b") == []
    assert name in page.texts("summary b") and text in page.texts(".rows td")
    assert any(each.startswith(column[:20]) for each in page.texts("svg text"))
    assert any(text in each for each in page.texts("#unchecked li"))


def test_fifty_thousand_findings_are_paged_and_all_can_be_found(show, warehouse, tmp_path):
    for number in range(50_000):
        serde = {"columns": "b,a", "columns.types": "int:int"}
        warehouse.add_table(f"db{number % 500}.t{number}", Storage("a int; b int", "text", serde=serde))
    done = warehouse.run(
        "check", "--depth", "metastore", "--rule", "columns-property-conflict", "-o", tmp_path / "r.html"
    )
    assert done.returncode in (0, 1), done.stderr
    page = show(tmp_path / "r.html")
    assert page.texts("#shown") == ["1 to 100 of 50,000 findings"] and len(page.texts("main *")) < 2500
    page.driver.find_element("id", "next").click()
    assert page.texts("#shown") == ["101 to 200 of 50,000 findings"]
    assert (page.search("db499.t49999"), page.search("db499.")) == ("1 finding", "100 findings")


def test_a_clean_warehouse_says_so(show, warehouse, tmp_path):
    warehouse.put(warehouse.table("shop.orders"), orders())
    assert (
        warehouse.run(
            "check", "--engine", "spark-3.5", "--skip-rule", "binding-fragile", "-o", tmp_path / "r.html"
        ).returncode
        == 0
    )
    assert show(tmp_path / "r.html").texts("h1, #shown") == [
        "0 of 1 table returns wrong data Rules skipped: binding-fragile.",
        "0 findings",
    ]


def test_the_headline_says_what_is_hidden(show, report_corpus):
    baseline = report_corpus(name="old.json")
    summary = json.loads(baseline.read_text())["summary"]
    (headline,) = show(report_corpus("--baseline", baseline)).texts("h1")
    assert headline.startswith(f"{summary['table_states']['wrong']} of 128 tables return wrong data")
    assert f"Hidden, since the baseline has them: {summary['errors']} errors" in headline
    page = show(report_corpus("--rule", "stats-stale", name="only.html"))
    assert "Only these rules are reported: stats-stale" in page.texts("h1")[0]
    assert f"{summary['table_states']['healthy']} healthy" in page.texts("#states button")
    page = show(report_corpus("--skip-rule", "column-misbound", name="skipped.html"))
    assert "Rules skipped: column-misbound" in page.texts("h1")[0]


def test_what_was_not_judged_is_named_and_told_from_healthy(warehouse, show_warehouse):
    warehouse.put(warehouse.table("shop.good"), orders())
    warehouse.add_table("shop.seen", Storage(ORDERS), view="SELECT * FROM `shop`.`good`")
    warehouse.table("shop.ledger", file_format="orc", parameters={"transactional": "true"})
    for number in range(1, 301):
        warehouse.table(f"far.t{number:03}", location=f"s3a://unmapped/t{number}")
    page = show_warehouse(engines="hive-2.3,impala-4")
    assert "untested: impala-4" in page.texts("h1")[0]
    assert "The first 200 of 300" in page.texts("#unchecked p")[0]
    page.click("#unchecked .more")
    assert len(page.texts("#unchecked li")) == 300
    for name, state, why in [
        ("shop.good", "healthy", ""),
        ("shop.seen", "not judged", "view"),
        ("shop.ledger", "not judged", "acid"),
        ("far.t250", "not judged", "unmapped"),
    ]:
        page.search(name)
        cells = page.texts("#tables td")
        assert cells[:2] == [name, state] and why in cells[3].lower()


def test_an_extra_row_is_shown_for_the_engine_that_returns_it(corpus_page, corpus_files):
    corpus_page.open("field.csv_header_line text-header")
    figures = dict(
        corpus_page.script(
            """return [...document.querySelectorAll("figure")].map(each =>
              [each.firstChild.textContent, [...each.querySelectorAll("td")].map(cell => cell.textContent)])"""
        )
    )
    source = ("-m", DATA / "snapshot-v1.db", "--map", corpus_files, "--format", "json")
    first = json.loads(run("read", "field.csv_header_line", "--engine", "spark-3.5", *source).stdout)["rows"][0]
    (spark,) = [cells for caption, cells in figures.items() if "spark-3.5" in caption and "extra rows" in caption]
    (hive,) = [cells for caption, cells in figures.items() if "hive-2.3" in caption]
    assert {cell or "NULL" for cell in first} <= set(spark) and first[0] not in hive


def test_the_address_opens_the_same_view(corpus_page):
    page = corpus_page
    page.choose("database", "reorder")
    page.open("text_change_first shifted")
    address, seen = page.driver.current_url, page.texts("#shown, #filtered, details[open] summary")
    page.driver.get("about:blank")
    page.driver.get(address)
    assert page.texts("#shown, #filtered, details[open] summary") == seen and len(seen) == 3
    page.click("#summary button", "cascade")
    assert page.texts("#filtered") == ["Only database: cascade"] and page.texts("#shown") != ["0 findings"]
    page.click("#clear")
    assert page.texts("#filtered") == [""] and page.texts("#shown")[0].startswith("1 to 100 of")
    page.driver.back()
    assert page.texts("#filtered") == ["Only database: cascade"]


def test_the_keyboard_copies_a_command(demo):
    demo.open("order_coupon stale")
    demo.tab_to("Copy")
    assert demo.press(Keys.ENTER) == "Copied"
    (command,) = demo.texts("details[open] code")
    box = demo.driver.find_element("id", "search")
    box.send_keys(Keys.CONTROL, "a")
    box.send_keys(Keys.CONTROL, "v")
    assert box.get_property("value") == command


def test_a_command_is_offered_only_where_there_is_a_repair(corpus_page):
    corpus_page.choose("severity", "error")
    corpus_page.open_all()
    offers = corpus_page.script(
        """return [...document.querySelectorAll(".repair b")].map(each =>
          [each.className, each.closest("details").querySelector("code")?.textContent ?? ""])"""
    )
    assert {(status, bool(command)) for status, command in offers} == {
        ("ready", True),
        ("decision", True),
        ("none", False),
    }
    assert all(f"--map {ROOT}=/" in command for _, command in offers if command)


@pytest.mark.parametrize(("media", "width"), [("", 1200), ("", 400), ("print", 700)])
def test_a_wide_table_has_whole_values_and_its_harmed_columns_first(warehouse, show_warehouse, media, width):
    names = [f"measure_{number:02}" for number in range(31)]
    table = warehouse.table("shop.wide", "; ".join(f"{name} string" for name in [*names[:-1], "renamed"]))
    warehouse.put(table, {name: [f"VALUE-{name}"] for name in names})
    page = show_warehouse()
    page.open("column-reads-null")
    with page.emulating(media, width):
        assert page.overflowing() == []
    assert page.texts(".rows tbody th")[0] == "renamed" and "VALUE-measure_29" in page.texts(".rows td")


def test_all_partitions_that_are_hit_stand_as_ranges_on_a_labelled_strip(warehouse, show_warehouse):
    table = warehouse.table("shop.daily", keys="n string")
    for number in range(202):
        is_hit = 10 <= number < 40 or 150 <= number < 154
        columns = orders("order_id", "user_id") | {"paid" if is_hit else "pay_amount": orders()["pay_amount"]}
        warehouse.put(warehouse.add_partition(table, f"n={number:03}"), columns)
    page = show_warehouse()
    page.open("column-reads-null")
    assert "n=010 to n=039 (30), n=150 to n=153 (4)" in page.texts("dd")
    assert page.texts(".ends span") == ["n=000", "n=201"]
    assert page.driver.find_element("css selector", ".strip").accessible_name == "34 of 202 partitions hit"
    red = page.driver.find_element("css selector", ".error").value_of_css_property("color")
    runs = page.driver.find_elements("css selector", ".strip span")
    assert [each.value_of_css_property("background-color") == red for each in runs] == [False, True] * 2 + [False]


def test_engines_effects_and_an_orphans_database_are_found(corpus_page, report_corpus, show, tmp_path):
    findings = json.loads(report_corpus(name="report.json").read_text())["findings"]
    for words, effect in (("extra-rows", "extra-rows"), ("misses rows", "missing-rows")):
        corpus_page.search(words)
        assert {each["table"] for each in findings if effect in each["engines"].values()} <= {
            *corpus_page.texts("summary b")
        }
    corpus_page.search("hive-1.2")
    assert len(corpus_page.texts("summary")) >= sum("hive-1.2" in each["engines"] for each in findings) > 20
    run("demo", tmp_path / "demo", "-o", tmp_path / "demo.html")
    page = show(tmp_path / "demo.html")
    page.choose("database", "ads")
    assert any("orphan-data" in each for each in page.texts("summary"))


@pytest.mark.parametrize("language", ["en", "zh"])
def test_print_names_the_filter_and_a_phone_cuts_nothing(show, report_corpus, language):
    page = show(report_corpus("--lang", language))
    page.choose("severity", "error")
    page.open_all()
    with page.emulating("print", 700):
        assert page.driver.find_element("id", "filtered").text in ("Only severity: error", "筛选条件：级别：错误")
        assert page.overflowing() == []
    with page.emulating(width=400):
        assert page.overflowing() == []


def test_in_chinese_labels_summaries_and_effects_are_chinese(show, report_corpus):
    page = show(report_corpus("--lang", "zh"))
    page.open("csv_header_line 多出数据行")
    labels = page.texts("h1, h2, label, thead th:not(.rows th), summary > span:last-child, #first button, nav *")
    assert len(labels) > 30 and [each for each in labels if each.isascii()] == []
    assert page.script("return document.documentElement.lang") == "zh-CN"


def test_an_entry_of_do_first_leads_to_its_findings(corpus_page):
    title = corpus_page.texts("#first button")[0]
    corpus_page.click("#first button")
    assert corpus_page.texts("details[open] summary b")[1] in title
    assert corpus_page.texts("#filtered") == ["Only Do first 1"]
