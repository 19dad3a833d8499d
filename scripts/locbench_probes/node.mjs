// Serves one of the modules beside it to the driver: a call and its answer are a JSON line each.
import { Console } from "node:console";
import { createInterface } from "node:readline";

// What a user's layout logs must not be taken for an answer.
globalThis.console = new Console(process.stderr);
const served = await import(`./${process.argv[2]}.mjs`);
function heapUsed() {
  const usage = process.memoryUsage();
  return usage.heapUsed + usage.arrayBuffers;
}
const version = `Node ${process.versions.node}`;
for await (const line of createInterface({ input: process.stdin })) {
  const { call, request } = JSON.parse(line);
  process.stdout.write(`${JSON.stringify({ version, ...(await served[call](request, heapUsed)) })}\n`);
}
