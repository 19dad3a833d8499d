// Reads a snapshot with another reader, up to its retained sizes: v8_peer.mjs vscode|devtools FILE
import { createReadStream, readFileSync } from "node:fs";
import { createRequire } from "node:module";

const [reader, path] = process.argv.slice(2);
if (reader === "vscode") {
  const graph = createRequire(import.meta.url)("@vscode/v8-heap-parser").decode_bytes(readFileSync(path));
  console.log(graph.get_class_groups(0, 20, false).length);
} else {
  const { parse } = await import("heap-snapshot-toolkit");
  console.log((await parse(createReadStream(path, "utf8"))).getStatistics().total);
}
