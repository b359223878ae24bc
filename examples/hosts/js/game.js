// The shop. A customer comes every six seconds, and every lasting action takes a second.

/** @import { Action, Agent, Customer, Game, Place, Progress } from "./index.js" */

/** @implements {Game} */
export class Shop {
  tick = 0;
  loaves = 6;
  served = 0;
  /** The customers who have come besides the usual ones. */
  invited = 0;
  /** @type {Map<Agent, Place>} */
  places = new Map();
  /** @type {Map<Action, { seconds: number, loaves: number }>} The time that each action has left, and what its end adds to the stock. */
  #work = new Map();

  /** @param {(line: string) => void} print */
  constructor(print) {
    this.print = print;
  }

  get waiting() {
    return Math.floor(this.tick / 60) + this.invited - this.served;
  }

  /** @type {(action: Action, loaves?: number) => void} */
  #begin = (action, loaves = 0) => void this.#work.set(action, { seconds: 1, loaves });

  /** @type {Game["walkTo"]} */
  walkTo = (agent, action, place) => {
    this.places.set(agent, place);
    this.#begin(action);
  };
  /** @type {Game["serve"]} */
  serve = (_, action) => this.#begin(action, -1);
  /** @type {Game["restock"]} */
  restock = (_, action, loaves) => this.#begin(action, loaves);
  /** @type {Game["sweep"]} */
  sweep = (_, action) => this.#begin(action);
  /** @type {Game["announce"]} */
  announce = (agent, words) => this.print(`${agent}: ${words}`);

  nextCustomer = () => (this.waiting > 0 ? BigInt(this.served) : null);
  stock = () => this.loaves;
  hour = () => 8 + this.tick / 100;
  isRaining = () => this.tick > 500;

  /** @type {(agent: Agent, action: Action) => void} */
  cancel = (_, action) => void this.#work.delete(action);

  /** @type {(agent: Agent, action: Action, seconds: number) => Progress} */
  poll = (_, action, seconds) => {
    const work = this.#work.get(action);
    if (!work) return "Failed";
    if ((work.seconds -= seconds) > 0.001) return "Running";
    this.#work.delete(action);
    this.loaves += work.loaves;
    this.served += Number(work.loaves < 0);
    return "Done";
  };
}
