// A day in the shop, in Node. `index.html` shows the same day in a browser.

import { Shop } from "./game.js";
import { Runtime, load, names } from "./index.js";

const shop = new Shop(console.log);
const runtime = new Runtime(await load(), shop, { seed: 1 });
runtime.spawn(names.behavior.KeepShop, { individual: [names.population.Townsfolk, 1] });
runtime.spawn(names.behavior.Assist, { individual: [names.population.Townsfolk, 2] });
while (shop.tick++ < 950) runtime.tick();
console.log(`Sold ${shop.served} loaves.`);
