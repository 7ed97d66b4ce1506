// Makes the document show a state.

import { linkTo } from "./address.js";
import { AGAIN, replay, towerPeg } from "./boards.js";
import { byId, childrenOf, enable, make, say } from "./dom.js";
import { NEARBY_MOVES } from "./server.js";
import { pace } from "./state.js";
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

/** @import {Moment, Solution} from "./server.js" */
/** @import {State} from "./state.js" */

const MOST_NOTCHES = 10_000n;
const TRAVEL_MS = 340;

/** @param {State} state */
export function draw(state) {
  const { view, solution, moment, outage } = state;
  document.body.dataset.view = view;
  for (const part of document.querySelectorAll("div")) {
    if (part.dataset.views) part.hidden = !part.dataset.views.includes(view);
  }
  for (const link of byId("views").querySelectorAll("a")) {
    link.href = linkTo({ ...state, view: link.dataset.view ?? "" });
    link.ariaCurrent = link.dataset.view === view ? "page" : null;
  }
  say("lost", outage ? `${sentence(outage.reason)} The page will carry on when it is back.` : "");
  byId("subline").ariaLive = state.doing === "run" ? "off" : "polite";
  document.body.classList.toggle("blank", !solution || (view !== "play" && !moment));
  document.body.classList.toggle("refused", !solution && !state.chosen);
  byId("subline").classList.toggle("illegal", state.isIllegal);
  const isBehind = solution && view !== "play" && moment?.after !== state.after;
  byId("picture").ariaBusy = String(Boolean(state.chosen || state.jump || isBehind));
  if (view === "explore") drawOffer(state);
  drawFields(state);
  drawPuzzle(solution);
  if (solution && view === "play") drawGame(state, solution);
  else if (solution && moment) drawMoment(state, solution, moment);
  else drawBlank(state);
}

/** The move at a notch of the slider. The middle notch is the middle move: for 64 disks, 2^63.
 * `notches` is how many the slider had when it was moved, which may have been for another puzzle.
 * @param {bigint} notch @param {bigint} notches @param {bigint} total */
export function afterNotch(notch, notches, total) {
  return notches === total ? notch : (notch * (total + 1n)) / (notches || 1n);
}

/** The reverse of `afterNotch`. Only the last move has the last notch.
 * @param {bigint} after @param {bigint} total */
function notchAt(after, total) {
  if (total <= MOST_NOTCHES) return after;
  const notch = (after * MOST_NOTCHES + total) / (total + 1n);
  return after < total && notch === MOST_NOTCHES ? notch - 1n : notch;
}

/** @param {State} state */
function drawFields({ fields, errors }) {
  for (const [id, text] of Object.entries(fields)) {
    const field = byId(id, HTMLInputElement);
    if (field.value !== text) field.value = text;
  }
  byId("rules").hidden = fields["named-rules"] !== "own";
  for (const note of document.querySelectorAll(".error")) {
    const id = note.id.replace("-error", "");
    const field = id in fields ? byId(id, HTMLInputElement) : null;
    // The server's message would suggest forms such as 2^3, which a number field refuses.
    const isNoNumber = field?.type === "number" && !/^\d+$/.test(field.value);
    const rule = isNoNumber && `${id} must be a whole number from ${field.min} to ${field.max}`;
    say(note, sentence(errors[id] ? rule || errors[id] : ""));
    if (field) field.ariaInvalid = errors[id] ? "true" : null;
  }
}

/** @param {Solution | null} solution */
function drawPuzzle(solution) {
  byId("goal-board").hidden = !solution?.disks || towerPeg(solution.goal) > 0;
  byId("moves-panel").classList.toggle("empty", !solution?.total);
  if (!solution) return say("summary", "");
  const { puzzle, disks, pegs, total, isProven, start, goal } = solution;
  // An empty Goal means the last peg, except when Start names that peg.
  const isReversed = puzzle.source && towerPeg(start) === pegs;
  byId("goal", HTMLInputElement).placeholder = pegName(isReversed ? 1 : pegs);
  const aim = towerPeg(goal) ? `peg ${pegName(towerPeg(goal))}` : "their places on the goal board";
  const least = isProven ? "The shortest way" : "The shortest way known";
  const task = `Take ${counted(disks, "disk")} to ${aim}, one at a time, never a larger on a smaller.`;
  say("summary", disks ? `${task} ${least} is ${counted(total, "move")}.` : "No disks, no moves.");
  if (!byId("goal-board").hidden) drawTower(byId("goal-tower"), { stacks: goal });
}

