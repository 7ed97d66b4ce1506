// Why the present move is what it is: its bits, its pegs and the recursion.

import { thirdPeg, towerPeg } from "./boards.js";
import { byId, make, say } from "./dom.js";
import { drawGraph, MOST_GRAPHED_DISKS } from "./graph.js";
import { reserveHeight } from "./steady.js";
import { counted, grouped, pegName } from "./words.js";

/** @import {Moment, Solution} from "./server.js" */
/** @typedef {{disks: number, source: number, target: number}} Transfer a tower to be moved */
/** @typedef {Transfer & {part: "" | "aside" | "middle" | "back"}} Call and where the move is in it */

const MOST_BITS = 64;
const CALLS_AT_EACH_END = 3;
/** Room was last reserved for this puzzle, width and text size. */
let reservedFor = "";

/** @param {Solution} solution @param {Moment} moment */
export function explain(solution, moment) {
  const { rules, pegs, disks, total } = solution;
  const source = towerPeg(solution.start);
  const target = towerPeg(solution.goal);
  const hasFormula = Boolean(rules === "classic" && pegs === 3 && source && target && total);
  const hasGraph = pegs === 3 && disks > 0 && disks <= MOST_GRAPHED_DISKS;
  byId("bits-card").hidden = !hasFormula;
  byId("recursion-card").hidden = !hasFormula;
  byId("no-formula").hidden = hasFormula;
  byId("graph-card").hidden = !hasGraph;
  byId("no-graph").hidden = hasGraph;
  if (hasFormula) drawFormula({ disks, source, target }, moment.after);
  if (hasGraph) drawGraph(solution, moment.stacks);
}

/** The explanations keep one height for all moves of a puzzle, so that nothing below them jumps.
 * @param {Transfer} transfer @param {bigint} after */
function drawFormula(transfer, after) {
  const panel = byId("why-panel");
  const layout = JSON.stringify([transfer, panel.offsetWidth, getComputedStyle(panel).fontSize]);
  if (reservedFor !== layout) {
    reservedFor = layout;
    const draws = wordiestMoves(transfer.disks).map((number) => () => drawMove(transfer, number));
    reserveHeight(panel.querySelectorAll(".varies"), draws);
  }
  drawMove(transfer, after);
}

/** Returns the moves with the longest sums, or the most rows of recursion. @param {number} disks */
function wordiestMoves(disks) {
  const end = 1n << BigInt(disks);
  const steps = [1n, end >> 1n, end >> 2n, end >> BigInt(2 * CALLS_AT_EACH_END + 1)];
  return [0n, ...steps.filter(Boolean).flatMap((step) => [step, end - step])];
}

/** @param {Transfer} transfer @param {bigint} number */
function drawMove(transfer, number) {
  const disk = number ? (number & -number).toString(2).length : 0;
  drawBits(transfer.disks, number, disk);
  drawPegs(transfer, number, disk);
  drawRecursion(transfer, number, disk);
}

/** Returns the value of a bit, where bit 1 is the lowest. @param {number} bit */
function worthOf(bit) {
  return 1n << BigInt(bit - 1);
}

// The bits

/** @param {number} disks @param {bigint} number @param {number} disk the one that moved, or 0 */
function drawBits(disks, number, disk) {
  const count = Math.min(disks, MOST_BITS);
  for (const [index, button] of bitButtons(count).entries()) {
    const bit = count - index;
    const digit = number & worthOf(bit) ? 1 : 0;
    const label = `${digit} ${bit}: bit ${bit}`;
    button.dataset.worth = String(worthOf(bit));
    button.className = bit === disk ? "picks" : "";
    button.ariaPressed = String(digit === 1);
    button.ariaLabel = bit === disk ? `${label}, which picks the disk` : label;
    say(button.children[0], `${digit} `);
    say(button.children[1], String(bit));
  }
  const shown = disks > MOST_BITS ? `The lowest ${MOST_BITS} bits of` : "This is";
  const lowest = disk > count ? "These are all 0. Its lowest 1" : "Its lowest 1, ringed,";
  const meaning = disk
    ? `${lowest} is bit ${disk} from the right, so disk ${disk} moves.`
    : "No move has been made.";
  say("bits-text", `${shown} ${grouped(number)} in binary. ${meaning} Press a bit to flip it.`);
}

/** Buttons come and go at the high end, so that a bit which is being pressed keeps its button.
 * @param {number} count */
function bitButtons(count) {
  const row = byId("bits");
  while (row.children.length > count) row.firstElementChild?.remove();
  while (row.children.length < count) {
    row.prepend(make("button", { tabIndex: -1 }, make("span"), make("small")));
  }
  const buttons = [...row.querySelectorAll("button")];
  if (!buttons.some((button) => button.tabIndex === 0)) buttons[count - 1].tabIndex = 0;
  return buttons;
}

