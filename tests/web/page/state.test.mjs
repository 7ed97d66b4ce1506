// Choosing a puzzle, moving through its solution and taking a range away.

import assert from "node:assert/strict";
import { test } from "node:test";
import { actions, fields, picker, play, solutionOf, Tab } from "./tab.mjs";

const { type, choose, whenReady, shuffle, tick, run, pause } = actions;
const step = actions.moveTo((after) => after + 1n);
const rangeOf = ({ state }) => fields.RANGE_FIELDS.map((id) => state.fields[id]).join(" ");

test("a run never gets ahead of the board", () => {
  const tab = new Tab().act(run, tick, tick);
  assert.equal(tab.state.after, 1n);
  assert.equal(tab.settle().act(tick, tick).state.after, 2n);
});

test("a run stops at the goal, whatever its speed, and the next one starts again", () => {
  const tab = new Tab("?disks=2&after=1").act(type("speed", "1e18")).press(run);
  assert.deepEqual([tab.state.after, tab.state.doing], [3n, ""]);
  tab.act(type("speed", "1"));
  assert.ok(!tab.effects.includes("tick"));
  tab.press(run);
  assert.deepEqual([tab.state.after, tab.state.doing], [0n, "run"]);
});

test("stepping stays within the solution", () => {
  assert.equal(new Tab("?disks=1").press(step, step).state.after, 1n);
  assert.equal(new Tab().press(actions.moveTo((after) => after - 1n)).state.after, 0n);
});

test("a press acts on the puzzle in the fields, even before a field reports its change", () => {
  const tab = new Tab().act(type("disks", "64"), whenReady(actions.moveTo((_, total) => total)));
  assert.equal(tab.state.after, 0n);
  assert.equal(tab.settle().state.after, 2n ** 64n - 1n);
  tab.act(type("disks", "8"), actions.jumpTo("100"), whenReady(step), whenReady(step)).settle();
  assert.equal(tab.link, "?disks=8&after=102");
});

test("a field that reports its change late does not stop a run", () => {
  const tab = new Tab().act(type("disks", "8")).press(run).act(choose);
  assert.deepEqual([tab.state.doing, tab.state.chosen], ["run", null]);
});

test("an empty Go jumps to the new puzzle's placeholder", () => {
  const tab = new Tab().act(type("disks", "8"), actions.jumpTo(""));
  assert.equal(tab.act(actions.accept({ ...tab.state.solution, total: 255n })).state.jump, "2^7");
});

test("presses do not outlive a refused puzzle or move", () => {
  const tab = new Tab().act(type("pegs", "2"), whenReady(step)).settle();
  assert.equal(tab.enter("pegs", "4").state.after, 0n);
  tab.act(actions.jumpTo("99"), whenReady(step), actions.refuseMove({ message: "no such move" }));
  assert.equal(tab.state.errors.after, "no such move");
  assert.equal(tab.act(actions.jumpTo("5")).settle().state.after, 5n);
});

test("a press on a refused puzzle only shows the error, however soon the refusal came", () => {
  const early = new Tab().act(type("pegs", "2"), whenReady(run)).settle();
  const late = new Tab().enter("pegs", "2").press(run);
  for (const tab of [early, late]) {
    assert.deepEqual([tab.state.doing, tab.state.errorToShow], ["", "pegs"]);
    assert.equal(tab.enter("disks", "5").press(step).link, "?disks=4");
    assert.deepEqual(tab.enter("pegs", "3").state.errors, {});
    assert.equal(tab.press(step).link, "?disks=5&after=1");
  }
});

test("while the server is silent, Pause and Run stay at the board on show", () => {
  const tab = new Tab("?after=5").act(run, pause, run, tick, pause, run);
  assert.equal(tab.settle().state.moment.after, 6n);
  assert.equal(new Tab("?after=5").act(run, pause).state.after, 5n);
});

test("a refused move leaves nothing to ask again", () => {
  const tab = new Tab().paste("?after=5");
  tab.act(actions.accept(solutionOf(tab.state.puzzle)), actions.refuseMove({ message: "no" }));
  assert.ok(!tab.effects.includes("moment"));
});

test("another way of writing the puzzle keeps its move", () => {
  assert.equal(new Tab("?after=5").enter("start", "A").state.after, 5n);
});

test("the list of moves that is filled in reaches every peg", () => {
  for (const [pegs, rules] of Object.entries({ 3: "AB,AC,BC,CA", 4: "AB,AC,BC,CD,DA" })) {
    assert.equal(new Tab(`?pegs=${pegs}`).enter("named-rules", "own").state.puzzle.rules, rules);
  }
});

test("Shuffle changes the start and never the goal", () => {
  for (const ends of ["", "source=C", "source=C&target=B", "goal=2/1/", "pegs=4&source=D"]) {
    const tab = new Tab(`?disks=2&${ends}`);
    const { goal } = tab.state.solution;
    for (let count = 0; count < 30; count++) {
      const before = tab.board;
      tab.act(shuffle).settle();
      assert.deepEqual(tab.state.solution.goal, goal);
      assert.ok(tab.board !== before && !tab.now.isSolved);
      assert.equal(tab.state.fields.start, tab.board);
    }
  }
});

