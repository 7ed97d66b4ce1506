// The browser's history never changes a game, and Undo takes back whatever does.

import assert from "node:assert/strict";
import { test } from "node:test";
import { actions, picker, play, Tab } from "./tab.mjs";

const MOVES = ["ab", "ac", "ba", "bc", "ca", "cb"];
const nameOf = ({ state: { solution } }) => `${solution.disks} ${solution.rules}`;
const sightOf = (tab) => `${tab.board} after ${tab.now.taken}`;

/** Answers as a server would that knows only some boards. Its advice is legal, if not the best. */
function help(tab, action, pick) {
  tab.press(action);
  for (let count = pick([0, 1, 3, 9]); count && tab.state.doing; count--) {
    const { stacks } = tab.now;
    const source = 1 + stacks.findIndex((stack) => stack.includes(1));
    const move = { number: 1n, disk: 1, source, target: 1 + (source % 3) };
    tab.act(play.followAdvice(pick([null, { way: { total: 99n }, move }])));
  }
  return tab.press(play.stop);
}

/** Presses Undo until the game looks like `sight`, and fails if Undo runs out first. */
function undoUntil(tab, sight, story) {
  while (sightOf(tab) !== sight) {
    const before = tab.game;
    tab.press(play.undo);
    assert.notEqual(tab.game, before, `${sight} is beyond Undo, after ${story.join(", ")}`);
  }
}

test("over random runs, history changes no game, and no move is beyond Undo", () => {
  const pick = picker(1);
  const travels = {
    back: (tab) => tab.go(-1),
    farBack: (tab) => tab.go(pick([-2, -3]), pick([false, true])),
    forward: (tab) => tab.go(1, pick([false, true])),
    reload: (tab) => tab.reload(),
    view: (tab) => tab.show(pick(["explore", "understand", "play"])),
    leap: (tab) => tab.press(actions.leapTo(() => pick([0n, 1n, 2n]))),
    disks: (tab) => tab.enter("disks", pick(["3", "4"])),
    rules: (tab) => tab.enter("named-rules", pick(["classic", "cyclic"])),
    spelling: (tab) => tab.enter("start", pick(["", "A", "1"])),
  };
  const deeds = {
    move: (tab) => tab.keys(pick(MOVES)).press(play.putDown(0)),
    moves: (tab) => tab.keys(pick(["abacbc", "abbcca"])).press(play.putDown(0)),
    again: (tab) => tab.press(play.startAgain),
    finish: (tab) => help(tab, play.finish, pick),
    skip: (tab) => help(tab, play.skipToEnd, pick),
    link: (tab) => {
      const game = pick(["", "#moves=ABBC", "#moves=AB-AB"]);
      return tab.paste(tab.link.split("#")[0] + game).settle();
    },
  };
  let checked = 0;
  for (let trial = 0; trial < 300; trial++) {
    const tab = new Tab("?disks=3");
    const story = [];
    const sights = new Map(); // It holds each puzzle's game as it was last seen.
    const owed = new Map(); // It holds each puzzle's games after the player's own moves.
    for (let count = 0; count < 40; count++) {
      const name = pick([...Object.keys(travels), ...Object.keys(deeds)]);
      story.push(name);
      if (name in travels) {
        travels[name](tab);
        assert.equal(sightOf(tab), sights.get(nameOf(tab)) ?? sightOf(tab), story.join(", "));
      } else {
        if (tab.state.view !== "play") tab.show("play");
        const before = sightOf(tab);
        deeds[name](tab);
        if (name.startsWith("move") && sightOf(tab) !== before) {
          owed.set(nameOf(tab), [sightOf(tab), ...(owed.get(nameOf(tab)) ?? [])]);
        }
      }
      sights.set(nameOf(tab), sightOf(tab));
    }
    for (const [name, latestFirst] of owed) {
      const [disks, rules] = name.split(" ");
      tab.enter("disks", disks).enter("named-rules", rules).show("play");
      for (const sight of latestFirst) undoUntil(tab, sight, story);
      checked += latestFirst.length;
    }
  }
  assert.ok(checked > 500, `only ${checked} moves were checked`);
});

test("Skip, Start again and five moves outlast Back", () => {
  const tab = new Tab("?disks=3").show("play").press(play.skipToEnd);
  tab.act(play.followAdvice({ way: { total: 7n }, move: { number: 1n } }));
  tab.press(play.startAgain).keys("acabcbacba");
  assert.equal(tab.go(-1).show("play").now.taken, 5n);
});

test("a link opens its game once, and Undo leads back to the game that it replaced", () => {
  const tab = new Tab("?disks=3&view=play").keys("acab");
  assert.equal(tab.paste("?disks=3&view=play#moves=AB").settle().board, "3,2/1/");
  assert.equal(tab.keys("ac").go(-1).go(1).reload().board, "3/1/2");
  assert.equal(tab.press(play.undo, play.undo, play.undo).board, "3/2/1");
});

test("a link to Play with no moves opens a new game, and a link to another view does not", () => {
  const tab = new Tab("?disks=3&view=play").keys("acab");
  assert.equal(tab.paste("?disks=3").settle().show("play").board, "3/2/1");
  assert.equal(tab.paste("?disks=3&view=play").settle().board, "3,2,1//");
  assert.equal(tab.press(play.undo).board, "3/2/1");
});

test("a link that is slow to open still opens once, whatever is done meanwhile", () => {
  const link = "?disks=3&view=play#moves=AB";
  const played = () => new Tab("?disks=3&view=play").keys("acab");
  assert.equal(played().paste(link).reload().board, "3,2/1/");
  const tab = played().paste(link).show("explore").show("play").keys("ac");
  assert.equal(tab.go(-1).go(-1).board, "3/1/2");
});

test("without storage, Back keeps the game, and a reload has the one in its address", () => {
  const tab = new Tab("?disks=3", null).show("play").keys("acab");
  assert.equal(tab.go(-1).reload().show("play").board, "3/2/1");
});
