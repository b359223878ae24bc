// Makes the slips that JavaScript lets through, in the shop, and prints what it is told of each.

import { Shop } from "./game.js";
import { Runtime, load } from "./index.js";

const library = await load();
const slips = [{ stock: () => 7.9 }, { hour() {} }, { async walkTo() {} }, { poll: undefined }, { nextCustomer: () => 7 }].map((methods) => () => {
  const runtime = new Runtime(library, Object.assign(new Shop(() => {}), methods));
  runtime.spawn("KeepShop");
  runtime.advance(5);
});
const runtime = new Runtime(library, new Shop(() => {}));
slips.push(
  () => runtime.setFrequency(runtime.spawn("Assist"), "slow"),
  () => runtime.despawn(undefined),
  () => runtime.send("staff", "GoHome", 3),
  () => new Runtime(load(), {}),
);
for (const slip of slips) {
  try {
    slip();
    console.log("nothing");
  } catch (error) {
    console.log(error.message);
  }
}
