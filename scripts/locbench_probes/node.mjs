// Serves one of the modules beside it to the driver: a call and its answer are a JSON line each.
import { createInterface } from "node:readline";

const served = await import(`./${process.argv[2]}.mjs`);
const heapUsed = () => process.memoryUsage().heapUsed;
const version = `Node ${process.versions.node}`;
for await (const line of createInterface({ input: process.stdin })) {
  const { call, request } = JSON.parse(line);
  process.stdout.write(`${JSON.stringify({ version, ...served[call](request, heapUsed) })}\n`);
}
