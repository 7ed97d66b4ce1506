"""The page's game, in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import SlowLink, drag, enter, middle, open_view, press, shows, stacks
from tests.support.oracles import distances

pytestmark = pytest.mark.slow


def board_of(text):
    return tuple(tuple(map(int, re.findall(r"\d+", stack))) for stack in text.split("/"))


def test_playing_by_keyboard_and_tap_and_drag(visit):
    page = visit("view=play&disks=2", has_touch=True)
    pegs = page.locator(".peg")
    page.keyboard.type("ac")
    for peg in (0, 2):
        pegs.nth(peg).tap()
    shows(page, "subline", "Disk 2 cannot go on the smaller disk 1")
    assert stacks(page) == "2//1"
    press(page, "Undo", "Hint")
    shows(page, "subline", "disk 1 from A to B")
    pegs.nth(0).drag_to(pegs.nth(1))
    for peg in (0, 2):
        pegs.nth(peg).press("Enter")
    for peg in (1, 2):
        pegs.nth(peg).click()
    shows(page, "headline", "Solved in 3 moves; the fewest possible is 3")
    shows(page, "subline", "Perfect")


@pytest.mark.parametrize("disks", [3, 2000])
def test_a_game_outlasts_a_reload_a_link_and_another_view(visit, disks):
    page = visit(f"view=play&disks={disks}")
    page.keyboard.type("abacbc")
    board = stacks(page)
    page.reload()  # at once
    shows(page, "headline", "3 moves taken")
    assert stacks(page) == board
    page = visit(page.url.partition("?")[2])
    for view in ("Explore", "Play"):
        open_view(page, view)
    press(page, "Undo", "Hint")
    shows(page, "headline", "2 moves taken")
    shows(page, "subline", "Hint: move disk 1 from B to")


def test_a_long_game_fits_the_address(visit):
    page = visit(f"view=play&disks=3#moves={'ABBA' * 5000}AC")
    shows(page, "headline", "10,001 moves taken")


def test_on_a_slow_link_no_fresh_board_comes_before_the_game(visit):
    page = visit("view=play&disks=3")
    page.keyboard.type("acab")
    with SlowLink(page):
        page.reload()
        page.keyboard.type("cb")
        assert stacks(page) == ""
        assert page.url.endswith("#moves=ACAB")
    shows(page, "headline", "3 moves taken")
    assert stacks(page) == "3/2,1/"


def test_a_game_from_a_linked_board_is_never_perfect(visit):
    page = visit("disks=3&view=play&board=1//3,2")
    expect(page.locator("#again")).to_be_enabled()
    page.keyboard.type("ac")
    shows(page, "headline", "Solved in 1 move; from the start, the fewest possible is 7")
    shows(page, "subline", "Solved from the link")
    large = ",".join(map(str, range(2000, 1, -1)))
    shows(visit(f"disks=2000&view=play&board={large}/1/&taken=1"), "headline", "1 move taken")


def test_finishing_can_skip_to_the_end(visit):
    page = visit("view=play&disks=64")
    press(page, "Finish it for me")
    shows(page, "subline", "Moved")
    press(page, "Skip to the end")
    shows(page, "headline", f"Solved in {2**64 - 1:,} moves")
    shows(page, "subline", "Finished for you")


def test_a_game_that_was_finished_for_you_says_so_for_good(visit):
    page = visit("view=play&disks=2")
    press(page, "Finish it for me")
    shows(page, "subline", "Finished for you")
    page.reload()
    shows(page, "subline", "Finished for you")
    press(page, "Undo")
    shows(page, "headline", "0 moves taken")
    page = visit("view=play&disks=2#moves=abac")
    page.keyboard.type("bc")
    shows(page, "subline", "some moves made for you")


@pytest.mark.parametrize(
    ("puzzle", "keys"),
    [
        ("disks=2&rules=cyclic", "abac"),
        ("disks=2&source=C", "ca"),
        ("disks=3&pegs=4", "acabadbd"),
        ("disks=2&pegs=4&rules=adjacent", "abbcab"),
    ],
)
def test_a_hint_and_finishing_are_best_from_wherever_the_player_is(visit, puzzle, keys):
    page = visit(f"view=play&{puzzle}")
    page.keyboard.type(keys)
    board, taken = board_of(stacks(page)), int(page.inner_text("#headline").split()[0])
    press(page, "Hint")
    shows(page, "subline", "Hint")
    hint = page.inner_text("#subline")
    press(page, "Skip to the end")
    shows(page, "subline", "Finished for you")
    pairs = re.findall(r"(\w) to (\w)", page.inner_text("#allowed"))
    allowed = frozenset((" ABCD".index(one), " ABCD".index(other)) for one, other in pairs)
    left = distances(board, allowed or None)[board_of(stacks(page))]
    assert f"is {left} move" in hint
    shows(page, "headline", f"Solved in {taken + left} moves")


def test_past_the_servers_search_finishing_first_goes_back_to_the_solution(visit):
    page = visit("view=play&disks=30&pegs=4")
    press(page, "Hint")
    shows(page, "subline", "Hint")
    peg = re.search(r"to (\w)\.", page.inner_text("#subline"))[1]
    page.keyboard.type(f"a{peg}")
    press(page, "Hint")
    shows(page, "subline", "Hint: move disk 2")
    wrong = min(set("BCD") - {peg})
    page.keyboard.type(peg + wrong)
    press(page, "Hint")
    shows(page, "subline", "undo your last move")
    press(page, "Finish it for me")
    expect(page).to_have_url(re.compile(f"#moves=A{peg}{peg}{wrong}_[a-d]{{4}}"))
    shows(page, "subline", "Took back 1 move")
    press(page, "Undo")
    expect(page).to_have_url(re.compile(f"#moves=A{peg}{peg}{wrong}$"))


def test_skip_says_that_it_took_moves_back_and_undo_restores_them(visit):
    page = visit("view=play&disks=12&pegs=4#moves=ABBCADDBCABCCDACCBDABCCBADBC")
    board = stacks(page)
    press(page, "Skip to the end")
    shows(page, "subline", re.compile(r"Finished for you\. Took back \d+ moves"))
    page.reload()
    press(page, "Undo")
    shows(page, "headline", "14 moves taken")
    assert stacks(page) == board


def test_no_entry_of_the_history_brings_an_older_game(visit, site):
    page = visit("disks=3")
    open_view(page, "Play")
    press(page, "Skip to the end")
    shows(page, "headline", "Solved")
    press(page, "Start again")
    page.keyboard.type("acab")
    page.goto(f"http://{site}/?disks=3&after=1")  # This is another document.
    open_view(page, "Play")
    shows(page, "headline", "2 moves taken")
    page.keyboard.type("cb")
    for headline in ("Move 1 of 7", "3 moves taken", "The start"):
        page.go_back()
        shows(page, "headline", headline)
    page.reload()
    open_view(page, "Play")
    shows(page, "headline", "3 moves taken")
    press(page, *["Undo"] * 4)
    shows(page, "headline", "Solved in 7 moves")


def test_a_game_is_played_where_storage_is_forbidden(visit):
    page = visit("view=play&disks=3")
    page.add_init_script(
        "Object.defineProperty(window, 'sessionStorage', { get() { throw new Error('no'); } })"
    )
    for moves, keys in enumerate(["ac", "ab"], 1):
        page.keyboard.type(keys)
        page.reload()
        shows(page, "headline", f"{moves} move")


def test_a_hint_stays_while_its_disk_is_held_and_tells_its_pegs_apart(visit):
    page = visit("view=play&disks=3")
    press(page, "Hint")
    shows(page, "subline", "from A to C")
    marks = "pegs => pegs.map(peg => getComputedStyle(peg, '::after').content.replaceAll('\"', ''))"
    before = [mark.split() for mark in page.locator(".peg").evaluate_all(marks)]
    assert before == [["↑", "from"], ["none"], ["↓", "to"]]
    page.keyboard.type("a")
    shows(page, "subline", "put it on C")
    assert "to" in page.locator(".peg").evaluate_all(marks)[2]


def test_a_drag_that_ends_on_no_other_peg_puts_the_disk_back(visit):
    page = visit("view=play&disks=3")
    a, b, c = (middle(page, ".peg", index) for index in range(3))
    for path in [(b, a), ((1270, c[1]),), ((c[0], 700),), ((a[0], a[1] - 60),)]:
        drag(page, a, *path)
        shows(page, "subline", "Put back")
        drag(page, b, c)
        assert stacks(page) == "3,2,1//"
    page.keyboard.type("a")
    drag(page, b, c)  # a drag means its own peg, whatever is in the hand
    assert stacks(page) == "3,2,1//"


def test_a_covered_disk_cannot_be_dragged_and_that_is_said_in_another_colour(visit):
    page = visit("view=play&disks=3")
    colour = "line => getComputedStyle(line).color"
    usual = page.eval_on_selector("#subline", colour)
    drag(page, middle(page, "#tower .disk", 1), middle(page, ".peg", 2))
    shows(page, "subline", "Disk 2 is covered")
    assert page.eval_on_selector("#subline", colour) != usual
    drag(page, middle(page, "#tower .disk", 0), middle(page, ".peg", 1))
    assert stacks(page) == "3,2/1/"
    assert page.eval_on_selector("#subline", colour) == usual


def test_a_tap_that_slips_is_still_a_tap(visit):
    page = visit("view=play&disks=2")
    for x, y in (middle(page, ".peg", index) for index in (0, 1)):
        drag(page, (x, y), (x + 15, y + 5))
    assert stacks(page) == "2/1/"


def test_letters_are_moves_straight_after_a_puzzle_is_chosen(visit):
    page = visit("view=play&disks=3")
    page.focus("#named-rules")
    page.keyboard.press("ArrowDown")
    page.keyboard.type("ab")
    shows(page, "headline", "1 move taken; the fewest possible is 21")
    expect(page.locator("#named-rules")).to_have_value("cyclic")
    page.fill("#disks", "2")
    page.keyboard.type("ab")
    shows(page, "headline", "1 move taken; the fewest possible is 7")
    page.locator("#goal").press_sequentially("b")
    expect(page.locator("#goal")).to_have_value("b")


def test_shuffle_keeps_the_goal_and_gives_way_to_another_size(visit):
    page = visit("view=play&disks=5&source=C")
    press(page, "Shuffle")
    expect(page).to_have_url(re.compile("start="))
    expect(page.locator("#start")).to_have_value(stacks(page))
    fewest = distances(board_of(stacks(page)))[(5, 4, 3, 2, 1), (), ()]
    expect(page.locator("#headline")).to_have_text(re.compile(f"is {fewest}$"))
    page.reload()
    enter(page, "disks", "3")
    shows(page, "summary", "3 disks to peg A")
    assert stacks(page) == "//3,2,1"


def test_shuffle_past_the_servers_search_says_why_and_changes_nothing(visit):
    page = visit("view=play&disks=30&pegs=4#moves=AB")
    press(page, "Shuffle")
    shows(page, "puzzle-error", "Cannot shuffle")
    shows(page, "headline", "1 move taken")
    expect(page.locator("#start")).to_be_empty()
