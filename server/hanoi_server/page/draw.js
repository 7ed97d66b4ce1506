// Makes the document show a state.

import { linkTo } from "./address.js";
import { towerPeg } from "./boards.js";
import { byId, childrenOf, enable, make, say } from "./dom.js";
import { pace } from "./explore.js";
import { exampleBoard, inFormTerms, sizeOf } from "./fields.js";
import { AGAIN, replay, undone } from "./game.js";
import { NEARBY_MOVES } from "./server.js";
import { drawSlider } from "./slider.js";
import { gameOf } from "./state.js";
import { drawOffer } from "./takeaway.js";
import { drawTower } from "./tower.js";
import { explain } from "./understand.js";
import {
  counted,
  describeMove,
  duration,
  exampleMove,
  grouped,
  pegName,
  sentence,
} from "./words.js";

/** @import {Replayed} from "./game.js" */
/** @import {Moment, Solution} from "./server.js" */
/** @import {State} from "./state.js" */

const TRAVEL_MS = 340;
const CORRECT_IT = "Correct the puzzle to go on.";

/** @param {State} state */
export function draw(state) {
  const { view, solution, moment } = state;
  drawViews(state);
  drawStatus(state);
  if (view === "explore") drawOffer(state);
  drawFields(state);
  drawErrors(state);
  drawPuzzle(solution);
  drawSlider(state);
  if (solution && view === "play") drawGame(state, solution);
  else if (solution && moment) drawMoment(state, solution, moment);
  else drawBlank(state);
}

/** @param {State} state */
function drawViews(state) {
  const { view } = state;
  document.body.dataset.view = view;
  for (const part of document.querySelectorAll("div")) {
    if (part.dataset.views) part.hidden = !part.dataset.views.includes(view);
  }
  for (const link of byId("views").querySelectorAll("a")) {
    link.href = linkTo({ ...state, view: link.dataset.view ?? "" });
    link.ariaCurrent = link.dataset.view === view ? "page" : null;
  }
}

/** Shows what the page is waiting for. @param {State} state */
function drawStatus(state) {
  const { view, solution, moment, chosen, outage } = state;
  const needsMoment = view !== "play";
  say("lost", outage ? `${sentence(outage.reason)} The page will carry on when it is back.` : "");
  byId("subline").ariaLive = state.doing === "run" ? "off" : "polite";
  byId("subline").classList.toggle("illegal", state.isIllegal || Boolean(state.refusedAt));
  document.body.classList.toggle("blank", !solution || (needsMoment && !moment));
  document.body.classList.toggle("refused", !solution && !chosen);
  const isBehind = solution && needsMoment && moment?.after !== state.after;
  byId("picture").ariaBusy = String(Boolean(chosen || state.jump || isBehind));
}

/** @param {State} state */
function drawFields({ fields }) {
  for (const [id, text] of Object.entries(fields)) {
    const field = byId(id, HTMLInputElement);
    if (field.value !== text) field.value = text;
  }
  byId("rules").hidden = fields["named-rules"] !== "own";
  say("example-board", exampleBoard(fields));
  // An empty Goal means the last peg, except when Start names that peg.
  const { pegs } = sizeOf(fields);
  const isReversed = [pegName(pegs), String(pegs)].includes(fields.start.trim().toUpperCase());
  byId("goal", HTMLInputElement).placeholder = pegName(isReversed ? 1 : pegs);
}

/** @param {State} state */
function drawErrors(state) {
  for (const note of document.querySelectorAll(".error")) {
    const id = note.id.replace("-error", "");
    const field = id in state.fields ? byId(id, HTMLInputElement) : null;
    let message = state.errors[id] ?? "";
    // Only downloads need the server's description, so its refusal stands beside them.
    if (id === "format") message ||= state.serverRefusal;
    // The server's message would suggest forms such as 2^3, which a number field refuses.
    if (message && field?.type === "number" && !/^\d+$/.test(field.value)) {
      message = `${id} must be a whole number from ${field.min} to ${field.max}`;
    }
    say(note, message && inFormTerms(message, state));
    if (field) field.ariaInvalid = message ? "true" : null;
  }
}

/** @param {Solution | null} solution */
function drawPuzzle(solution) {
  const hasGoalBoard = solution?.disks && !towerPeg(solution.goal);
  byId("goal-board").hidden = !hasGoalBoard;
  if (hasGoalBoard) drawTower(byId("goal-tower"), { stacks: solution.goal });
  byId("moves-panel").classList.toggle("empty", !solution?.total);
  say("summary", solution ? summary(solution) : "");
}

/** @param {Solution} solution */
function summary({ disks, total, isProven, goal }) {
  if (!disks) return "No disks, no moves.";
  const aim = towerPeg(goal) ? `peg ${pegName(towerPeg(goal))}` : "their places on the goal board";
  const task = `Take ${counted(disks, "disk")} to ${aim}, one at a time, never a larger on a smaller.`;
  const least = isProven ? "The shortest way" : "The shortest way known";
  return `${task} ${least} is ${counted(total, "move")}.`;
}

/** Shows a puzzle that is still loading, or was refused. @param {State} state */
function drawBlank({ solution, chosen, refusedAt }) {
  const isRefused = !solution && !chosen;
  say("headline", isRefused ? "There is no such puzzle: please correct it." : "Loading…");
  say("subline", isRefused ? byId(`${refusedAt}-error`).textContent : "");
  byId("tower").replaceChildren();
  for (const button of document.querySelectorAll(".buttons button")) enable(button.id, false);
}

