"""The page's main flows in Firefox and WebKit, through Selenium."""

import os
import subprocess
from contextlib import contextmanager

import pytest

from tests.support.processes import tool, wait_until

webdriver = pytest.importorskip("selenium.webdriver", reason="selenium is missing: run .ci/tools")
ActionChains, Keys = webdriver.ActionChains, webdriver.Keys
pytestmark = pytest.mark.slow


@contextmanager
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = tool("firefox-esr")
    options.add_argument("-headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(tool("geckodriver"))) as driver:
        yield driver


@contextmanager
def webkit():
    path, command = tool("WebKitWebDriver"), [tool("Xvfb"), "-displayfd", "1", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            env = {**os.environ, "DISPLAY": f":{screen.stdout.readline().strip()}"}
            service = webdriver.WebKitGTKService(path, env=env)
            with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as driver:
                yield driver
        finally:
            screen.terminate()


class Page:
    def __init__(self, driver, site):
        self.driver, self._site = driver, site

    def open(self, query, headline):
        self.driver.get(f"http://{self._site}/?{query}")
        self.shows("#headline", headline)

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def shows(self, selector, text):
        wait_until(lambda: text in self.find(selector).text)

    def type(self, keys):
        ActionChains(self.driver).send_keys(keys).perform()

    def drag(self, *pegs):
        first, *others = (self.find(f".peg:nth-child({peg})") for peg in pegs)
        actions = ActionChains(self.driver, duration=50).click_and_hold(first)
        for peg in others:
            actions.move_to_element(peg)
        actions.release().perform()


@pytest.fixture(scope="module", params=[firefox, webkit])
def page(request, server):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SE_OFFLINE", "true")  # or Selenium may look for drivers on the internet
        patch.setenv("no_proxy", "localhost,127.0.0.1")
        with request.param() as driver:
            driver.set_window_size(1280, 1000)
            yield Page(driver, server.http_address)


def test_exploring(page):
    page.open("disks=3", "The start")
    page.find("#speed [value='20']").click()
    page.find("#run").click()
    page.shows("#subline", "Solved")
    page.find("#disks").send_keys(Keys.BACKSPACE, "64", Keys.ENTER)
    page.shows("#summary", "64 disks")
    page.find("#after").send_keys("2^63", Keys.ENTER)
    page.shows("#subline", "disk 64 from A to C")
    page.shows("#download", "1,000 moves")
    page.driver.refresh()
    page.shows("#headline", f"Move {2**63:,} of")
    page.driver.back()
    page.shows("#headline", "The start")
    page.open("disks=14", "The start")
    slider = page.find("#slider")
    drag = ActionChains(page.driver).click_and_hold(slider).move_by_offset(50, 0)
    drag.move_by_offset(slider.rect["width"] // 2 - 50, 0).release().perform()
    page.shows("#subline", "Solved")
    assert page.driver.current_url.endswith("after=16383")


def test_understanding(page):
    page.open("view=understand&after=12", "Move 12 of 15")
    page.find("#bits :last-child[tabindex]").click()
    page.type(Keys.LEFT + Keys.SPACE)
    page.shows("#headline", "Move 15 of 15")
    page.shows("#to-text", "peg C")
    assert page.find("#graph .present").is_displayed()
    page.driver.back()
    page.shows("#headline", "Move 13 of 15")


def test_playing(page):
    page.open("view=play&disks=3", "0 moves taken")
    page.type("ac")
    page.drag(1, 3, 1)
    page.shows("#subline", "Put back")
    page.drag(1, 2)
    for peg in (3, 2):
        page.find(f".peg:nth-child({peg})").click()
    page.driver.refresh()
    page.shows("#headline", "3 moves taken")
    page.find("#undo").click()
    page.find("#hint").click()
    page.shows("#subline", "Hint: move disk 1 from C to B")
    page.find("#finish").click()
    page.shows("#headline", "Solved in 7 moves")


def test_back_to_a_page_that_the_browser_kept_has_the_latest_game(page):
    page.open("view=play&disks=5", "0 moves taken")
    page.type("ac")
    page.shows("#headline", "1 move taken")
    page.open("disks=5&after=3", "Move 3 of")
    page.find("[data-view=play]").click()
    page.shows("#headline", "1 move taken")
    page.type("ab")
    page.shows("#headline", "2 moves taken")
    page.driver.back()
    page.shows("#headline", "Move 3 of")
    page.driver.back()
    page.shows("#headline", "2 moves taken")
