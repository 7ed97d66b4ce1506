// The game.

import assert from "node:assert/strict";
import { test } from "node:test";
import { actions, play, Tab } from "./tab.mjs";

const playing = (rest = "") => new Tab(`?disks=3&view=play${rest}`);
/** Returns move `number` of a way that is `total` moves long. */
const advice = (number, total, source, target) => ({
  way: { total },
  move: { number, disk: 1, source, target },
});

test("a game outlasts Back, wherever that leads", () => {
  const detours = [
    (tab) => tab.go(-1).show("play"),
    (tab) => tab.go(-1).reload().show("understand").show("play"),
    (tab) => tab.reload().go(-1).go(-1).show("play"),
    (tab) => tab.go(-1).go(-1).go(-1).enter("disks", "3").show("play"),
    (tab) => tab.go(-1).go(-1),
    (tab) => tab.enter("disks", "5").go(-1),
    (tab) => tab.act(actions.shuffle).settle().go(-1),
    (tab) => tab.enter("pegs", "2").enter("pegs", "3"),
    (tab) => new Tab(tab.link),
  ];
  for (const detour of detours) {
    const tab = new Tab().enter("disks", "3").show("play").keys("acab");
    tab.show("explore").show("play").keys("cbac");
    assert.equal(detour(tab).link, "?disks=3&view=play#moves=ACABCBAC", String(detour));
  }
});

test("only an illegal move is marked as one, and it changes nothing", () => {
  const attempts = {
    "Peg B is empty": (tab) => tab.keys("b"),
    "Disk 2 cannot go on the smaller disk 1": (tab) => tab.keys("ac"),
    "do not allow a move from C to B": (tab) => tab.keys("cb"),
    "Disk 3 is covered": (tab) => tab.press(play.pickUp(1, { x: 0, y: 0 }, 3), play.putDown(2)),
  };
  for (const [words, attempt] of Object.entries(attempts)) {
    const tab = attempt(playing("&rules=AB,AC,BC,CA#moves=AC"));
    assert.match(tab.state.remark, new RegExp(words));
    assert.deepEqual([tab.state.isIllegal, tab.board], [true, "3,2//1"]);
    assert.deepEqual([tab.keys("ab").state.isIllegal, tab.board], [false, "3/2/1"]);
  }
});

test("keys do nothing for a peg that is not there, in another view, or at the goal", () => {
  assert.equal(playing().keys("adb").board, "3,2/1/");
  assert.equal(playing().show("explore").keys("ab").board, "3,2,1//");
  assert.equal(new Tab("?disks=1&view=play").keys("accb").board, "//1");
});

test("Undo takes back starting again, even after a reload", () => {
  const tab = playing("#moves=ACAB").press(play.startAgain, play.startAgain);
  assert.deepEqual([tab.board, tab.now.taken], ["3,2,1//", 0n]);
  assert.equal(tab.reload().press(play.undo).board, "3/2/1");
});

test("a game from a link's board is not from the start, until it is started again", () => {
  for (const [link, taken] of Object.entries({ "&board=3/2/1": 1n, "&board=3/2/1&taken=2": 3n })) {
    assert.equal(playing(link).press(play.startAgain).board, "3,2,1//");
    const tab = playing(link).keys("cb").reload();
    assert.deepEqual([tab.now.taken, tab.now.isFromStart], [taken, false]);
    assert.ok(tab.press(play.startAgain).now.isFromStart);
    assert.equal(tab.press(play.undo, play.undo).board, "3/2/1");
  }
});

test("a damaged game is cut to what is legal", () => {
  const boards = {
    "#moves=ACACAB": "3,2//1",
    "#moves=AZ": "3,2,1//",
    "#moves=AC__AB": "3,2,1//",
    "#moves=*6": "3,2,1//",
    "&board=1,2/3/": "3,2,1//",
  };
  for (const [link, board] of Object.entries(boards)) {
    assert.equal(playing(link).board, board);
    assert.notEqual(playing(link).keys("ab").board, board);
  }
});

test("finishing follows the advice to the goal, and one Undo restores the player's game", () => {
  const tab = new Tab("?disks=2&view=play").keys("ab").press(play.finish);
  tab.act(play.followAdvice(advice(1n, 2n, 1, 3)));
  assert.deepEqual(tab.effects, ["finish"]);
  tab.act(play.followAdvice(advice(2n, 2n, 2, 3)));
  assert.deepEqual(tab.effects, []);
  assert.equal(tab.reload().link, "?disks=2&view=play#moves=ABacbc");
  assert.equal(tab.press(play.undo).board, "2/1/");
});

test("without advice, help takes moves back, counts them, and one Undo restores them", () => {
  const tab = playing("#moves=ACAB").press(play.skipToEnd);
  tab.act(play.followAdvice(null), play.followAdvice(null));
  assert.deepEqual([tab.board, tab.state.doing], ["3,2,1//", "skip"]);
  assert.equal(tab.act(play.followAdvice(null)).state.doing, "");
  tab.press(play.skipToEnd).act(play.followAdvice(advice(1n, 7n, 1, 3)));
  const shared = new Tab(tab.link);
  assert.deepEqual([shared.now.isSolved, shared.now.taken, shared.now.retreats], [true, 7n, 2]);
  assert.equal(shared.press(play.undo).link, "?disks=3&view=play#moves=ACAB");
});

test("a hint stays until the board changes", () => {
  const tab = playing().act(play.giveHint(advice(1n, 7n, 1, 3)));
  for (const key of "baaa") assert.equal(tab.keys(key).state.hint.target, 3);
  assert.match(tab.state.remark, /put it on C/);
  assert.equal(tab.keys("b").state.hint, null);
});

test("skipping counts every move exactly, and Undo takes it back", () => {
  const total = 2n ** 64n - 1n;
  const tab = new Tab("?disks=64&view=play").press(play.finish);
  tab.act(play.followAdvice(advice(1n, total, 1, 2))).press(play.skipToEnd);
  tab.act(play.followAdvice(advice(2n, total, 1, 3))).reload();
  assert.deepEqual([tab.now.isSolved, tab.now.taken, tab.now.last], [true, total, null]);
  assert.ok(tab.now.wasLastHelped);
  assert.equal(tab.press(play.undo).now.taken, 1n);
});
