// Why the present move is what it is: its bits, its pegs, the recursion and the graph of boards.

import { afterMove, boardText, makeBoard, towerPeg, whyIllegal } from "./boards.js";
import { byId, childrenOf, make, say } from "./dom.js";
import { reserveHeight } from "./steady.js";
import { counted, grouped, pegName, pegNumber } from "./words.js";

/** @import {Stacks} from "./boards.js" */
/** @import {Moment, Move, Solution} from "./server.js" */

const MOST_BITS = 64;
const CALLS_AT_EACH_END = 3;
const MOST_GRAPHED_DISKS = 5; // their longest solution has 242 moves, so one Moment holds them all
const CORNERS = [
  [50, 9],
  [6, 85.2],
  [94, 85.2],
];
/** @type {Solution | null} the graph is large, so it is drawn once a puzzle */
let graphed = null;
/** The puzzle, width and text size for which room was last reserved. */
let reservedFor = "";

/** @param {Solution} solution @param {Moment} moment */
export function explain(solution, moment) {
  const { rules, pegs, disks, total } = solution;
  const [source, target] = [solution.start, solution.goal].map(towerPeg);
  const hasFormula = Boolean(rules === "classic" && pegs === 3 && source && target && total);
  const hasGraph = pegs === 3 && disks > 0 && disks <= MOST_GRAPHED_DISKS;
  byId("bits-card").hidden = byId("recursion-card").hidden = !hasFormula;
  byId("no-formula").hidden = hasFormula;
  byId("graph-card").hidden = !hasGraph;
  byId("no-graph").hidden = hasGraph;
  if (hasFormula) drawFormula(disks, source, target, moment.after);
  if (!hasGraph) return;
  if (graphed !== solution) drawGraph(solution, moment.moves);
  graphed = solution;
  const [cx, cy] = point(moment.stacks);
  for (const ring of byId("graph").querySelectorAll(".present")) setAll(ring, { cx, cy });
}

/** The explanations keep one height for all moves of a puzzle, so that nothing below them jumps.
 * @param {number} disks @param {number} source @param {number} target @param {bigint} after */
function drawFormula(disks, source, target, after) {
  /** @param {bigint} number */
  const drawMove = (number) => {
    const disk = number ? (number & -number).toString(2).length : 0;
    drawBits(disks, number, disk);
    drawPegs(disks, source, target, number);
    drawRecursion(disks, source, target, number, disk);
  };
  const panel = byId("why-panel");
  const layout = [disks, source, target, panel.offsetWidth, getComputedStyle(panel).fontSize];
  if (reservedFor !== String(layout)) {
    reservedFor = String(layout);
    const draws = wordiestMoves(disks).map((number) => () => drawMove(number));
    reserveHeight(panel.querySelectorAll(".varies"), draws);
  }
  drawMove(after);
}

/** The moves with the longest sums, or the most rows of recursion. @param {number} disks */
function wordiestMoves(disks) {
  const end = 1n << BigInt(disks);
  const steps = [1n, end >> 1n, end >> 2n, end >> BigInt(2 * CALLS_AT_EACH_END + 1)];
  return [0n, ...steps.filter(Boolean).flatMap((step) => [step, end - step])];
}

// The bits

/** @param {number} disks @param {bigint} after @param {number} disk the one that moved, or 0 */
function drawBits(disks, after, disk) {
  const count = Math.min(disks, MOST_BITS);
  const create = () => make("button", { tabIndex: -1 }, make("span"), make("small"));
  const buttons = childrenOf(byId("bits"), count, create);
  buttons.forEach((button, index) => {
    const bit = count - index;
    const worth = 1n << BigInt(bit - 1);
    const digit = after & worth ? 1 : 0;
    Object.assign(button, {
      value: worth,
      className: bit === disk ? "picks" : "",
      ariaPressed: String(digit === 1),
      ariaLabel: `${digit} ${bit}: bit ${bit}${bit === disk ? ", which picks the disk" : ""}`,
    });
    say(button.children[0], `${digit} `);
    say(button.children[1], String(bit));
  });
  if (!buttons.some((button) => button.tabIndex === 0)) buttons[count - 1].tabIndex = 0;
  const shown = disks > MOST_BITS ? `The lowest ${MOST_BITS} bits of` : "This is";
  const lowest = disk > count ? "These are all 0. Its lowest 1" : "Its lowest 1, ringed,";
  const meaning = disk
    ? `${lowest} is bit ${disk}, so disk ${disk} moves.`
    : "No move has been made.";
  say("bits-text", `${shown} ${grouped(after)} in binary. ${meaning} Press a bit to flip it.`);
}

