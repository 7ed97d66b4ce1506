"""How the page looks, in Chromium."""

import io
import re
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.support.browser import enter, middle, shows, stacks
from tests.support.processes import ROOT, wait_until

pytestmark = pytest.mark.slow
AXE = ROOT / ".tools/node_modules/axe-core/axe.min.js"
WIDE, PHONE = {"width": 1280, "height": 800}, {"width": 375, "height": 667}
NARROW, SIDEWAYS = {"width": 700, "height": 800}, {"width": 667, "height": 375}
VIEWS = ["explore", "understand", "play"]


def is_in_sight(page, selector):
    """All of it is in the window, and nothing covers its top."""
    return page.locator(selector).evaluate(
        """element => {
            const {top, bottom, left, right} = element.getBoundingClientRect();
            const onTop = document.elementFromPoint((left + right) / 2, top + 4);
            return top >= 0 && bottom <= innerHeight && element.contains(onTop);
        }"""
    )


def double_the_text(page):
    page.evaluate("document.documentElement.style.fontSize = '200%'")


def swipe(page, *points):
    """A real finger, which the browser may use to scroll."""
    screen = page.context.new_cdp_session(page)
    for index, (x, y) in enumerate(points):
        kind = "touchMove" if index else "touchStart"
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def colour_at(page, point):
    return Image.open(io.BytesIO(page.screenshot())).getpixel(tuple(map(int, point)))


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize(
    ("scheme", "size", "puzzle"),
    [("light", WIDE, "disks=4&goal=4,1/3/2"), ("dark", PHONE, "disks=64")],
    ids=["wide", "phone"],
)
def test_accessible_and_no_wider_than_the_screen(visit, view, scheme, size, puzzle):
    if not AXE.exists():
        pytest.skip("axe-core is missing: run .ci/tools")
    page = visit(f"view={view}&{puzzle}&after=last-3", color_scheme=scheme, viewport=size)
    expect(page.locator("#picture")).to_have_attribute("aria-busy", "false")
    if view == "explore":
        expect(page.locator("#download")).to_be_enabled()
    page.evaluate(AXE.read_text())
    violations = page.evaluate("axe.run()")["violations"]
    assert [(one["id"], one["nodes"][0]["html"]) for one in violations] == []
    assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]


@pytest.mark.parametrize("size", [WIDE, PHONE], ids=["wide", "phone"])
def test_the_tower_and_step_stay_in_sight_beside_each_explanation(visit, size):
    page = visit("view=understand&disks=64&after=2^63", viewport=size)
    assert all(is_in_sight(page, part) for part in ("#tower", "#forward", "#bits"))
    page = visit("view=understand&disks=5&after=12", viewport=size)
    for part in ("#pegs-text", "#graph", "#recursion"):
        page.locator(part).evaluate("part => (part.scrollIntoView(false), scrollBy(0, 2))")
        assert all(is_in_sight(page, one) for one in ("#tower", "#forward", part)), part


@pytest.mark.parametrize("size", [WIDE, PHONE], ids=["wide", "phone"])
def test_fields_show_their_values_and_nothing_jumps(visit, size):
    page = visit("disks=64", viewport=size)
    expect(page.locator("#download")).to_be_enabled()
    places = "() => ['forward', 'first', 'last', 'format'].map(id => window[id].offsetTop)"
    before = page.evaluate(places)
    page.fill("#first", "x")
    shows(page, "first-error", "whole number")
    assert page.evaluate(places) == before
    page.locator("#slider").fill("9000")
    shows(page, "headline", "Move 16,")
    assert page.evaluate(places)[0] == before[0]
    for field in ("#first", "#last"):
        page.fill(field, str(2**64 - 1))
        assert page.locator(field).evaluate("field => field.scrollWidth <= field.clientWidth")
    speed = page.locator("#speed")
    width = speed.bounding_box()["width"]
    speed.evaluate("box => Object.assign(box.style, {width: 'auto', maxWidth: 'none'})")
    assert speed.bounding_box()["width"] == width


@pytest.mark.parametrize("size", [WIDE, PHONE], ids=["wide", "phone"])
@pytest.mark.parametrize("disks", [4, 64])
def test_no_control_moves_from_one_move_to_the_next(visit, size, disks):
    page = visit(f"view=understand&disks={disks}&after=2^{disks - 1}-4", viewport=size)
    page.evaluate("scrollTo(0, document.body.scrollHeight)")
    places = """() => [scrollY, ...[...document.querySelectorAll('button:not(.peg), input')]
        .map(control => Math.round(control.getBoundingClientRect().top))]"""
    before, point = page.evaluate(places), middle(page, "#forward")
    for move in range(2 ** (disks - 1) - 3, 2 ** (disks - 1) + 3):
        page.mouse.click(*point)
        shows(page, "headline", f"Move {move:,} of")
        assert page.evaluate(places) == before


