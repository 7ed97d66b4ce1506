// The graph of a small puzzle: every board is a dot, every legal move a line, and the solution a
// path through them.

import { afterMove, boardText, makeBoard, readMove, whyIllegal } from "./boards.js";
import { byId, say } from "./dom.js";
import { counted, pegName } from "./words.js";

/** @import {Stacks} from "./boards.js" */
/** @import {Solution} from "./server.js" */
/** @typedef {{x: number, y: number}} Point */

export const MOST_GRAPHED_DISKS = 5; // Their longest solution has 242 moves, all in its `opening`.
const CORNERS = [
  { x: 50, y: 9 },
  { x: 6, y: 85.2 },
  { x: 94, y: 85.2 },
];
const CORNER_LABELS = [
  { x: 50, y: 4 },
  { x: 9, y: 93.2 },
  { x: 91, y: 93.2 },
];
/** The graph is large, so it is drawn once a puzzle. @type {Solution | null} */
let graphed = null;

/** @param {Solution} solution @param {Stacks} present */
export function drawGraph(solution, present) {
  if (graphed !== solution) drawBoards(solution);
  graphed = solution;
  const { x, y } = pointOf(present);
  for (const ring of byId("graph").querySelectorAll(".present")) setAll(ring, { cx: x, cy: y });
}

/** @param {Solution} solution */
function drawBoards(solution) {
  const { disks, allowed, start, goal, total } = solution;
  const boards = allBoards(disks);
  const { lines, arrows } = edges(boards, allowed);
  const dots = boards.map((board) => {
    const { x, y } = pointOf(board);
    const title = shape("title", {}, boardText(board));
    return shape("circle", { class: "board", cx: x, cy: y, r: 2.2 / disks }, title);
  });
  const labels = CORNER_LABELS.map((at, index) =>
    shape("text", at, `all on ${pegName(index + 1)}`),
  );
  byId("graph").replaceChildren(
    shape("polyline", { class: "route", points: route(solution) }),
    shape("path", { class: "edges", d: lines }),
    shape("path", { class: "arrows", d: arrows }),
    ...dots,
    ...labels,
    endMark("start", start),
    endMark("goal", goal),
    shape("circle", { class: "present", r: 3.2 }),
  );
  const sentences = [`Each of the ${boards.length} dots is a board, and each line a legal move.`];
  if (arrows) sentences.push("An arrow’s move can be made in that direction only.");
  sentences.push(
    `The thick path is the solution, of ${counted(total, "move")}, from the start S to the goal G.`,
    "The ring is the present board.",
  );
  say("graph-text", sentences.join(" "));
}

/** Each digit of a board's index, in base 3, gives the peg of one disk. @param {number} disks */
function allBoards(disks) {
  return Array.from({ length: 3 ** disks }, (_, index) =>
    makeBoard(disks, 3, (disk) => 1 + (Math.floor(index / 3 ** (disk - 1)) % 3)),
  );
}

/** Returns two SVG paths: a line for each legal move, and an arrow for each that is one-way.
 * @param {Stacks[]} boards @param {string[]} allowed */
function edges(boards, allowed) {
  let lines = "";
  let arrows = "";
  for (const board of boards) {
    for (const { source, target } of allowed.map(readMove)) {
      if (whyIllegal(board, allowed, source, target)) continue;
      const next = afterMove(board, source, target);
      const from = pointOf(board);
      const to = pointOf(next);
      lines += `M${spelt(from)}L${spelt(to)}`;
      if (whyIllegal(next, allowed, target, source)) arrows += arrowhead(from, to);
    }
  }
  return { lines, arrows };
}

/** Returns the points of the solution's boards. @param {Solution} solution */
function route({ start, opening }) {
  let board = start;
  const points = [pointOf(board)];
  for (const { source, target } of opening.moves) {
    board = afterMove(board, source, target);
    points.push(pointOf(board));
  }
  return points.map(spelt).join(" ");
}

/** @param {string} name @param {Stacks} stacks */
function endMark(name, stacks) {
  const place = { class: `end ${name}`, transform: `translate(${spelt(pointOf(stacks))})` };
  return shape("g", place, shape("circle", { r: 2.2 }), shape("text", {}, name[0].toUpperCase()));
}

/** Returns a triangle half-way along a line. @param {Point} from @param {Point} to */
function arrowhead(from, to) {
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  const scale = Math.min(0.22, 1.8 / length);
  const dx = (to.x - from.x) * scale;
  const dy = (to.y - from.y) * scale;
  const tail = { x: (from.x + to.x) / 2 - dx, y: (from.y + to.y) / 2 - dy };
  const tip = { x: tail.x + 2 * dx, y: tail.y + 2 * dy };
  const left = { x: tail.x - 0.7 * dy, y: tail.y + 0.7 * dx };
  const right = { x: tail.x + 0.7 * dy, y: tail.y - 0.7 * dx };
  return `M${spelt(tip)}L${spelt(left)}L${spelt(right)}Z`;
}

/** Returns where a board lies in the graph, which is a Sierpinski triangle. The largest disk's peg
 * picks one of the three smaller triangles, the next disk's peg picks one inside that, and so on. In
 * each smaller triangle, the corners of the other two pegs are swapped.
 * @param {Stacks} stacks */
function pointOf(stacks) {
  const disks = stacks.flat().length;
  const point = { x: 0, y: 0 };
  let corners = CORNERS;
  for (let disk = disks; disk > 0; disk--) {
    const peg = stacks.findIndex((stack) => stack.includes(disk));
    const weight = 2 ** (disk - 1) / (2 ** disks - 1);
    point.x += weight * corners[peg].x;
    point.y += weight * corners[peg].y;
    const next = (peg + 1) % 3;
    const other = (peg + 2) % 3;
    corners = corners.with(next, corners[other]).with(other, corners[next]);
  }
  return point;
}

/** @param {Point} point */
function spelt({ x, y }) {
  return `${x},${y}`;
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
