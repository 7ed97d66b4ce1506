// A range as a file, or as a line for curl, grpcurl or Python.
// People paste these lines into a shell. So every value in them has come from the server, or been
// accepted by it, and none is raw text from a field or a link.

import { boardText } from "./boards.js";
import { byId, childrenOf, enable, make, say } from "./dom.js";
import { readyOffer } from "./range.js";
import { parameters } from "./server.js";
import { counted, size } from "./words.js";

/** @import {Stacks} from "./boards.js" */
/** @import {Offer, Server, Solution} from "./server.js" */
/** @import {State} from "./state.js" */

/** While there is no offer, the last lines stay on show, dimmed, so that nothing jumps.
 * @param {State} state */
export function drawOffer(state) {
  const { solution, server, copied } = state;
  if (server) {
    const options = childrenOf(byId("format"), server.formats.length, () => make("option"));
    for (const [index, { name }] of server.formats.entries()) say(options[index], name);
  }
  for (const button of byId("lines").querySelectorAll("button")) {
    say(button, copied && copied.line === button.dataset.line ? copied.word : "Copy");
  }
  const offer = readyOffer(state);
  for (const id of ["download", "lines"]) enable(id, offer);
  const link = byId("download", HTMLAnchorElement);
  if (!offer || !solution || !server) {
    link.removeAttribute("href");
    say(link, "Download");
    say("size", "");
    return;
  }
  link.href = offer.url;
  link.download = offer.fileName;
  say(link, `Download ${counted(offer.last - offer.first + 1n, "move")}`);
  const warning = offer.isEndless ? " This is as good as endless. It will fill your disk." : "";
  say("size", describeSize(offer) + warning);
  byId("size").className = offer.isEndless ? "warning" : "quiet";
  say("curl", `curl -fo ${offer.fileName} '${offer.url}'`);
  say("grpcurl", grpcurlLine(solution, offer, server));
  say("python", pythonLine(solution, offer));
}

/** @param {Offer} offer */
function describeSize({ bytes, isExact }) {
  if (bytes === null) return "The size is not known in advance.";
  return isExact ? `${size(bytes)}.` : `About ${size(bytes)}.`;
}

/** @param {Offer} offer */
export function download({ url, fileName }) {
  make("a", { href: url, download: fileName }).click();
}

/** Copies a line, and returns what its button should say. A page without TLS may have no clipboard,
 * and then the line is only selected. @param {string} id */
export async function copyLine(id) {
  getSelection()?.selectAllChildren(byId(id));
  try {
    await navigator.clipboard.writeText(byId(id).textContent);
    return "Copied";
  } catch {
    return "Selected";
  }
}

/** @param {Solution} solution @param {Offer} offer @param {Server} server */
function grpcurlLine(solution, { first, last }, { grpc }) {
  const spell = (/** @type {Stacks} */ stacks) => ({ stacks: stacks.map((disks) => ({ disks })) });
  const message = {
    puzzle: parameters(solution, spell),
    range: { first: String(first), last: String(last) },
  };
  const words = ["grpcurl"];
  if (!grpc.tls) words.push("-plaintext");
  if (grpc.client_certificates) words.push("-cert client.pem -key client.key");
  const host = grpc.host?.includes(":") ? `[${grpc.host}]` : (grpc.host ?? location.hostname);
  words.push(`-d '${JSON.stringify(message)}'`, `'${host}:${grpc.port}'`);
  return `${words.join(" ")} hanoi_api.v1.HanoiService/StreamMoves`;
}

/** @param {Solution} solution @param {Offer} offer */
function pythonLine(solution, { first, last }) {
  const keywords = Object.entries(parameters(solution, boardText))
    .map(([name, value]) => `${name}=${JSON.stringify(value)}`)
    .join(", ");
  return `from hanoi_core import solve\nfor move in solve(${keywords}).moves(${first}, ${last}): print(move)`;
}