/** For a puzzle that is still loading, or was refused. @param {State} state */
function drawBlank({ solution, chosen, errors }) {
  const isRefused = !solution && !chosen;
  say("headline", isRefused ? "There is no such puzzle: please correct it." : "Loading…");
  say("subline", isRefused ? sentence(Object.values(errors).find(Boolean) ?? "") : "");
  byId("tower").replaceChildren();
  for (const button of document.querySelectorAll(".buttons button")) enable(button.id, false);
}

/** @param {State} state @param {Solution} solution @param {Moment} moment */
function drawMoment(state, solution, moment) {
  const [{ total, goal }, { after, move, stacks }] = [solution, moment];
  const isRunning = state.doing === "run";
  const place = `Move ${grouped(after)} of ${grouped(total)}`;
  const solved = after === total ? " Solved." : "";
  const invitation = total ? "Press Run to watch the solution." : "This is the goal already.";
  say("headline", after ? place : "The start");
  say("subline", move ? `Moved ${describeMove(move)}.${solved}` : invitation);
  const milliseconds = isRunning ? 0.9 * pace(state).milliseconds : TRAVEL_MS;
  drawTower(byId("tower"), { stacks, target: towerPeg(goal), moved: move?.disk, milliseconds });

  Object.assign(byId("slider"), {
    max: String(notchAt(total, total)),
    value: String(notchAt(state.after, total)),
    ariaValueText: place,
  });
  for (const id of ["restart", "back"]) enable(id, after > 0n);
  enable("forward", after < total);
  enable("run", total);
  say("run", isRunning ? "Pause" : "Run");
  const rate = BigInt(Number(state.fields.speed));
  const left = duration((total - after + rate - 1n) / rate);
  say("time-left", solved ? "No moves left." : `About ${left} left at this speed.`);
  byId("after", HTMLInputElement).placeholder = exampleMove(total);

  if (state.view === "understand") explain(solution, moment);
  else drawNearby(moment);
}

/** @param {Moment} moment */
function drawNearby({ after, moves }) {
  const count = Number(NEARBY_MOVES);
  const later = moves.filter(({ number }) => number <= after + NEARBY_MOVES / 2n).length;
  const shown = moves.slice(0, Math.max(later, count)).slice(-count);
  const row = () => make("li", {}, make("button", { type: "button" }, make("span"), make("span")));
  childrenOf(byId("nearby"), shown.length, row).forEach(({ children: [button] }, index) => {
    const move = shown[index];
    Object.assign(button, {
      value: move.number,
      ariaCurrent: move.number === after ? "step" : null,
    });
    say(button.children[0], `${grouped(move.number)} `);
    say(button.children[1], describeMove(move));
  });
}

/** @param {State} state @param {Solution} solution */
function drawGame({ game, held, pointer, advice, doing, remark }, solution) {
  const { total, isProven, goal, rules, allowed } = solution;
  const now = replay(game, solution);
  const taken = counted(now.taken, "move");
  const score = now.isSolved ? `Solved in ${taken}` : `${taken} taken`;
  const fewest = `the fewest ${isProven ? "possible" : "known"} is ${grouped(total)}`;
  say("headline", `${score}; ${now.isFromStart ? "" : "from the start, "}${fewest}`);
  say("subline", now.isSolved ? verdict(now, total) : remark || news(now));
  drawTower(byId("tower"), {
    stacks: now.stacks,
    target: towerPeg(goal),
    moved: now.last?.disk,
    milliseconds: TRAVEL_MS,
    hand: { held, pointer, hinted: advice && !doing ? advice.move : null },
  });
  enable("undo", game.moves.length);
  enable("again", !now.isFresh);
  for (const id of ["hint", "finish", "skip"]) enable(id, !now.isSolved);
  say("finish", doing === "finish" ? "Stop" : "Finish it for me");
  const only = allowed.map(([source, target]) => `${source} to ${target}`).join(", ");
  say("allowed", rules === "classic" ? "" : `Allowed: ${only}.`);
}

/** @param {ReturnType<typeof replay>} now */
function news({ last, game }) {
  if (last) return `Moved ${describeMove(last)}.`;
  const isAgain = game.moves.at(-1) === AGAIN;
  return isAgain ? "Started again. Undo brings your game back." : "Move the top disk of any peg.";
}

/** @param {ReturnType<typeof replay>} now @param {bigint} total */
function verdict({ taken, wasHelped, isFromStart }, total) {
  if (!taken) return "This is the goal already.";
  if (wasHelped.at(-1)) return "Finished for you.";
  if (wasHelped.includes(true)) return "Solved, with some moves made for you.";
  if (!isFromStart) return "Solved from the link’s board. Start again to play the whole game.";
  return taken <= total
    ? "Perfect: not one move was wasted."
    : "Well done. Can you do it in fewer?";
}