/** The bits are one stop for Tab, and the arrow keys move within them. @param {KeyboardEvent} event */
export function moveAmongBits(event) {
  const buttons = [...byId("bits").querySelectorAll("button")];
  const here = buttons.findIndex((button) => button.matches(":focus"));
  const row = buttons.filter(({ offsetTop }) => offsetTop === buttons[0].offsetTop).length;
  /** @type {Record<string, number>} */
  const destinations = {
    ArrowLeft: here - 1,
    ArrowRight: here + 1,
    ArrowUp: here - row,
    ArrowDown: here + row,
    Home: 0,
    End: buttons.length - 1,
  };
  if (!(event.key in destinations) || event.altKey || event.metaKey) return;
  event.preventDefault();
  const next = buttons[destinations[event.key]] ?? buttons[here];
  for (const button of buttons) button.tabIndex = button === next ? 0 : -1;
  next.focus();
}

// The pegs

/** @param {Transfer} transfer @param {bigint} number @param {number} disk the one that moved, or 0 */
function drawPegs({ disks, source, target }, number, disk) {
  const spare = thirdPeg(source, target);
  const order = disks % 2 ? [source, spare, target] : [source, target, spare];
  const names = order.map(pegName);
  const parity = disks % 2 ? "odd" : "even";
  const worth = disk ? worthOf(disk) : 0n;
  const sentences = ["From the right, the bits are worth 1, 2, 4, 8 and so on."];
  if (disk) sentences.push(`So bit ${disk} is worth ${grouped(worth)}.`);
  sentences.push(
    "Take the move’s number, minus or plus the worth of its lowest 1.",
    "The peg is the remainder after dividing by 3.",
    `With an ${parity} number of disks, 0, 1, 2 stand for ${names.join(", ")}.`,
  );
  say("pegs-text", sentences.join(" "));
  /** @param {string} sign @param {bigint} result */
  const working = (sign, result) => {
    if (!disk) return "no move has been made.";
    const remainder = Number(result % 3n);
    const sum = `${grouped(number)} ${sign} ${grouped(worth)} = ${grouped(result)}`;
    return `${sum}. Its remainder is ${remainder}: peg ${names[remainder]}.`;
  };
  say("from-text", working("-", number - worth));
  say("to-text", working("+", number + worth));
}

// The recursion

/** @param {Transfer} transfer @param {bigint} number @param {number} disk the one that moved, or 0 */
function drawRecursion(transfer, number, disk) {
  const calls = callsAround(transfer, number, disk);
  const hidden = calls.length - 2 * CALLS_AT_EACH_END;
  if (hidden < 2) {
    byId("recursion").replaceChildren(...calls.map(callRow));
    return;
  }
  byId("recursion").replaceChildren(
    ...calls.slice(0, CALLS_AT_EACH_END).map(callRow),
    make("li", {}, `… ${grouped(hidden)} more towers …`),
    ...calls.slice(-CALLS_AT_EACH_END).map(callRow),
  );
}

/** Returns the calls that the textbook solver is inside at a move, the outermost first.
 * @param {Transfer} transfer @param {bigint} number @param {number} disk @returns {Call[]} */
function callsAround(transfer, number, disk) {
  if (!disk) return [{ ...transfer, part: "" }];
  const bits = number.toString(2).padStart(transfer.disks, "0");
  /** @type {Call[]} */
  const calls = [];
  let { source, target } = transfer;
  for (let disks = transfer.disks; disks > disk; disks--) {
    const hasLargestMoved = bits.at(-disks) === "1";
    calls.push({ disks, source, target, part: hasLargestMoved ? "back" : "aside" });
    if (hasLargestMoved) source = thirdPeg(source, target);
    else target = thirdPeg(source, target);
  }
  calls.push({ disks: disk, source, target, part: "middle" });
  return calls;
}

/** @param {Call} call */
function callRow({ disks, source, target, part }) {
  const others = disks === 2 ? "disk 1" : `the ${grouped(disks - 1)} smaller disks`;
  const doing = {
    "": "",
    aside: `: moving ${others} aside to ${pegName(thirdPeg(source, target))}`,
    middle: `: moving disk ${disks}`,
    back: `: bringing ${others} back on top`,
  };
  const half = disks > 21 ? `2^${disks - 1} − 1` : grouped(2 ** (disks - 1) - 1);
  /** @param {Call["part"]} name @param {string} moves */
  const term = (name, moves) => make("span", { className: name === part ? "here" : "" }, moves);
  const sum = [
    term("aside", half),
    " + ",
    term("middle", "1"),
    " + ",
    term("back", half),
    " moves",
  ];
  const title = `${counted(disks, "disk")} from ${pegName(source)} to ${pegName(target)}`;
  return make("li", {}, title, doing[part], make("div", { className: "thirds" }, ...sum));
}
