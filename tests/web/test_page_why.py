"""The page's explanations, in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import SlowLink, enter, is_at, middle, press, shows, stacks
from tests.support.oracles import all_boards, descend, legal_moves

pytestmark = pytest.mark.slow


def bit(page, number):
    return page.locator("#bits button").nth(-number)


def test_the_bits_and_the_recursion(visit):
    page = visit("view=understand&after=12")
    expect(page.locator("#bits .picks")).to_have_text("1 3")
    shows(page, "recursion", "4 disks from A to C: bringing the 3 smaller disks back on top")
    shows(page, "recursion", "7 + 1 + 7 moves")
    shows(page, "pegs-text", "bit 3 is worth 4.")
    shows(page, "from-text", "12 - 4 = 8.")
    shows(page, "to-text", "12 + 4 = 16.")
    bit(page, 2).click()
    is_at(page, 14)
    expect(page.locator("#recursion .here")).to_have_text(["7", "3", "1"])
    shows(page, "recursion", "2 disks from A to C: moving disk 2")
    page.select_option("#named-rules", "cyclic")
    expect(page.locator("#no-formula")).to_be_visible()
    expect(page.locator("#bits")).to_be_hidden()


@pytest.mark.parametrize(("disks", "source", "target"), [(3, 1, 3), (4, 2, 1)])
def test_the_pegs_are_explained(visit, disks, source, target):
    page = visit(f"view=understand&disks={disks}&source={source}&target={target}")
    for move in range(1, 8):
        press(page, "Step")
        is_at(page, move)
        pegs = descend(disks, move, source, target)[1:]
        for name, peg in zip(("from-text", "to-text"), pegs, strict=True):
            shows(page, name, f"peg {' ABC'[peg]}")


def test_every_flip_counts(visit):
    page = visit("view=understand&disks=10")
    with SlowLink(page):
        for number in (9, 5):
            bit(page, number).click()
    is_at(page, 2**8 + 2**4)
    page.select_option("#speed", "20")
    press(page, "Run")
    page.mouse.move(*middle(page, "#bits button"))
    page.mouse.down()
    expect(page.locator("#headline")).not_to_have_text(page.inner_text("#headline"))
    page.mouse.up()
    expect(bit(page, 10)).to_have_attribute("aria-pressed", "true")
    expect(page.locator("#run")).to_have_text("Run")


def test_the_bits_are_one_tab_stop_with_arrow_keys(visit):
    page = visit("view=understand&disks=64")
    page.focus("#shuffle")
    for key in ("Tab", "ArrowLeft", "ArrowUp", "Space", "Home", "Enter"):
        page.keyboard.press(key)
    is_at(page, 2**17 + 2**63)
    page.keyboard.press("Tab")
    expect(page.locator("#bits :focus")).to_have_count(0)


def test_no_ring_is_spoken_of_that_is_not_shown(visit):
    page = visit("view=understand&disks=100")
    for disk, rings in ((64, 1), (65, 0)):
        enter(page, "after", f"2^{disk - 1}")
        shows(page, "bits-text", f"disk {disk} moves")
        assert page.locator("#bits .picks").count() == rings
        assert page.inner_text("#why-panel").count("ringed") == rings


@pytest.mark.parametrize(
    ("rules", "allowed"),
    [("classic", None), ("cyclic", {(1, 2), (2, 3), (3, 1)})],
)
def test_the_graph_has_each_legal_move_and_marks_both_ends(visit, rules, allowed):
    page = visit(f"view=understand&disks=3&rules={rules}&start=3/1/2&goal=2/3/1&after=2")
    dots = page.locator("#graph .board").evaluate_all(
        "dots => dots.map(d => [d.textContent, `${d.getAttribute('cx')},${d.getAttribute('cy')}`])"
    )
    point = dict(dots)
    assert len(set(point.values())) == 27
    moves = sum(len(list(legal_moves(board, allowed))) for board in all_boards(3))
    assert page.get_attribute("#graph .edges", "d").count("M") == moves
    assert page.get_attribute("#graph .arrows", "d").count("M") == (moves if allowed else 0)
    for end, board in (("start", "3/1/2"), ("goal", "2/3/1")):
        assert page.get_attribute(f"#graph .{end}", "transform") == f"translate({point[board]})"
    ring = ",".join(page.get_attribute("#graph .present", name) for name in ("cx", "cy"))
    assert ring == point[stacks(page)] == page.get_attribute("#graph .route", "points").split()[2]
    if allowed:  # the arrow between these two boards has its tip nearer the second
        source, target = (complex(*map(float, point[b].split(","))) for b in ("3,2,1//", "3,2/1/"))
        tips = re.findall(r"M([\d.]+),([\d.]+)", page.get_attribute("#graph .arrows", "d"))
        tips = [complex(float(x), float(y)) for x, y in tips]
        tip = min(tips, key=lambda tip: abs(tip - (source + target) / 2))
        assert abs(tip - target) < abs(tip - source)
