// Prints a range of moves as "number source target", and resumes if the stream breaks.
//
//   node stream.js HOST:PORT DISKS FIRST COUNT

const { once } = require("node:events");
const path = require("node:path");
const { setTimeout: sleep } = require("node:timers/promises");
const grpc = require("@grpc/grpc-js");
const protoLoader = require("@grpc/proto-loader");

const proto = path.join(__dirname, "../../proto/hanoi_api/v1/hanoi.proto");
const { HanoiService } = grpc.loadPackageDefinition(protoLoader.loadSync(proto)).hanoi_api.v1;
const WORTH_RETRYING = [
  grpc.status.UNAVAILABLE,
  grpc.status.RESOURCE_EXHAUSTED,
  grpc.status.DEADLINE_EXCEEDED,
  grpc.status.CANCELLED,
  grpc.status.INTERNAL,
  grpc.status.UNKNOWN,
];
const MOST_FAILURES = 15;

// Move numbers are BigInts throughout: a Number would round them beyond 2^53.
async function* blocks(client, disks, first, count) {
  let next = first;
  for (let failures = 0; ; failures++) {
    const range = { first: String(next), count: String(first + count - next) };
    const call = client.StreamBlocks({ puzzle: { disks }, range });
    try {
      for await (const block of call) {
        if (BigInt(block.first) !== next) throw new Error(`move ${block.first} is out of turn`);
        yield { first: next, packed: block.packed };
        next += BigInt(block.packed.length);
        failures = 0;
      }
      return;
    } catch (error) {
      if (!WORTH_RETRYING.includes(error.code) || failures >= MOST_FAILURES) {
        throw new Error(`${error.message}; the next move is ${next}`);
      }
      if (failures === 0) console.error(`${error.message}; trying again`);
      const ceiling = Math.min(100 * 2 ** failures, 2000);
      await sleep(ceiling * (0.5 + Math.random() / 2));
    } finally {
      call.cancel();
    }
  }
}

async function main(address, disks, first, count) {
  if (![disks, first, count].every((text) => /^\d+$/.test(text)) || disks.length > 9) {
    throw new Error("usage: node stream.js HOST:PORT DISKS FIRST COUNT, with numbers in digits");
  }
  const client = new HanoiService(address, grpc.credentials.createInsecure(), {
    "grpc.keepalive_time_ms": 10000,
    "grpc.keepalive_timeout_ms": 5000,
    "grpc.max_reconnect_backoff_ms": 1000,
  });
  try {
    for await (const block of blocks(client, Number(disks), BigInt(first), BigInt(count))) {
      const line = (move, i) => `${block.first + BigInt(i)} ${move >> 4} ${move & 15}\n`;
      const text = Array.from(block.packed, line).join("");
      if (!process.stdout.write(text)) await once(process.stdout, "drain");
    }
  } finally {
    client.close();
  }
}

main(...process.argv.slice(2)).catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