/** The bits are one stop for Tab, and the arrow keys move within them. @param {KeyboardEvent} event */
export function moveAmongBits(event) {
  const buttons = [...byId("bits").querySelectorAll("button")];
  const here = buttons.findIndex((button) => button.matches(":focus"));
  const row = buttons.filter(({ offsetTop }) => offsetTop === buttons[0].offsetTop).length;
  const steps = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -row, ArrowDown: row };
  const step = { ...steps, Home: -here, End: buttons.length - 1 - here }[event.key];
  if (step === undefined || event.altKey || event.metaKey) return;
  event.preventDefault();
  const next = buttons[here + step] ?? buttons[here];
  for (const button of buttons) button.tabIndex = button === next ? 0 : -1;
  next.focus();
}

// The pegs

/** @param {number} disks @param {number} source @param {number} target @param {bigint} number */
function drawPegs(disks, source, target, number) {
  const spare = 6 - source - target;
  const order = (disks % 2 ? [source, spare, target] : [source, target, spare]).map(pegName);
  const parity = disks % 2 ? "odd" : "even";
  const key = `With an ${parity} number of disks, 0, 1, 2 stand for ${order.join(", ")}.`;
  const worth = number & -number;
  const rule = `Take the move’s number, minus or plus the value of its lowest 1. The peg is the remainder after dividing by 3.`;
  say("pegs-text", `${rule} ${key}`);
  /** @param {string} sign @param {bigint} result */
  const sum = (sign, result) =>
    `${grouped(number)} ${sign} ${grouped(worth)} = ${grouped(result)}. Its remainder is ${result % 3n}: peg ${order[Number(result % 3n)]}.`;
  say("from-text", number ? sum("-", number - worth) : "no move has been made.");
  say("to-text", number ? sum("+", number + worth) : "no move has been made.");
}

// The recursion

/** @param {number} disks @param {number} source @param {number} target @param {bigint} after
 * @param {number} disk the one that moved, or 0 */
function drawRecursion(disks, source, target, after, disk) {
  const calls = [];
  const bits = after.toString(2).padStart(disks, "0");
  for (let size = disks, [from, to] = [source, target]; size >= (disk || disks); size--) {
    const spare = 6 - from - to;
    const part = !disk ? -1 : size === disk ? 1 : 2 * Number(bits[disks - size]);
    calls.push({ size, from, to, spare, part });
    [from, to] = part ? [spare, to] : [from, spare];
  }
  const hidden = calls.length - 2 * CALLS_AT_EACH_END;
  const gap = make("li", {}, `… ${grouped(hidden)} more towers …`);
  const rows =
    hidden > 1
      ? calls.toSpliced(CALLS_AT_EACH_END, hidden).map(callRow).toSpliced(CALLS_AT_EACH_END, 0, gap)
      : calls.map(callRow);
  byId("recursion").replaceChildren(...rows);
}

/** @param {Record<"size" | "from" | "to" | "spare" | "part", number>} call */
function callRow({ size, from, to, spare, part }) {
  const others = size === 2 ? "disk 1" : `the ${grouped(size - 1)} smaller disks`;
  const doing = [
    `: moving ${others} aside to ${pegName(spare)}`,
    `: moving disk ${size}`,
    `: bringing ${others} back on top`,
  ];
  const half = size > 21 ? `2^${size - 1} − 1` : grouped(2 ** (size - 1) - 1);
  const [aside, middle, back] = [half, "1", half].map((text, index) =>
    make("span", { className: index === part ? "here" : "" }, text),
  );
  const title = `${counted(size, "disk")} from ${pegName(from)} to ${pegName(to)}`;
  const sum = make("div", { className: "thirds" }, aside, " + ", middle, " + ", back, " moves");
  return make("li", {}, title, doing[part] ?? "", sum);
}

