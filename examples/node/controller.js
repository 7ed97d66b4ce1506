// A controller for `hanoi robot run --listen HOST:PORT`. It needs only the .proto files.
//
//   node controller.js HOST:PORT

const path = require("node:path");
const { setTimeout: sleep } = require("node:timers/promises");
const grpc = require("@grpc/grpc-js");
const protoLoader = require("@grpc/proto-loader");

// Put your robot's calls here. Return once the motion has finished, or once `signal` has aborted
// and the machine is at rest. Do not block the event loop, or no `stop` can arrive.
async function carryOut({ move, pickLevel, placeLevel }, signal) {
  console.log(
    `move ${move.number}: pick at peg ${move.source} level ${pickLevel},`,
    `place at peg ${move.target} level ${placeLevel}`,
  );
  await sleep(300, null, { signal });
}

const address = process.argv[2];
if (!address) {
  console.error("usage: node controller.js HOST:PORT");
  process.exit(2);
}
const includeDirs = [path.join(__dirname, "../../proto")];
const definition = protoLoader.loadSync("hanoi_api/v1/controller.proto", { includeDirs });
const { ControllerService } = grpc.loadPackageDefinition(definition).hanoi_api.v1;
const runner = new ControllerService(address, grpc.credentials.createInsecure(), {
  "grpc.keepalive_time_ms": 10000, // notice a runner that has vanished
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
    if (!halt.signal.aborted) call.write({ done: { number } });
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
call.on("status", () => {
  halt.abort(); // however the call ends, the machine stops
  runner.close();
});
call.write({ ready: {} });