// Explore and Understand

/** @param {State} state @param {Solution} solution @param {Moment} moment */
function drawMoment(state, solution, moment) {
  const { total, goal } = solution;
  const { after, move, stacks } = moment;
  const isRunning = state.doing === "run";
  const place = `Move ${grouped(after)} of ${grouped(total)}`;
  say("headline", after ? place : "The start");
  say("subline", state.refusedAt ? CORRECT_IT : caption(moment, total));
  const milliseconds = isRunning ? 0.9 * pace(state).milliseconds : TRAVEL_MS;
  drawTower(byId("tower"), { stacks, target: towerPeg(goal), moved: move?.disk, milliseconds });

  byId("slider").ariaValueText = place;
  for (const id of ["restart", "back"]) enable(id, after > 0n);
  enable("forward", after < total);
  enable("run", total);
  say("run", isRunning ? "Pause" : "Run");
  const rate = BigInt(Number(state.fields.speed));
  const left = duration((total - after + rate - 1n) / rate);
  say("time-left", after === total ? "No moves left." : `About ${left} left at this speed.`);
  byId("after", HTMLInputElement).placeholder = exampleMove(total);

  if (state.view === "understand") explain(solution, moment);
  else drawNearby(moment);
}

/** @param {Moment} moment @param {bigint} total */
function caption({ after, move }, total) {
  if (!total) return "This is the goal already.";
  if (!move) return "Press Run to watch the solution.";
  const moved = `Moved ${describeMove(move)}.`;
  return after === total ? `${moved} Solved.` : moved;
}

/** @param {Moment} moment */
function drawNearby({ after, moves }) {
  const count = Number(NEARBY_MOVES);
  const end = moves.filter(({ number }) => number <= after + NEARBY_MOVES / 2n).length;
  const shown = moves.slice(0, Math.max(end, count)).slice(-count);
  const makeRow = () =>
    make("li", {}, make("button", { type: "button" }, make("span"), make("span")));
  childrenOf(byId("nearby"), shown.length, makeRow);
  byId("nearby")
    .querySelectorAll("button")
    .forEach((button, index) => {
      const move = shown[index];
      button.dataset.move = String(move.number);
      button.ariaCurrent = move.number === after ? "step" : null;
      say(button.children[0], `${grouped(move.number)} `);
      say(button.children[1], describeMove(move));
    });
}

// Play

/** @param {State} state @param {Solution} solution */
function drawGame(state, solution) {
  const { held, pointer, hint, doing } = state;
  const now = replay(gameOf(state), solution);
  say("headline", score(now, solution));
  say("subline", state.refusedAt ? CORRECT_IT : comment(state, now, solution));
  drawTower(byId("tower"), {
    stacks: now.stacks,
    target: towerPeg(solution.goal),
    moved: now.last?.disk,
    milliseconds: TRAVEL_MS,
    hand: { held, pointer, hint },
  });
  enable("undo", undone(now.game));
  enable("again", !now.isFresh);
  for (const id of ["hint", "finish", "skip"]) enable(id, !now.isSolved);
  say("finish", doing === "finish" ? "Stop" : "Finish it for me");
  const only = solution.allowed.map(([source, target]) => `${source} to ${target}`);
  say("allowed", solution.rules === "classic" ? "" : `Allowed: ${only.join(", ")}.`);
}

/** @param {Replayed} now @param {Solution} solution */
function score({ taken, isSolved, isFromStart }, { total, isProven }) {
  const moves = counted(taken, "move");
  const done = isSolved ? `Solved in ${moves}` : `${moves} taken`;
  const kind = isProven ? "possible" : "known";
  const fewest = `the fewest ${kind} is ${grouped(total)}`;
  return isFromStart ? `${done}; ${fewest}` : `${done}; from the start, ${fewest}`;
}

/** @param {State} state @param {Replayed} now @param {Solution} solution */
function comment({ remark }, now, { total }) {
  const latest = now.isSolved ? verdict(now, total) : remark || news(now);
  if (!now.retreats) return latest;
  const moves = counted(now.retreats, "move");
  const them = now.retreats === 1 ? "it" : "them";
  return `${latest} Took back ${moves}, to reach a board that the server can solve. Undo restores ${them}.`;
}

/** @param {Replayed} now */
function news({ last, game, retreats }) {
  if (game.earlier && !game.moves.length) return "A new game. Undo brings your earlier one back.";
  if (last) return `Moved ${describeMove(last)}.`;
  if (game.moves.at(-1) === AGAIN) return "Started again. Undo brings your game back.";
  return retreats ? "" : "Move the top disk of any peg.";
}

/** @param {Replayed} now @param {bigint} total */
function verdict({ taken, wasHelped, wasLastHelped, isFromStart }, total) {
  if (!taken) return "This is the goal already.";
  if (wasLastHelped) return "Finished for you.";
  if (wasHelped) return "Solved, with some moves made for you.";
  if (!isFromStart) return "Solved from the link’s board. Start again to play the whole game.";
  if (taken <= total) return "Perfect: not one move was wasted.";
  return "Well done. Can you do it in fewer?";
}