// The graph

/** Every board is a dot, every legal move a line, and the solution a path through them.
 * @param {Solution} solution @param {Move[]} moves */
function drawGraph({ disks, allowed, start, goal, total }, moves) {
  const boards = Array.from({ length: 3 ** disks }, (_, index) =>
    makeBoard(disks, 3, (disk) => 1 + (Math.floor(index / 3 ** (disk - 1)) % 3)),
  );
  const [lines, arrows] = [/** @type {string[]} */ ([]), /** @type {string[]} */ ([])];
  for (const board of boards) {
    for (const [source, target] of allowed.map((move) => [...move].map(pegNumber))) {
      if (whyIllegal(board, allowed, source, target)) continue;
      const next = afterMove(board, source, target);
      lines.push(`M${point(board)}L${point(next)}`);
      if (whyIllegal(next, allowed, target, source))
        arrows.push(arrowhead(point(board), point(next)));
    }
  }
  const path = [start];
  for (const { source, target } of moves)
    path.push(afterMove(path[path.length - 1], source, target));
  const dots = boards.map((board) => {
    const [cx, cy] = point(board);
    const title = shape("title", {}, boardText(board));
    return shape("circle", { class: "board", cx, cy, r: 2.2 / disks }, title);
  });
  const names = CORNERS.map(([x, y], i) =>
    shape("text", { x: x + [0, 3, -3][i], y: i ? y + 8 : y - 5 }, `all on ${pegName(i + 1)}`),
  );
  byId("graph").replaceChildren(
    shape("polyline", { class: "route", points: path.map(point).join(" ") }),
    shape("path", { class: "edges", d: lines.join("") }),
    shape("path", { class: "arrows", d: arrows.join("") }),
    ...dots,
    ...names,
    endMark("start", start),
    endMark("goal", goal),
    shape("circle", { class: "present", r: 3.2 }),
  );
  const oneWay = arrows.length ? " An arrow’s move can be made in that direction only." : "";
  say(
    "graph-text",
    `Each of the ${boards.length} dots is a board, and each line a legal move.${oneWay} The thick path is the solution, of ${counted(total, "move")}, from the start S to the goal G. The ring is the present board.`,
  );
}

/** @param {string} name @param {Stacks} stacks */
function endMark(name, stacks) {
  const place = { class: `end ${name}`, transform: `translate(${point(stacks)})` };
  return shape("g", place, shape("circle", { r: 2.2 }), shape("text", {}, name[0].toUpperCase()));
}

/** A triangle half-way along a line. @param {number[]} from @param {number[]} to */
function arrowhead([x, y], [toX, toY]) {
  const length = Math.hypot(toX - x, toY - y);
  const [dx, dy] = [toX - x, toY - y].map((d) => d * Math.min(0.22, 1.8 / length));
  const [tailX, tailY] = [(x + toX) / 2 - dx, (y + toY) / 2 - dy];
  const wings = [0.7, -0.7].map((side) => [tailX - side * dy, tailY + side * dx]);
  return `M${tailX + 2 * dx},${tailY + 2 * dy}L${wings.join("L")}Z`;
}

/** Where a board lies in the graph, which is a Sierpinski triangle. The largest disk's peg picks one
 * of the three smaller triangles, the next disk's peg picks one inside that, and so on. In each
 * smaller triangle, the corners of the other two pegs are swapped.
 * @param {Stacks} stacks */
function point(stacks) {
  const disks = stacks.flat().length;
  let [x, y, corners] = [0, 0, CORNERS];
  for (let disk = disks; disk > 0; disk--) {
    const peg = stacks.findIndex((stack) => stack.includes(disk));
    const weight = 2 ** (disk - 1) / (2 ** disks - 1);
    [x, y] = [x + weight * corners[peg][0], y + weight * corners[peg][1]];
    corners = corners.map((corner, other, all) => (other === peg ? corner : all[3 - peg - other]));
  }
  return [x, y];
}

/** @param {string} tag @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children */
function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  setAll(element, attributes);
  element.append(...children);
  return element;
}

/** @param {Element} element @param {Record<string, string | number>} attributes */
function setAll(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
}
