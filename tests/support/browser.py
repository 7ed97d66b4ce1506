"""Using the page through Playwright, as a person would."""

import re

from playwright.sync_api import expect

expect.set_options(timeout=20_000)
QUIET = [
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def press(page, *names):
    for name in names:
        page.get_by_role("button", name=name, exact=True).click()


def slow_click(page, point):
    """Clicks for as long as a person does, which is long enough for the server to answer."""
    page.mouse.click(*point, delay=120)


def open_view(page, name):
    page.get_by_role("link", name=name, exact=True).click()


def enter(page, field, text):
    page.fill(f"#{field}", text)
    page.press(f"#{field}", "Enter")


def shows(page, element, text):
    expect(page.locator(f"#{element}")).to_contain_text(text)


def is_at(page, move):
    """Waits until the caption and the address agree on this move."""
    shows(page, "headline", f"Move {move:,} of")
    expect(page).to_have_url(re.compile(rf"after={move}\b"))


def stacks(page, pegs=".peg"):
    """Returns the board as a screen reader is told it."""
    labels = page.locator(pegs).evaluate_all("pegs => pegs.map(peg => peg.ariaLabel)")
    return "/".join(",".join(re.findall(r"\d+", label)) for label in labels)


def middle(page, selector, index=0):
    box = page.locator(selector).nth(index).bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page, first, *others):
    page.mouse.move(*first)
    page.mouse.down()
    for point in others:
        page.mouse.move(*point, steps=3)
    page.mouse.up()


class SlowLink:
    """Holds back the requests that match, until the end of the block."""

    def __init__(self, page, pattern="**/v1/**"):
        self._page = page
        self._held = []
        self._is_slow = True
        page.route(pattern, self._carry)

    def _carry(self, route):
        if self._is_slow:
            self._held.append(route)
        else:
            route.continue_()

    def wait_for_request(self):
        while not self._held:
            self._page.wait_for_timeout(20)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._is_slow = False
        for route in self._held:
            route.continue_()
