"""The page's puzzle, move, address and downloads, in Chromium. Node tests its state."""

import json
import os
import re
import subprocess

import pytest
from playwright.sync_api import expect

from tests.support.browser import (
    SlowLink,
    drag,
    enter,
    is_at,
    middle,
    open_view,
    press,
    shows,
    stacks,
)
from tests.support.oracles import descend
from tests.support.processes import PATH, free_port, tool
from tests.support.web import WITH_HTTP, get

pytestmark = pytest.mark.slow


def test_it_opens_ready_and_runs_to_the_end(visit):
    page = visit()
    assert stacks(page) == "4,3,2,1//"
    page.select_option("#speed", "20")
    press(page, "Run")
    is_at(page, 15)
    assert stacks(page) == "//4,3,2,1"
    press(page, "Back", "Back", "Back", "Step")
    is_at(page, 13)
    assert stacks(page) == "2/1/4,3"
    expect(page.locator("#nearby [aria-current]")).to_have_text("13 disk 1 from A to B")


def test_a_disk_travels_unless_motion_is_reduced(visit):
    page = visit()
    page.evaluate("() => { Element.prototype.animate = (path) => paths.push(path); paths = []; }")
    for move, motion in enumerate(["no-preference", "reduce"], 1):
        page.emulate_media(reduced_motion=motion)
        press(page, "Step")
        is_at(page, move)
        assert page.evaluate("paths.length") == 1


def test_any_move_of_64_disks_exactly_and_back(visit):
    page = visit("disks=64")
    shows(page, "time-left", "292 billion years")
    enter(page, "after", "2^53+1")
    is_at(page, 2**53 + 1)
    disk, source, target = descend(64, 2**53 + 1)
    shows(page, "subline", f"disk {disk} from {' ABC'[source]} to {' ABC'[target]}")
    enter(page, "after", "2^63")
    is_at(page, 2**63)
    page.reload()
    shows(page, "subline", "disk 64 from A to C")
    page.go_back()
    is_at(page, 2**53 + 1)
    page.go_forward()
    is_at(page, 2**63)


def test_choosing_puzzles_and_bad_input(visit):
    page = visit()
    page.select_option("#named-rules", "adjacent")
    shows(page, "summary", "80 moves")
    for field, text, words in [
        ("after", "<b>81</b>", "'<b>81</b>' is not a whole number"),
        ("last", "81", "Move 81 does not exist"),
        ("start", "1,2,3,4//", "listed top to bottom"),
    ]:
        enter(page, field, text)
        shows(page, f"{field}-error", words)
    enter(page, "start", "B")
    shows(page, "summary", "40 moves")
    expect(page.locator("#start-error")).to_be_empty()
    shows(visit("disks=10000&after=2^9999"), "tower", "9,999 disks")
    shows(visit("disks=3&rules=<img>"), "rules-error", "'<img>'")
    shows(visit("disks=3&after=8"), "after-error", "Move 8 does not exist")
    shows(visit("disks=0"), "subline", "This is the goal already")


def test_an_error_marks_its_field_and_no_placeholder_is_refused(visit):
    page = visit("disks=3&pegs=4&source=D")
    summary = page.inner_text("#summary")
    enter(page, "pegs", "2")
    expect(page.locator("[aria-invalid=true]")).to_have_id("pegs")
    enter(page, "pegs", "4")
    for field, name in [("goal", "target"), ("start", "source"), ("after", "after")]:
        if field == "start":
            assert page.inner_text("#summary") == summary  # so that was the goal's default
            enter(page, "goal", "")
        text = page.get_attribute(f"#{field}", "placeholder")
        enter(page, field, text)
        expect(page).to_have_url(re.compile(f"{name}={'4' if field == 'after' else text}"))
    expect(page.locator("[aria-invalid=true]")).to_have_count(0)


def test_a_press_after_typing_acts_on_the_new_puzzle(visit):
    page = visit(has_touch=True, is_mobile=True)
    with SlowLink(page):
        page.fill("#disks", "64")
        box = page.locator("#slider").bounding_box()
        page.touchscreen.tap(box["x"] + box["width"] - 2, box["y"] + box["height"] / 2)
    is_at(page, 2**64 - 1)
    with SlowLink(page):
        page.fill("#disks", "8")
        press(page, "Go")
    is_at(page, 128)


