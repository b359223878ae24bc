// Replays the traces of this export, or of each folder that is named, against its library.

import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";

import { Library, start } from "./runtime/sandtable.js";

await start();
let matched = 0;
for (const folder of process.argv.length > 2 ? process.argv.slice(2) : ["."]) {
  let place = folder;
  try {
    const library = new Library(readFileSync(join(folder, "library.json"), "utf8"));
    const traces = readdirSync(join(folder, "traces")).filter((name) => name.endsWith(".sandtrace"));
    if (traces.length === 0) throw new Error("it has no traces; export it again");
    for (const name of traces) {
      place = join(folder, "traces", name);
      library.replay(readFileSync(place, "utf8"));
      matched++;
    }
    library.free();
  } catch (error) {
    console.error(`${place}: ${error instanceof Error ? error.message : error}`);
    process.exitCode = 1;
  }
}
console.log(`Traces that match: ${matched}`);
