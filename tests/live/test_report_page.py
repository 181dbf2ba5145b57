"""The HTML report in a real browser."""

import base64
import re

import pytest
from selenium.webdriver import ActionChains, Keys

from browser import chromium
from harness import ORDERS, orders, run
from metastore_dump import ROOT, Storage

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


def test_the_keyboard_alone_reaches_a_finding_its_wiring_and_its_repair(demo):
    demo.tab_to("Go to the findings")
    demo.press(Keys.ENTER, "order_detail misbound")
    assert demo.texts("#shown") == ["1 finding"]
    demo.tab_to("dwd.order_detail")
    demo.press(Keys.ENTER)
    demo.driver.implicitly_wait(10)
    assert demo.driver.find_element("css selector", "details[open] code").text.startswith(
        "hivemend plan repair dwd.order_detail -o plan.json"
    )
    wirings = [each.accessible_name for each in demo.driver.find_elements("css selector", "details svg")]
    assert "order_id from order_id, pay_amount from user_id, user_id from pay_amount" in wirings
    colours = {
        each.value_of_css_property("background-color")
        for each in demo.driver.find_elements("css selector", ".strip span")
    }
    assert len(colours) == 2 and "ORD-" in "".join(demo.texts(".rows td"))


def test_a_row_of_the_summary_filters_and_waste_is_summed(demo):
    assert demo.texts("#summary h2") == ["By database", "By owner", "By rule"]
    demo.tab_to("finance")
    demo.press(Keys.ENTER)
    assert [("dwd.order_discount" in each) for each in demo.texts("summary")] == [True]
    assert demo.texts("#waste td")[:2] == [f"{ROOT}/ads.db", "1"]


def test_print_opens_every_finding_and_leaves_out_the_controls(demo):
    pdf = base64.b64decode(demo.driver.print_page())
    assert len(re.findall(rb"/Type\s*/Page\b", pdf)) > 2
    demo.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": "print"})
    is_shown = demo.driver.find_element("id", "search").is_displayed()
    demo.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": ""})
    assert not is_shown and len(demo.texts("details dl")) == len(demo.texts("details")) > 4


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
    assert page.texts("#shown") == ["1 to 100 of 50,000 findings"] and len(page.texts("main *")) < 2000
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
    assert show(tmp_path / "r.html").texts("h1, #shown") == ["0 errors, 0 warnings and 0 notes", "0 findings"]
