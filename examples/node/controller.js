// A controller for `hanoi robot run --listen HOST:PORT`. It needs only the .proto files.
//
//   node controller.js HOST:PORT [BOARD_FILE]
//
// BOARD_FILE stands in for real disks and a camera, which `--reconnects` needs. Its last line is
// the board, such as [[3,2,1],[],[]], and each move adds a line. With no file, it cannot see.

const fs = require("node:fs");
const path = require("node:path");
const { setTimeout: sleep } = require("node:timers/promises");
const grpc = require("@grpc/grpc-js");
const protoLoader = require("@grpc/proto-loader");

const [address, boardFile] = process.argv.slice(2);
if (!address) {
  console.error("usage: node controller.js HOST:PORT [BOARD_FILE]");
  process.exit(2);
}

// Put your robot's calls here. Return once the motion has finished, or once `signal` has aborted
// and the machine is at rest. Do not block the event loop, or no `stop` can arrive.
async function carryOut({ move, pickLevel, placeLevel, lap, totalMoves }, signal) {
  console.log(
    `move ${move.number}: pick at peg ${move.source} level ${pickLevel},`,
    `place at peg ${move.target} level ${placeLevel} (lap ${lap} has ${totalMoves} moves)`,
  );
  await sleep(150, null, { signal });
  if (boardFile) {
    const stacks = look();
    const disk = stacks[move.source - 1].pop();
    stacks[move.target - 1].push(disk);
    fs.appendFileSync(boardFile, `\n${JSON.stringify(stacks)}`);
  }
  await sleep(150, null, { signal });
}

// Put your camera's calls here. Return each peg's disks, from bottom to top, as they really lie.
function look() {
  const lines = fs.readFileSync(boardFile, "utf8").trim().split("\n");
  return JSON.parse(lines.at(-1));
}

function position() {
  if (!boardFile) return undefined;
  return { stacks: look().map((disks) => ({ disks })) };
}

const includeDirs = [path.join(__dirname, "../../proto")];
const definition = protoLoader.loadSync("hanoi_api/v1/controller.proto", { includeDirs });
const { ControllerService } = grpc.loadPackageDefinition(definition).hanoi_api.v1;
const runner = new ControllerService(address, grpc.credentials.createInsecure(), {
  // These pings notice a runner that has frozen or vanished.
  "grpc.keepalive_time_ms": 10000,
  "grpc.keepalive_timeout_ms": 5000,
  "grpc.max_reconnect_backoff_ms": 1000,
});

const call = runner.Control(new grpc.Metadata({ waitForReady: true }));
const halt = new AbortController();
let motion = Promise.resolve();

async function answer(step) {
  const { number } = step.move;
  try {
    await carryOut(step, halt.signal);
    if (!halt.signal.aborted) call.write({ done: { number, position: position() } });
  } catch (error) {
    if (!halt.signal.aborted) call.write({ fault: { number, reason: String(error) } });
  }
}

call.on("data", async ({ step, stop }) => {
  if (step) motion = answer(step);
  if (stop) {
    halt.abort();
    await motion;
    call.write({ stopped: {} });
  }
});
call.on("error", (error) => {
  console.error(error.message);
  process.exitCode = 1;
});
call.on("status", ({ metadata }) => {
  halt.abort(); // However the call ends, the machine stops.
  const [state] = metadata.get("hanoi-state");
  if (state) console.log(`The run is ${state}.`);
  runner.close();
});
// It looks at the board only once a runner is there, since the wait may be long.
runner.waitForReady(Infinity, (error) => {
  if (!error) call.write({ ready: { position: position() } });
});
