"""How the page looks, in Chromium."""

import io
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.support.browser import middle, shows, stacks
from tests.support.processes import ROOT

pytestmark = pytest.mark.slow
AXE = ROOT / ".tools/node_modules/axe-core/axe.min.js"
WIDE, PHONE = {"width": 1280, "height": 800}, {"width": 375, "height": 667}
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


def test_large_text_breaks_no_tab_and_widens_no_view(visit):
    page = visit(viewport=PHONE)
    page.evaluate("document.documentElement.style.fontSize = '200%'")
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