test("Shuffle waits for what was just typed, and replaces a start that is refused", () => {
  const tab = new Tab("?disks=3").act(type("start", "C"), shuffle).settle();
  assert.deepEqual([tab.state.isShuffled, tab.state.fields.goal], [true, "A"]);
  tab.enter("start", "3/2/1").act(type("disks", "6"), shuffle).settle();
  assert.deepEqual([tab.state.solution.disks, tab.state.errors], [6, {}]);
});

test("a shuffled start gives way to another size, however the page was reached", () => {
  const ways = [(t) => t, (t) => t.reload(), (t) => t.go(-1).go(1), (t) => new Tab(t.link)];
  for (const reach of ways) {
    const shuffled = (link) => reach(new Tab(link).act(shuffle).settle());
    assert.equal(shuffled("").enter("disks", "5").link, "?disks=5");
    assert.equal(shuffled("").enter("pegs", "2").enter("pegs", "4").link, "?disks=4&pegs=4");
    assert.equal(shuffled("?source=C").enter("disks", "5").link, "?disks=5&source=C&target=A");
  }
});

test("a typed start stays", () => {
  const tab = new Tab("?disks=3").act(shuffle).settle().enter("start", "B");
  tab.enter("start", "3/2/1").enter("disks", "4");
  assert.deepEqual([tab.state.fields.start, tab.state.errors.start], ["3/2/1", "bad start"]);
  assert.equal(new Tab().act(shuffle, type("start", "4,")).settle().state.fields.start, "4,");
});

test("a refused Shuffle changes nothing, and blames no field", () => {
  const tab = new Tab("?disks=4&view=play#moves=AB");
  tab.act(shuffle, actions.refusePuzzle({ parameter: "start", message: "too large" }));
  assert.deepEqual(tab.state.errors, { puzzle: "cannot shuffle: too large" });
  assert.deepEqual([tab.link, tab.state.fields.start], ["?disks=4&view=play#moves=AB", ""]);
});

test("a typed range outlasts Back, a reload, a link and another puzzle", () => {
  const tab = new Tab("?disks=20").act(actions.jumpTo("7")).settle();
  assert.equal(rangeOf(tab), "1 1000 csv");
  tab.act(type("first", "2^3+1"), type("last", ""), type("format", "jsonl"));
  for (const next of [(t) => t.go(-1), (t) => t.reload(), (t) => t.enter("disks", "30")]) {
    assert.equal(rangeOf(next(tab)), "2^3+1  jsonl");
    assert.equal(rangeOf(new Tab(tab.link)), "2^3+1  jsonl");
  }
  assert.equal(rangeOf(tab.act(type("first", "5")).go(-1)), "5  jsonl");
  assert.equal(rangeOf(new Tab("?disks=20").enter("disks", "3")), "1 7 csv");
});

test("a download or a copy that was pressed early is only for the range that was pressed", () => {
  const offer = actions.makeOffer({});
  for (const wanted of ["download", "curl"]) {
    const pressed = () => new Tab().act(actions.learnServer({}), actions.takeAway(wanted));
    const starts = (...list) =>
      pressed()
        .act(...list)
        .effects.includes(wanted);
    assert.ok(starts(offer));
    assert.ok(!starts());
    assert.ok(!starts(type("last", "5"), offer));
    assert.ok(!starts(actions.refuseOffer({ message: "no" }), offer));
    assert.ok(!starts(actions.show("play"), actions.show("explore"), offer));
  }
});

test("Download shows why the server did not describe itself, and does not wait", () => {
  const tab = new Tab().act(actions.refuseServer({ message: "no" })).enter("disks", "5");
  const { errorToShow, wanted } = tab.press(actions.takeAway("download")).state;
  assert.deepEqual([errorToShow, wanted], ["format", ""]);
});

test("whatever is done, a reload shows the same", () => {
  const pick = picker(1);
  const deeds = [
    (tab) => tab.show(pick(["explore", "understand", "play", "play"])),
    (tab) => tab.press(pick([step, run, play.undo, play.startAgain, play.finish])),
    (tab) => tab.keys(pick(["ab", "ac", "bc", "cb", "ca"])),
    (tab) => tab.enter("disks", pick(["2", "3"])),
    (tab) => tab.enter("named-rules", pick(["classic", "cyclic"])),
    (tab) => tab.act(type("last", pick(["2", "last", "a&b=#"]))),
    (tab) => tab.go(pick([-1, -1, 1])),
  ];
  const shown = (tab) => [tab.state.view, tab.state.after, tab.board, tab.now.taken, rangeOf(tab)];
  for (let trial = 0; trial < 200; trial++) {
    const tab = new Tab();
    for (let count = 0; count < 25; count++) pick(deeds)(tab);
    assert.deepEqual(shown(tab), shown(tab.reload()));
  }
});
