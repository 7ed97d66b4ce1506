// Prints the board after each number of moves, with its best move and its distance from the goal.
//
//   node boards.js HOST:PORT DISKS NUMBER...

const path = require("node:path");
const { promisify } = require("node:util");
const grpc = require("@grpc/grpc-js");
const protoLoader = require("@grpc/proto-loader");

const proto = path.join(__dirname, "../../proto/hanoi_api/v1/hanoi.proto");
const definition = protoLoader.loadSync(proto, { defaults: true });
const { HanoiService } = grpc.loadPackageDefinition(definition).hanoi_api.v1;

// Numbers travel as little-endian bytes, and are BigInts here: a Number would round them.
function toBytes(number, size) {
  return Buffer.from(number.toString(16).padStart(2 * size, "0"), "hex").reverse();
}

function fromBytes(bytes) {
  return BigInt(`0x${Buffer.from(bytes).reverse().toString("hex")}`);
}

function row(bytes, index, size) {
  return bytes.subarray(index * size, (index + 1) * size);
}

async function printBoards(client, disks, afters) {
  const call = (method, request) =>
    promisify(client[method].bind(client))(request, { deadline: Date.now() + 10000 });
  const puzzle = { disks };
  const numberBytes = Math.max(8, ...afters.map((n) => Math.ceil(n.toString(16).length / 2)));
  const numbers = Buffer.concat(afters.map((after) => toBytes(after, numberBytes)));

  const { placements } = await call("BatchGetPlacements", { puzzle, numbers, numberBytes });
  const best = await call("BatchGetBestMoves", { puzzle, placements });

  best.packed.forEach((move, i) => {
    const board = row(placements, i, disks).join("");
    const disk = best.disks.readUInt16LE(2 * i);
    const distance = fromBytes(row(best.movesToGoal, i, best.numberBytes));
    const advice = `disk ${disk} from ${move >> 4} to ${move & 15}, ${distance} to go`;
    console.log(`${board}: ${move === 0 ? "at the goal" : advice}`);
  });
}

async function main(address, disks, ...afters) {
  const inDigits = afters.length > 0 && afters.every((text) => /^\d+$/.test(text));
  if (!inDigits || !/^[1-9]\d{0,8}$/.test(disks)) {
    throw new Error("usage: node boards.js HOST:PORT DISKS NUMBER..., with numbers in digits");
  }
  const client = new HanoiService(address, grpc.credentials.createInsecure());
  try {
    await printBoards(client, Number(disks), afters.map(BigInt));
  } finally {
    client.close();
  }
}

main(...process.argv.slice(2)).catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
