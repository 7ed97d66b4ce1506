// A range as a file, or as a line for curl, grpcurl or Python.
// People paste these lines into a shell. So every value in them has come from the server, or been
// accepted by it, and none is raw text from a field or a link.

import { boardText, towerPeg } from "./boards.js";
import { byId, childrenOf, enable, make, say } from "./dom.js";
import { urlOf } from "./server.js";
import { counted, size } from "./words.js";

/** @import {Stacks} from "./boards.js" */
/** @import {Offer, Server, Solution} from "./server.js" */

/** While there is no offer, the last lines stay on show, dimmed, so that nothing jumps.
 * @param {import("./state.js").State} state */
export function drawOffer({ solution, offer, server, chosen, outage }) {
  const formats = server?.formats ?? [];
  if (server) {
    childrenOf(byId("format"), formats.length, () => make("option")).forEach((option, index) => {
      say(option, formats[index].name);
    });
  }
  const link = byId("download", HTMLAnchorElement);
  const isReady = solution && offer && server && !chosen && !outage;
  for (const id of ["download", "lines"]) enable(id, isReady);
  if (!isReady) {
    link.removeAttribute("href");
    say(link, "Download");
    return say("size", "");
  }
  const { first, last, format, isEndless } = offer;
  const asked = { ...parameters(solution, boardText), first, last, format };
  link.href = urlOf(
    "moves",
    Object.fromEntries(Object.entries(asked).map(([k, v]) => [k, `${v}`])),
  );
  link.download = `hanoi${formats.find(({ name }) => name === format)?.ending}`;
  say(link, `Download ${counted(last - first + 1n, "move")}`);
  const warning = isEndless ? " This is as good as endless. It will fill your disk." : "";
  say("size", describeSize(offer) + warning);
  byId("size").className = isEndless ? "warning" : "quiet";
  drawLine("curl", `curl -fo ${link.download} '${link.href}'`);
  drawLine("grpcurl", grpcurlLine(solution, offer, server));
  drawLine("python", pythonLine(solution, offer));
}

/** @param {Offer} offer */
function describeSize({ bytes, isExact }) {
  if (bytes === null) return "The size is not known in advance.";
  return `${isExact ? "" : "About "}${size(bytes)}.`;
}

/** A page without TLS may have no clipboard. Then the line is only selected.
 * @param {HTMLButtonElement | null} button */
export async function copyLine(button) {
  const code = button?.previousElementSibling;
  if (!code || byId("lines").ariaDisabled === "true") return;
  getSelection()?.selectAllChildren(code);
  try {
    await navigator.clipboard.writeText(code.textContent);
    say(button, "Copied");
  } catch {
    say(button, "Selected");
  }
}

/** @param {string} id @param {string} text */
function drawLine(id, text) {
  if (byId(id).textContent !== text) say(byId(id).nextElementSibling ?? "", "Copy");
  say(id, text);
}

/** @param {Solution} solution @param {Offer} offer @param {Server} server */
function grpcurlLine(solution, { first, last }, { grpc }) {
  const message = {
    puzzle: parameters(solution, (stacks) => ({ stacks: stacks.map((disks) => ({ disks })) })),
    range: { first: String(first), last: String(last) },
  };
  const host = grpc.host?.includes(":") ? `[${grpc.host}]` : (grpc.host ?? location.hostname);
  const certificate = grpc.client_certificates ? " -cert client.pem -key client.key" : "";
  const call = `'${host}:${grpc.port}' hanoi_api.v1.HanoiService/StreamMoves`;
  return `grpcurl${grpc.tls ? certificate : " -plaintext"} -d '${JSON.stringify(message)}' ${call}`;
}

/** @param {Solution} solution @param {Offer} offer */
function pythonLine(solution, { first, last }) {
  const keywords = Object.entries(parameters(solution, boardText))
    .map(([name, value]) => `${name}=${JSON.stringify(value)}`)
    .join(", ");
  return `from hanoi_core import solve\nfor move in solve(${keywords}).moves(${first}, ${last}): print(move)`;
}

/** The puzzle's parameters, without those that have their default value.
 * @param {Solution} solution @param {(stacks: Stacks) => unknown} spell */
function parameters({ disks, pegs, rules, start, goal }, spell) {
  const [source, target] = [start, goal].map(towerPeg);
  return {
    disks,
    ...(pegs !== 3 && { pegs }),
    ...(rules !== "classic" && { rules }),
    ...(source ? source !== 1 && { source } : { start: spell(start) }),
    ...(target ? target !== pegs && { target } : { goal: spell(goal) }),
  };
}
