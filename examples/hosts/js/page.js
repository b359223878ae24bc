// Plays the shop in `index.html`.

import { Shop } from "./game.js";
import { Runtime, load, names } from "./index.js";

const LAST_TICK = 950;
const PLACES = ["Door", "Counter", "Storeroom"];

/** @param {string} id */
const element = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
/** @param {string} line */
const print = (line) => element("log").append(`${line}\n`);

const [library, shop] = [await load(), new Shop(print)];
const runtime = new Runtime(library, shop, { seed: 1 });
const people = [
  runtime.spawn(names.behavior.KeepShop, { name: "Keeper", individual: [names.population.Townsfolk, 1] }),
  runtime.spawn(names.behavior.Assist, { name: "Apprentice", individual: [names.population.Townsfolk, 2] }),
].map((agent) => ({ agent, badge: element("floor").appendChild(document.createElement("span")) }));

element("customer").onclick = () => shop.invited++;
element("home").onclick = () => runtime.send(names.group.Staff, names.event.GoHome);
element("address").onchange = () => {
  try {
    runtime.attach(element("address").value);
  } catch (error) {
    print(String(error));
  }
};

function draw() {
  const hour = `${Math.floor(shop.hour())}:${String(Math.floor((shop.hour() % 1) * 60)).padStart(2, "0")}`;
  element("state").textContent = `It is ${hour}, and ${shop.isRaining() ? "raining" : "dry"}. On the shelf: ${shop.loaves}. Waiting: ${shop.waiting}.`;
  for (const { agent, badge } of people) {
    const place = PLACES.indexOf(shop.places.get(agent) ?? "Door");
    runtime.reportPosition(agent, 4 * place, -2 * agent, 0);
    badge.className = "person";
    badge.textContent = `${runtime.name(agent)}: ${runtime.stack(agent).at(-1)?.behavior ?? "gone home"}`;
    badge.style.cssText = `left: ${(100 * place + 50) / PLACES.length}%; top: ${2.7 * agent}rem`;
  }
}

const timer = setInterval(() => {
  for (let left = element("fast").checked ? 10 : 1; left > 0 && runtime.ticks < LAST_TICK; left--) {
    shop.tick = runtime.ticks + 1;
    runtime.tick();
  }
  draw();
  if (runtime.ticks < LAST_TICK) return;
  clearInterval(timer);
  print(`Sold ${shop.served} loaves.`);
}, 1000 / library.ticksPerSecond);
