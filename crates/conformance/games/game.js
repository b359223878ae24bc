// The game that `live.rs` describes.

import { readFileSync, writeFileSync } from "node:fs";

import { Runtime, load, loadCharts, names } from "./index.js";

let longest = 0;
const runtime = new Runtime(await load(), {
  report: (_, n) => console.log(`report ${n}`),
  work() {},
  poll(_agent, _action, seconds) {
    longest = Math.max(longest, seconds);
    return "Running";
  },
});

if (process.argv[2] === "attach") {
  runtime.attach(readFileSync(".sandtable-attach", "utf8"), (await import("ws")).WebSocket);
  runtime.spawn(names.behavior.Main);
  setInterval(() => {
    runtime.tick();
    if (runtime.isHeld) console.log("held");
  }, 5);
} else {
  runtime.startFlightRecorder(60, await loadCharts());
  const ann = runtime.spawn(names.behavior.Listen, { name: "ann" });
  runtime.reportPosition(ann, 1, 2, 90);
  runtime.advance(0.4);
  runtime.send(names.group.All, names.event.Hit, [7]);
  runtime.advance(0.4);
  runtime.sendMessage(ann, "kind", 8);
  runtime.advance(0.4);
  runtime.setShared("all", names.shared.Level, 3);
  runtime.post("board", "key", 4);
  console.log(`shared ${runtime.getShared("all", "level")}, board ${runtime.readBoard("board", "key")}`);
  runtime.pushBehavior(ann, "Say", [5]);
  console.log("stack", ...runtime.stack(ann).map((frame) => frame.behavior));
  runtime.advance(0.4);
  runtime.startParallel(ann, "Say", [6]);
  runtime.startParallel(ann, "Main");
  runtime.stopParallel(ann, "Main");
  runtime.setPriority(ann, 2);
  runtime.setFrequency(ann, 100);
  runtime.advance(1.8);
  console.log(`longest poll ${Math.round(longest * 1000)} ms`);
  runtime.setBehavior(ann, "Say", [9]);
  runtime.tickAgent(ann);
  console.log(`agent ${runtime.agents[0]} is ${runtime.name(ann)}, after ${runtime.ticks} ticks`);
  writeFileSync("talk.sandflight", runtime.flightRecording() ?? "");
  runtime.leaveOutOfFlightRecording(ann);
  console.log(`losses ${runtime.reload(await load()).length}`);
}
