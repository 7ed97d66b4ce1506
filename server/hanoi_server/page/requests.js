// How the page asks the server, and how it tells a refusal from an outage.

/** @typedef {Record<string, string>} Query */

const MOST_KEPT = 40;
const SILENCE_MS = 10_000;
const NOT_MODIFIED = 304;
const TRY_LATER = [408, 429];
/** Answers never change, so the latest are kept, by their URL. @type {Map<string, any[]>} */
const kept = new Map();

/** The server will not answer this question. Unlike other errors, it is not worth another try. */
export class Refusal extends Error {
  /** @param {{detail: string, parameter?: string}} problem */
  constructor({ detail, parameter = "" }) {
    super(detail);
    this.parameter = parameter;
  }
}

/** Leaves commas and slashes unescaped, so that boards stay readable. @param {Query} query */
export function queryText(query) {
  return String(new URLSearchParams(query)).replaceAll("%2C", ",").replaceAll("%2F", "/");
}

/** @param {string} route @param {Query} query */
export function urlOf(route, query) {
  return new URL(`v1/${route}?${queryText(query)}`, location.href).href;
}

/** Returns each line of a route's answer, as JSON.
 * @param {string} route @param {Query} query @param {AbortSignal} signal */
export async function ask(route, query, signal) {
  const url = urlOf(route, query);
  const lines = kept.get(url) ?? (await get(url, readLines, signal));
  kept.delete(url); // A Map keeps its order, so the least recently used comes first.
  kept.set(url, lines);
  for (const old of [...kept.keys()].slice(0, -MOST_KEPT)) kept.delete(old);
  return lines;
}

/** @param {Response} response */
async function readLines(response) {
  const text = await response.text();
  /** @param {string} key @param {any} value */
  const exactly = (key, value) => (key === "number" ? BigInt(value) : value);
  const lines = text.trim().split("\n");
  return lines.map((line) => JSON.parse(line, exactly));
}

/** Throws if the server would refuse a download. With this header the server makes all its checks,
 * but no moves. A HEAD would not do, since its refusal has no message.
 * @param {string} url @param {AbortSignal} signal */
export async function checkDownload(url, signal) {
  await get(url, async (response) => response.body?.cancel(), signal, { "If-None-Match": "*" });
}

/** @template T @param {string} url @param {(response: Response) => Promise<T>} read
 * @param {AbortSignal} signal @param {Query} [headers] @returns {Promise<T>} */
export async function get(url, read, signal, headers = {}) {
  const lost = () => Promise.reject(new Error("The server is not answering."));
  const limited = AbortSignal.any([signal, AbortSignal.timeout(SILENCE_MS)]);
  const response = await fetch(url, { headers, signal: limited }).catch(lost);
  const { ok, status } = response;
  if (ok || status === NOT_MODIFIED) return read(response).catch(lost);
  const isOurs = response.headers.get("Content-Type") === "application/problem+json";
  const detail = `${isOurs ? "The server" : "A proxy"} answered ${status}.`;
  // Some proxies answer 404 for as long as the server behind them is down.
  const isPassing = status >= 500 || TRY_LATER.includes(status) || (status === 404 && !isOurs);
  if (isPassing) throw new Error(detail);
  throw new Refusal(isOurs ? await response.json().catch(lost) : { detail });
}

/** Returns null in place of a refusal. @template T @param {Promise<T>} answer */
export async function unlessRefused(answer) {
  try {
    return await answer;
  } catch (error) {
    if (error instanceof Refusal) return null;
    throw error;
  }
}