@pytest.mark.parametrize(
    ("view", "size"), [("play", WIDE), ("understand", WIDE), ("understand", NARROW)]
)
def test_a_held_button_stays_under_the_pointer(visit, view, size):
    page = visit(f"view={view}", viewport=size)
    for field, text, part, words in [
        ("start", "1,2,3,4//", "start-error", "top"),
        ("pegs", "2", "pegs-error", "pegs"),
        ("pegs", "3", "summary", "4 disks"),
        ("disks", "9", "summary", "9 disks"),
        ("goal", "9,8,7,6,5/4,3/2,1", "summary", "goal board"),
    ]:
        page.fill(f"#{field}", text)
        page.locator("#shuffle").scroll_into_view_if_needed()
        point = middle(page, "#shuffle")
        page.mouse.move(*point)
        page.mouse.down()
        shows(page, part, words)
        expect(page.locator("#picture")).to_have_attribute("aria-busy", "false")
        assert middle(page, "#shuffle") == pytest.approx(point, abs=2), field
        with page.expect_response(re.compile("info.*start=")):
            page.mouse.up()
        expect(page.locator("#picture")).to_have_attribute("aria-busy", "false")


@pytest.mark.parametrize(
    ("size", "is_large"), [(NARROW, False), (NARROW, True), ({"width": 1280, "height": 600}, False)]
)
def test_the_pinned_tower_hides_no_control_that_has_the_focus(visit, size, is_large):
    page = visit("view=understand&disks=5", viewport=size)
    if is_large:
        double_the_text(page)
    page.focus("#slider")
    for key in ["Tab"] * 10 + ["Shift+Tab"] * 10:
        page.keyboard.press(key)
        assert is_in_sight(page, ":focus"), page.locator(":focus").get_attribute("id")
    if is_large:
        page.evaluate("scrollTo(0, document.body.scrollHeight)")
        expect(page.locator("#forward")).not_to_be_in_viewport()


def test_tabbing_to_the_bits_in_a_low_window_keeps_the_tower_in_sight(visit):
    page = visit("view=understand&after=12", viewport={"width": 1366, "height": 657})
    page.focus("#slider")
    while not page.locator("#bits :focus").count():
        page.keyboard.press("Tab")
    assert all(is_in_sight(page, part) for part in ("#headline", "#tower", "#bits"))


def test_an_error_is_in_sight_of_its_field(visit):
    page = visit("view=understand", viewport=WIDE)
    for field in ("goal", "pegs"):
        enter(page, field, "99")
        expect(page.locator(f"#{field}-error")).to_be_in_viewport(ratio=1)


def test_on_a_sideways_phone_the_board_fits_and_a_finger_drags_or_scrolls(visit):
    page = visit("view=play", has_touch=True, is_mobile=True, viewport=SIDEWAYS)
    assert all(is_in_sight(page, part) for part in ("#tower", "#undo"))
    (x, y), (to_x, to_y) = middle(page, "#tower .disk"), middle(page, ".peg", 1)
    swipe(page, (x, y), (x, y - 30), (x, y - 60), (to_x, to_y))
    shows(page, "subline", "Moved disk 1 from A to B")
    assert page.evaluate("scrollY") == 0
    x, y = middle(page, ".peg", 2)
    swipe(page, *((x, y - up) for up in range(0, 120, 20)))
    wait_until(lambda: page.evaluate("scrollY") > 0)


def test_large_text_breaks_no_tab_and_widens_no_view(visit):
    page = visit(viewport=PHONE)
    double_the_text(page)
    for tab in page.locator("nav a").all():
        tab.click()
        lines = "tab => (r = new Range(), r.selectNodeContents(tab), r.getClientRects().length)"
        assert tab.evaluate(lines) == 1
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_forced_colours_keep_the_disks_and_the_pegs(visit):
    page = visit(forced_colors="active")
    x, y = middle(page, "#tower .disk", 3)
    paper = colour_at(page, (2, 2))
    assert colour_at(page, (x + 30, y)) != paper
    assert colour_at(page, middle(page, ".peg", 1)) != paper


def test_a_touch_leaves_no_tint_and_no_tint_hides_the_base(visit):
    page = visit("view=play", has_touch=True, is_mobile=True, viewport=PHONE)
    x, y = middle(page, ".peg", 0)
    box = page.locator("#tower").bounding_box()
    air, base = (x + 30, box["y"] + 20), (x + 30, box["y"] + box["height"] - 3)
    before = [colour_at(page, point) for point in (air, base)]
    page.touchscreen.tap(x, y)
    assert colour_at(page, base) == before[1]
    page.touchscreen.tap(x, y)
    shows(page, "subline", "Put back")
    assert colour_at(page, air) == before[0]


def test_a_goal_that_is_no_tower_is_shown_apart(visit):
    page = visit("view=play&goal=4,1/3/2", viewport=PHONE)
    assert stacks(page, "#goal-tower .post") == "4,1/3/2"
    assert is_in_sight(page, "#tower")
    expect(page.locator("#goal-tower")).to_be_in_viewport()
    expect(visit("view=play&goal=/4,3,2,1/").locator("#goal-board")).to_be_hidden()


def test_a_course_page_can_embed_it(visit, site, tmp_path):
    html = f'<iframe src="http://{site}/?view=play&disks=1" width="800" height="600"></iframe>'
    (tmp_path / "index.html").write_text(html)
    page, files = visit(), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), files) as course:
        Thread(target=course.serve_forever, daemon=True).start()
        page.goto(f"http://127.0.0.1:{course.server_port}/")
        course.shutdown()
    frame = page.frame_locator("iframe")
    for peg in (0, 2):
        frame.locator(".peg").nth(peg).click()
    expect(frame.locator("#subline")).to_contain_text("Perfect")
