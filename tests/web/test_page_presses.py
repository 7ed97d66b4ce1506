"""The one rule for a press that comes while a field is being edited, on every control.

A press means what its control said when it began, and acts on the puzzle in the fields. If that
puzzle is refused, the press only shows the error. Each click lasts 120 ms, and the server's answer
comes either during the click or after it.
"""

import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import SlowLink, is_at, middle, press, shows, slow_click, stacks

pytestmark = pytest.mark.slow
TALL, PHONE = {"width": 1280, "height": 1400}, {"width": 375, "height": 667}
CLIPBOARD = ["clipboard-read", "clipboard-write"]
READ_CLIPBOARD = "navigator.clipboard.readText()"
UNDER_WAY = "disks=4&after=5#moves=AB"

# Each row has the view, the control, and what a part of the page says after a press for 6 disks.
CONTROLS = [
    ("explore", "#restart", "headline", "The start"),
    ("explore", "#back", "headline", "The start"),
    ("explore", "#run", "headline", re.compile(r"Move \d+ of 63")),
    ("explore", "#forward", "headline", "Move 1 of 63"),
    ("explore", "#go", "headline", "Move 32 of 63"),
    ("explore", "#slider", "headline", re.compile("Move 3[12] of 63")),
    ("explore", "#nearby [data-move='9']", "headline", "Move 9 of 63"),
    ("explore", "[data-line=curl]", "lines", re.compile("disks=6.*Copied", re.DOTALL)),
    ("understand", "#bits [data-worth='2']", "headline", "Move 2 of 63"),
    ("play", "#undo", "headline", "0 moves taken; the fewest possible is 63"),
    ("play", "#again", "subline", "Move the top disk"),
    ("play", "#hint", "subline", "The goal is 63 moves away"),
    ("play", ".peg:first-child", "subline", "Disk 1 is in your hand"),
    ("play", "#finish", "headline", re.compile("[1-9] moves? taken; the fewest possible is 63")),
    ("play", "#skip", "headline", "Solved in 63 moves"),
]


def type_and_click(page, field, text, control, is_answer_late):
    page.fill(field, text)
    point = middle(page, control)
    if is_answer_late:
        with SlowLink(page):
            slow_click(page, point)
    else:
        slow_click(page, point)


def is_settled(page):
    expect(page.locator("#picture")).to_have_attribute("aria-busy", "false")


@pytest.fixture(params=[False, True], ids=["prompt", "late"])
def is_answer_late(request):
    return request.param


@pytest.mark.parametrize("view", ["explore", "understand", "play"])
def test_each_control_acts_on_the_puzzle_that_was_typed(visit, view, is_answer_late):
    page = visit(f"view={view}&{UNDER_WAY}", viewport=TALL, permissions=CLIPBOARD)
    for _, control, part, words in (row for row in CONTROLS if row[0] == view):
        is_settled(page)
        type_and_click(page, "#disks", "6", control, is_answer_late)
        shows(page, "summary", "6 disks")
        shows(page, part, words)
        page.goto(f"{page.url.partition('?')[0]}?view={view}&{UNDER_WAY}")


@pytest.mark.parametrize("view", ["explore", "understand", "play"])
def test_no_control_acts_on_the_old_puzzle_if_the_new_is_refused(visit, view, is_answer_late):
    page = visit(f"view={view}&{UNDER_WAY}", viewport=TALL, permissions=CLIPBOARD)
    downloads = []
    page.on("download", downloads.append)
    controls = [row[1] for row in CONTROLS if row[0] == view]
    if view == "explore":
        controls.append("#download")
    is_settled(page)
    before = page.url, stacks(page)
    for count, control in enumerate(controls):
        type_and_click(page, "#start", f"bad{count}", control, is_answer_late)
        shows(page, "start-error", f"bad{count}")
        slow_click(page, middle(page, control))
        is_settled(page)
        assert (page.url, stacks(page)) == before, control
        assert not page.locator(".peg[aria-pressed=true], .hint-to").count(), control
        assert not re.search("Pause|Stop|Copied", page.inner_text("main")), control
    assert not downloads


@pytest.mark.parametrize(
    ("view", "control", "label"),
    [("explore", "#run", "Run"), ("play", "#finish", "Finish it for me")],
)
def test_pause_and_stop_never_start_the_new_puzzle(visit, view, control, label, is_answer_late):
    page = visit(f"view={view}&disks=10", viewport=TALL)
    press(page, label)
    type_and_click(page, "#disks", "5", control, is_answer_late)
    shows(page, "summary", "5 disks")
    assert page.inner_text(control) == label
    assert stacks(page) == "5,4,3,2,1//"


def test_tabs_and_shuffle_take_the_typed_puzzle_along(visit, is_answer_late):
    page = visit(viewport=TALL)
    type_and_click(page, "#disks", "6", "nav [data-view=play]", is_answer_late)
    shows(page, "headline", "0 moves taken; the fewest possible is 63")
    type_and_click(page, "#disks", "7", "#shuffle", is_answer_late)
    expect(page).to_have_url(re.compile("disks=7&start="))


def test_the_slider_has_the_new_puzzles_notches(visit, is_answer_late):
    page = visit("disks=2", viewport=TALL)
    type_and_click(page, "#disks", "64", "#slider", is_answer_late)
    expect(page).to_have_url(re.compile("disks=64&after="))
    after = int(page.url.partition("after=")[2])
    assert after == pytest.approx(2**63, rel=0.01)
    is_at(page, after)


@pytest.mark.parametrize(("field", "words"), [("#disks", "disks=7"), ("#last", "last=7")])
def test_copy_and_download_give_what_was_typed(visit, field, words, is_answer_late):
    page = visit(viewport=TALL, permissions=CLIPBOARD)
    expect(page.locator("#download")).to_be_enabled()
    type_and_click(page, field, "7", "[data-line=curl]", is_answer_late)
    shows(page, "lines", "Copied")
    assert words in page.evaluate(READ_CLIPBOARD)
    with page.expect_download() as download:
        type_and_click(page, field, "3", "#download", is_answer_late)
    assert words.replace("7", "3") in download.value.url


def test_copied_goes_away(visit):
    page = visit(permissions=CLIPBOARD)
    press(page, "Copy the Python line")
    shows(page, "lines", "Copied")
    expect(page.locator("#lines")).not_to_contain_text("Copied")


def test_an_endless_download_never_starts_before_its_warning(visit, is_answer_late):
    page = visit("disks=3#last=last", viewport=TALL)
    expect(page.locator("#download")).to_be_enabled()
    # No link may be followed, since this one would fill the disk.
    page.evaluate(
        """() => {
            window.followed = [];
            HTMLAnchorElement.prototype.click = function () { followed.push(this.href); };
            addEventListener("click", (event) => {
                if (!event.defaultPrevented) followed.push(event.target.href);
                event.preventDefault();
            });
        }"""
    )
    type_and_click(page, "#disks", "64", "#download", is_answer_late)
    shows(page, "size", "endless")
    assert page.evaluate("followed") == []


@pytest.mark.parametrize("view", ["explore", "understand"])
def test_on_a_phone_a_press_brings_the_error_into_sight(visit, view):
    page = visit(f"view={view}", viewport=PHONE, has_touch=True, is_mobile=True)
    page.fill("#start", "what?")
    for _ in range(2):  # The second tap comes after the refusal.
        page.evaluate("scrollTo(0, 0)")
        page.touchscreen.tap(*middle(page, "#run"))
        shows(page, "start-error", "not a board")
        expect(page.locator("#start-error")).to_be_in_viewport(ratio=1)
        assert page.inner_text("#run") == "Run"