def test_back_and_a_reload_lose_nothing(visit):
    page = visit("disks=20")
    enter(page, "after", "7")
    is_at(page, 7)
    typed = {"#first": "2^3", "#last": "5000"}
    chosen = {"#format": "jsonl", "#speed": "5"}
    for field, text in typed.items():
        page.fill(field, text)
    for field, value in chosen.items():
        page.select_option(field, value)
    open_view(page, "Play")
    page.keyboard.type("abacbcab")
    for leave in (page.go_back, page.go_back, page.reload):
        leave()
        shows(page, "download", "4,993 moves")
        for field, value in (typed | chosen).items():
            expect(page.locator(field)).to_have_value(value)
    open_view(page, "Play")
    shows(page, "headline", "4 moves taken")
    page.evaluate("location.hash = 'moves=AC'")  # as when a link is pasted
    shows(page, "headline", "1 move taken")


def test_the_slider_and_the_address_agree(visit):
    page = visit("disks=14")
    for _ in range(8):
        before = page.url
        page.press("#slider", "ArrowRight")
        assert page.url != before
    is_at(page, 8 * 2**14 // 10_000)
    page.press("#slider", "End")
    is_at(page, 2**14 - 1)

    page = visit("disks=3&after=7")
    box = page.locator("#slider").bounding_box()
    end = box["x"] + box["width"] - 4, box["y"] + box["height"] / 2
    drag(page, end, middle(page, "#slider"), end)
    is_at(page, 7)
    assert stacks(page) == "//3,2,1"

    page = visit("disks=64")
    page.locator("#slider").fill("5000")
    is_at(page, 2**63)


def test_the_outlined_disk_is_the_one_in_the_caption(visit):
    page = visit("disks=3&after=7")
    for move in range(6, 0, -1):
        press(page, "Back")
        is_at(page, move)
        disk = descend(3, move)[0]
        shows(page, "subline", f"disk {disk} ")
        expect(page.locator(".moved")).to_have_text(str(disk))


def test_a_middle_click_on_a_view_opens_the_same_place(visit):
    page = visit("disks=6&rules=cyclic")
    enter(page, "after", "9")
    is_at(page, 9)
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Understand").click(button="middle")
    is_at(opened.value, 9)
    assert stacks(opened.value) == stacks(page)


def test_a_late_answer_never_overwrites_a_newer_one(visit):
    page = visit("disks=10")
    with SlowLink(page, "**/position?*after=100") as link:
        enter(page, "after", "100")
        link.wait_for_request()
        enter(page, "after", "200")
        is_at(page, 200)
    press(page, "Step")
    is_at(page, 201)


def test_back_while_running_leaves_the_address_alone(visit):
    page = visit("disks=3")
    enter(page, "disks", "8")
    page.select_option("#speed", "20")
    press(page, "Run")
    expect(page).to_have_url(re.compile("after="))
    page.go_back()
    shows(page, "summary", "7 moves")
    open_view(page, "Understand")
    expect(page).to_have_url(re.compile(r"\?disks=3&view=understand$"))


def test_an_address_that_the_browser_refuses_is_written_later(visit):
    page = visit()
    page.evaluate("() => { history.replaceState = () => { throw new Error('too often'); }; }")
    press(page, "Step")
    shows(page, "headline", "Move 1 ")
    page.evaluate("delete history.replaceState")
    is_at(page, 1)


def test_back_to_a_refused_puzzle_gives_the_reason(visit):
    page = visit("disks=3&pegs=2")
    enter(page, "pegs", "3")
    shows(page, "summary", "7 moves")
    page.go_back()
    shows(page, "headline", "no such puzzle")
    shows(page, "subline", "pegs")
    assert stacks(page) == ""
    expect(page.locator("#run")).to_be_disabled()
    page.go_forward()
    press(page, "Step")
    is_at(page, 1)


def test_a_lost_server_is_waited_for_and_never_leaves_the_wrong_board(visit, start_server):
    server = start_server(*WITH_HTTP)
    page = visit("disks=20&after=300", server.http_address)
    first = stacks(page)
    enter(page, "after", "5000")
    is_at(page, 5000)
    server.kill()
    page.go_back()
    is_at(page, 300)
    assert stacks(page) == first
    page.evaluate("history.pushState(0, '', '?disks=7&after=5'), history.pushState(1, '', '?')")
    page.go_back()  # to a place that the page has never asked about
    shows(page, "lost", "not answering")
    assert stacks(page) == ""
    server.start()
    shows(page, "headline", "Move 5 of 127")
    expect(page.locator("#lost")).to_be_hidden()


@pytest.mark.parametrize(("status", "reason"), [(404, "proxy answered 404"), (200, "not answer")])
def test_a_run_says_what_a_proxy_answered_and_carries_on(visit, status, reason):
    page = visit("disks=10&after=240")
    page.route("**/v1/**", lambda route: route.fulfill(status=status, body="<h1>Proxy</h1>"))
    page.select_option("#speed", "20")
    press(page, "Run")
    shows(page, "lost", reason)
    page.unroute("**/v1/**")
    shows(page, "headline", re.compile("Move 2[6-9]. "))
    expect(page.locator("#lost")).to_be_hidden()


@pytest.mark.parametrize("status", [403, 414])
@pytest.mark.parametrize(
    ("query", "refused", "button", "note"),
    [
        ("", "**/v1/moves?*", None, "subline"),
        ("after=5", "**/v1/position?*", None, "after-error"),
        ("disks=10&after=244", "**/v1/moves?*first=257*", "Step", "after-error"),
        ("", "**/v1/moves?*last=15*", None, "last-error"),
        ("", "**/server.json", None, "format-error"),
    ],
)
def test_a_refusal_is_no_lost_server(visit, status, query, refused, button, note):
    page = visit(query)
    page.route(refused, lambda route: route.fulfill(status=status))
    page.reload()
    if button:
        press(page, button)
    shows(page, note, f"proxy answered {status}")
    expect(page.locator("#lost")).to_be_hidden()


def test_a_refused_description_stays_on_show_whichever_answer_comes_first(visit):
    page = visit("")
    page.route("**/server.json", lambda route: route.fulfill(status=403))
    with SlowLink(page):
        page.reload()
        shows(page, "format-error", "proxy answered 403")
    shows(page, "summary", "4 disks")
    enter(page, "disks", "5")
    shows(page, "summary", "5 disks")
    assert "proxy answered 403" in page.inner_text("#format-error")
    page.unroute("**/server.json")
    page.hover("#take")
    shows(page, "download", "Download 31 moves")
    expect(page.locator("#format-error")).to_be_empty()


def test_shuffle_at_the_limit_of_a_url_works_or_says_why(visit):
    page = visit("disks=1810")
    outcomes = set()
    for disks in range(1811, 1821):
        enter(page, "disks", str(disks))
        shows(page, "summary", f"{disks:,} disks")
        press(page, "Shuffle")
        expect(page.locator("#picture")).to_have_attribute("aria-busy", "false")
        expect(page.locator("#lost")).to_be_hidden()
        is_refused = "Cannot shuffle: the query has" in page.inner_text("#puzzle-error")
        assert is_refused == (page.input_value("#start") == "")
        outcomes.add(is_refused)
    assert outcomes == {False, True}


def test_pause_and_run_skip_no_move_while_the_server_is_down(visit):
    page = visit("disks=10&after=244")
    page.select_option("#speed", "1")
    with SlowLink(page):
        press(page, "Run", "Pause", "Run", "Pause", "Run", "Pause")
        is_at(page, 244)
    press(page, "Step")
    is_at(page, 245)


@pytest.mark.parametrize(("disks", "pegs"), [(1, 3), (4, 4), (7, 5)])
def test_examples_fit_the_puzzle_and_errors_use_the_forms_words(visit, disks, pegs):
    page = visit(f"disks={disks}&pegs={pegs}")
    example = page.inner_text("#example-board")
    for field, name in (("goal", "Goal"), ("start", "Start")):
        enter(page, field, "Z")
        shows(page, f"{field}-error", f"{name} peg 26 (Z) does not exist")
        for text in ("what?", "2,1", "ABC", "x/y/z"):
            enter(page, field, text)
            shows(page, f"{field}-error", re.compile(rf"^'.*(like|as in) {example}\.$"))
        enter(page, field, "")
    enter(page, "start", example)
    expect(page).to_have_url(re.compile("start="))
    assert stacks(page) == example
    enter(page, "start", "")
    enter(page, "after", "x")
    shows(page, "after-error", f"like 1, {page.get_attribute('#after', 'placeholder')}")
    page.select_option("#named-rules", "own")
    rules = page.input_value("#rules")
    enter(page, "rules", "x")
    shows(page, "rules-error", f"such as {rules};")


def run(*command, folder=None):
    env = {**os.environ, "PATH": PATH, "no_proxy": "127.0.0.1"}
    return subprocess.check_output(command, cwd=folder, env=env, text=True)


def test_every_way_of_taking_a_range_away_gives_the_same_moves(visit, tmp_path):
    tool("grpcurl"), tool("curl")
    page = visit("disks=3&rules=cyclic&start=3/1/2")
    enter(page, "first", "2^1")
    enter(page, "last", "4")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download 3 moves").click()
    rows = download.value.path().read_text()
    expect(page.locator("#size")).to_have_text(f"{len(rows)} bytes.")
    curl, grpcurl, python = page.locator("#lines pre").all_inner_texts()
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    press(page, "Copy the curl line")
    shows(page, "lines", "Copied")
    assert page.evaluate("navigator.clipboard.readText()") == curl
    assert run("bash", "-c", f"{curl} -s && cat hanoi.csv", folder=tmp_path) == rows
    fields = re.findall(r"\d+", rows)
    assert fields[::4] == ["2", "3", "4"]
    assert re.findall(r"\d+", run("python", "-c", python)) == fields
    moves = json.loads(run("bash", "-c", grpcurl))["moves"]
    assert [str(value) for move in moves for value in move.values()] == fields


def test_the_grpcurl_line_follows_a_server_to_its_new_port(visit, start_server):
    tool("grpcurl")
    server = start_server(*WITH_HTTP)
    page = visit("disks=1", server.http_address)
    shows(page, "grpcurl", server.address)
    for come_back in (lambda: page.hover("#grpcurl"), page.reload):
        server.kill()
        server.address = f"127.0.0.1:{free_port()}"
        server.start()
        come_back()
        shows(page, "grpcurl", server.address)
    assert json.loads(run("bash", "-c", page.inner_text("#grpcurl")))["moves"][0]["disk"] == 1


def test_tables_are_offered_and_no_size_is_promised_for_parquet(visit):
    parquet = pytest.importorskip("pyarrow.parquet")
    page = visit("disks=64#last=1e5&format=arrow")
    shows(page, "size", "About 1.2")
    page.select_option("#format", "parquet")
    shows(page, "size", "not known in advance")
    with page.expect_download() as download:
        page.click("#download")
    assert download.value.suggested_filename.endswith(".parquet")
    assert parquet.read_table(download.value.path()).num_rows == 100_000
    page.fill("#last", "2^31-1")
    shows(page, "format-error", "Parquet holds at most")
    expect(page.locator("#download")).to_be_disabled()
    page.select_option("#format", "arrow")
    shows(page, "download", "2,147,483,647 moves")
    expect(page.locator("#format-error")).to_be_empty()


def test_tab_and_enter_download_a_range_whose_size_has_not_come(visit):
    page = visit("disks=20")
    expect(page.locator("#download")).to_be_enabled()
    with page.expect_download() as download, SlowLink(page):
        page.fill("#last", "3")
        for key in ("Tab", "Tab", "Enter"):
            page.keyboard.press(key)
    assert len(download.value.path().read_text().splitlines()) == 1 + 3
    expect(page.locator("#download")).to_be_focused()


def test_a_download_gives_its_size_and_is_ready_only_when_it_is(visit, site):
    page = visit("disks=64")
    download = page.locator("#download")
    formats = json.loads(get(site, "/page/server.json").body)["formats"]
    expect(page.locator("#format option")).to_have_text([one["name"] for one in formats])
    with SlowLink(page):
        page.fill("#last", "1e5")
        expect(download).to_be_disabled()
        assert download.get_attribute("href") is None
    shows(page, "download", "100,000 moves")
    real = len(get(site, "/v1/moves?disks=64&last=1e5&format=csv").body)
    told = re.fullmatch(r"About ([\d.]+) MB\.", page.inner_text("#size"))
    assert float(told[1]) * 1e6 == pytest.approx(real, rel=0.05)
    page.fill("#last", "last")
    shows(page, "size", "endless")
    page.fill("#first", "1 0")
    shows(page, "first-error", "not a whole number")
    expect(page.locator("#first-error")).not_to_contain_text("URL")
    expect(download).to_be_disabled()
