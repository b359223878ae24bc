// The village on what `export --to js` writes. `world.rs` is the same game in Rust.
import { Runtime, load } from "./index.js";

const SIZE = 1000;
const GOODS = ["Grain", "Wood", "Fish"];
const IDLE = { left: 0, x: 0, y: 0, effect: "" };

const folded = new BigUint64Array(1);
const fold = (hash, word) => BigInt.asUintN(64, (BigInt.asUintN(64, (hash << 5n) | (hash >> 59n)) ^ word) * 0x100000001b3n);
const bits = (number) => new BigUint64Array(Float64Array.of(number).buffer)[0];

class Body {
  tick = 0;
  wolfX = 0;
  wolfY = 0;
  wolfLeft = 0;
  hash = 0n;
  task = IDLE;
  parked = IDLE;

  constructor(nth) {
    [this.rng, this.rainPhase] = [(Math.imul(nth, 2654435761) + 1) >>> 0, (nth * 31) % 512];
    [this.x, this.y, this.hunger, this.fatigue] = [((nth * 7) % 17) - 8, ((nth * 11) % 13) - 6, (nth * 13) % 70, (nth * 29) % 60];
    [this.load, this.stock] = [nth % 8, [2 + (nth % 7), 3 + (nth % 5), 1 + (nth % 9)]];
  }

  distanceTo(x, y) {
    return Math.sqrt((x - this.x) * (x - this.x) + (y - this.y) * (y - this.y));
  }

  request(code, ...words) {
    // Through a typed array, since Node 20's optimiser crashes on a loop that carries a bigint.
    folded[0] = fold(this.hash, BigInt(this.tick * 16 + code));
    for (const word of words) folded[0] = fold(folded[0], word);
    this.hash = folded[0];
    return this;
  }

  begin(seconds, effect) {
    this.task = { left: Math.max(Math.trunc(seconds * 10), 1), x: 0, y: 0, effect };
  }

  update() {
    this.rng = (Math.imul(this.rng, 1664525) + 1013904223) >>> 0;
    this.tick += 1;
    this.hunger += 0.125;
    this.fatigue += 0.0625;
    if (this.wolfLeft > 0) {
      this.wolfLeft -= 1;
    } else if (this.rng >>> 23 === 0) {
      [this.wolfX, this.wolfY, this.wolfLeft] = [this.x + (((this.rng >>> 8) & 31) - 15.5), this.y + (((this.rng >>> 13) & 15) - 7.5), 30];
    }
    const task = this.task;
    if (task.left === 0) return;
    this.x += task.x;
    this.y += task.y;
    if (--task.left > 0) return;
    if (task.effect === "gather") this.load += 3;
    else if (task.effect === "sleep") this.fatigue = 0;
    else if (task.effect === "eat") [this.hunger, this.stock[0]] = [0, Math.max(this.stock[0] - 1, 0)];
    else if (task.effect === "scare") this.wolfLeft = 0;
    else if (GOODS.includes(task.effect)) {
      this.stock = this.stock.map((count, good) => Math.max(count - 2, 0) + (GOODS[good] === task.effect ? this.load : 0));
      this.load = 0;
    }
  }
}

class Village {
  bodies = Array.from({ length: SIZE }, (_, nth) => new Body(nth));

  of(agent) { return this.bodies[agent - 1]; }

  walkTo(agent, action, { x, y }, gait) {
    const it = this.of(agent).request(1, bits(x), bits(y), BigInt(gait === "Run"));
    const speed = (gait === "Run" ? 0.75 : 0.375) / (((it.rng >>> 24) & 7) === 0 ? 3 : 1);
    const left = Math.trunc(it.distanceTo(x, y) / speed) + 1;
    it.task = { left, x: (x - it.x) * (1 / left), y: (y - it.y) * (1 / left), effect: "" };
  }

  gather(agent, action, plot, seconds) {
    const it = this.of(agent).request(2, plot, bits(seconds));
    it.begin(seconds, ((it.rng >>> 20) & 7) === 0 ? "fail" : "gather");
  }

  unload(agent, action, good, seconds) { this.of(agent).request(3, BigInt(GOODS.indexOf(good)), bits(seconds)).begin(seconds, good); }
  sleep(agent, action, seconds) { this.of(agent).request(4, bits(seconds)).begin(seconds, "sleep"); }
  eat(agent, action, seconds) { this.of(agent).request(5, bits(seconds)).begin(seconds, "eat"); }
  wait(agent, action, seconds) { this.of(agent).request(6, bits(seconds)).begin(seconds, ""); }
  scare(agent) { this.of(agent).request(7).begin(1.5, "scare"); }
  shout(agent, loudness) { this.of(agent).request(8, bits(loudness)); }
  myPosition(agent) { return { x: this.of(agent).x, y: this.of(agent).y, z: 0 }; }
  need(agent, urge) { return urge === "Hunger" ? this.of(agent).hunger : this.of(agent).fatigue; }
  load(agent) { return this.of(agent).load; }
  stock(agent, good) { return this.of(agent).stock[GOODS.indexOf(good)]; }
  scarcest(agent) { return GOODS[this.of(agent).stock.indexOf(Math.min(...this.of(agent).stock))]; }
  isRaining(agent) { return (this.of(agent).tick + this.of(agent).rainPhase) % 512 < 32; }
  wolfPosition(agent) { return { x: this.of(agent).wolfX, y: this.of(agent).wolfY, z: 0 }; }
  plotPlace(agent, plot) { return { x: ((Number(plot) * 5) % 23) - 11, y: ((Number(plot) * 7) % 19) - 9, z: 0 }; }
  neighbour(agent) { return ((agent + 6) % SIZE) + 1; }
  cancel(agent) { this.of(agent).request(9).task = IDLE; }
  resume(agent) { this.of(agent).request(11).task = this.of(agent).parked; }

  nearestWolf(agent, within) {
    const it = this.of(agent);
    return it.wolfLeft > 0 && it.distanceTo(it.wolfX, it.wolfY) <= within ? 0n : null;
  }

  findPlot(agent, good) {
    const { rng } = this.of(agent);
    return rng >>> 28 === 0 ? null : BigInt(((rng >>> 16) & 15) * 3 + GOODS.indexOf(good));
  }

  poll(agent) {
    const { task } = this.of(agent);
    return task.left > 0 ? "Running" : task.effect === "fail" ? "Failed" : "Done";
  }

  suspend(agent) {
    const it = this.of(agent).request(10);
    [it.parked, it.task] = [it.task, IDLE];
  }
}

const library = await load();
let [seconds, checksum] = [0, 0n];
// The first round lets the just-in-time compiler finish.
for (let round = 0; round < 2; round++) {
  const village = new Village();
  const runtime = new Runtime(library, village, { seed: 0 });
  for (let nth = 0; nth < SIZE; nth++) {
    const [courage, diligence] = [((nth * 37) % 101) / 100, ((nth * 53) % 101) / 100];
    runtime.spawn("Villager", { globals: { home: village.myPosition(nth + 1), courage, diligence, wanted: GOODS[nth % 3] } });
  }
  const began = performance.now();
  for (let tick = 0; tick < 1000; tick++) {
    for (const body of village.bodies) body.update();
    runtime.tick();
  }
  seconds = (performance.now() - began) / 1000;
  checksum = village.bodies.reduce((sum, it) => fold(sum, it.hash), 0xcbf29ce484222325n);
}
console.log(seconds, checksum.toString(16).padStart(16, "0"));
