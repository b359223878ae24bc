// Sandtable's runtime for JavaScript: the C library as WebAssembly. `sandtable.d.ts` documents it.

import { EditorLink } from "./editor.js";
import { AGENT, AgentValue, CHOICE, Memory, VALUE_BYTES } from "./memory.js";

const PROGRESS = ["Running", "Done", "Failed"];
const STATUS = [undefined, "running", "finished", "stopped"];

let starting, wasm, memory, host;
/** The run that the module is working on. */
let current;

export class Fault extends Error {}

export const agent = (id) => (id ? new AgentValue(id) : null);

async function bytesAt(url) {
  if (url.protocol === "file:") {
    // In a variable, so that a bundler for the browser leaves it alone.
    const files = "node:fs/promises";
    return (await import(/* @vite-ignore */ /* webpackIgnore: true */ files)).readFile(url);
  }
  const response = await fetch(url);
  if (!response.ok) throw new Fault(`${url} cannot be fetched: ${response.status}`);
  return response.arrayBuffer();
}

export async function read(url) {
  return new TextDecoder().decode(await bytesAt(url));
}

export function start() {
  starting ??= bytesAt(new URL("sandtable.wasm", import.meta.url)).then(async (bytes) => {
    wasm = (await WebAssembly.instantiate(bytes, { game: callbacks })).instance.exports;
    [memory, host] = [new Memory(wasm), wasm.web_host()];
  });
  return starting;
}

/** The C library gives zero for a failure. */
function required(result) {
  if (result) return result;
  throw new Fault(memory.text(wasm.sandtable_error()));
}

function takenText(address) {
  const text = memory.text(required(address));
  wasm.sandtable_string_free(address);
  return text;
}

function releasing(work) {
  const mark = memory.mark;
  try {
    return work();
  } finally {
    memory.releaseTo(mark);
  }
}

/** No exception may pass through the module, so the first is kept until its work is done. */
function tell(method, ...given) {
  try {
    current.game[method]?.(...given);
  } catch (exception) {
    current.exception ??= exception;
  }
}

/** The type that a signature gives. One that is no built-in type and lists no values is a handle. */
function kindOfAnswer(signature) {
  const returns = signature.match(/\) -> (.*)$/)?.[1];
  // The list's own text, since literals are quicker to compare than parts of a signature.
  const builtIn = ["bool", "int", "float", "agent", "text", "vector", "list", "any"].find((it) => it === returns);
  return builtIn ?? (!returns || returns.includes("{") ? returns?.split("{")[0] : "handle");
}

function isOfItsType(answer, returns) {
  switch (returns) {
    case undefined:
      return true;
    case "bool":
      return typeof answer === "boolean";
    case "float":
      return typeof answer === "number";
    case "int":
      return typeof answer === "number" && (answer | 0) === answer;
    case "handle":
      return answer === null || typeof answer === "bigint";
    default:
      return answer !== undefined;
  }
}

/** What JavaScript gives for a slip would otherwise pass for a zero. */
function checkAnswer(answer, { method, returns }) {
  if (typeof answer === "object" && answer instanceof Promise) {
    const remedy = returns ? "it must answer at once" : "start the work in it, and let `poll` say when that is done";
    throw new TypeError(`\`${method}\` cannot be async; ${remedy}`);
  }
  if (!isOfItsType(answer, returns)) {
    const shown = typeof answer === "string" ? JSON.stringify(answer) : String(answer);
    throw new TypeError(`\`${method}\` gave ${shown}, which is no ${returns === "handle" ? "handle; give a bigint, such as 7n, or null" : returns}`);
  }
}

function writeAnswer(at, answer, { returns, positions }) {
  const position = positions?.get(answer);
  if (position !== undefined) memory.writeWhole(at, CHOICE, position);
  else if (returns === "agent") memory.writeWhole(at, AGENT, answer || 0);
  else memory.write(at, returns && answer);
}

/** Calls the game's method for a `SandtableCall`. The usual numbers of arguments need no array. */
function invoke({ game, library: { enums } }, method, call) {
  const view = memory.view;
  const id = view.getUint32(call, true);
  const action = view.getUint32(call + 8, true) + view.getUint32(call + 12, true) * 2 ** 32;
  const first = view.getUint32(call + 16, true);
  const count = view.getUint32(call + 20, true);
  const work = game[method];
  if (typeof work !== "function") throw new TypeError(`the game has no method \`${method}\``);
  if (action === 0 && count === 0) return work.call(game, id);
  if (action === 0 && count === 1) return work.call(game, id, memory.read(first, enums));
  if (action > 0 && !game.poll) throw new TypeError(`\`${method}\` is a lasting action, so the game needs a method \`poll\``);
  const given = action > 0 ? [id, action] : [id];
  for (let nth = 0; nth < count; nth++) given.push(memory.read(first + nth * VALUE_BYTES, enums));
  return work.apply(game, given);
}

const callbacks = {
  call(answerAt, _, call) {
    const run = current;
    const called = run.library.functions[memory.view.getUint32(call + 4, true)];
    // The last answer has been copied by now.
    memory.releaseTo(run.mark);
    try {
      const answer = invoke(run, called.method, call);
      checkAnswer(answer, called);
      writeAnswer(answerAt, answer, called);
    } catch (exception) {
      if (!(exception instanceof Fault)) run.exception ??= exception;
      memory.write(answerAt, null);
      wasm.sandtable_raise(memory.putName(String(exception?.message ?? exception)));
    }
  },
  poll(id, action, seconds) {
    try {
      const answer = current.game.poll?.(id, action, seconds);
      const progress = answer === "Running" ? 0 : PROGRESS.indexOf(answer);
      if (progress < 0) throw new TypeError(`\`poll\` gave ${answer}, and not one of ${PROGRESS}`);
      return progress;
    } catch (exception) {
      current.exception ??= exception;
      return PROGRESS.indexOf("Failed");
    }
  },
  cancel: (_, id, action) => void tell("cancel", id, Number(action)),
  suspend: (_, id, action) => void tell("suspend", id, Number(action)),
  resume: (_, id, action) => void tell("resume", id, Number(action)),
  agent_created: (_, id, name) => void tell("agentCreated", id, memory.text(name)),
  agent_destroyed: (_, id) => void tell("agentDestroyed", id),
  link_next() {
    const event = current.editor.receive();
    if (typeof event === "number") return event;
    current.message = new TextEncoder().encode(event);
    // An edit may number the enums anew. One that the runtime cannot read changes nothing.
    try {
      const library = JSON.parse(event).Reload?.library;
      if (library) current.library = { ...current.library, enums: enumsOf(JSON.parse(library)) };
    } catch {
      return current.message.length;
    }
    return current.message.length;
  },
  link_take: (buffer) => memory.bytes(buffer, current.message.length).set(current.message),
  link_send: (text, length) => current.editor.send(memory.text(text, length)),
};

const enumsOf = (library) => library.enums.map((it) => it.values);

export class Library {
  /** `methods` has the game's method for each signature. Without it, the library can only replay. */
  constructor(json, methods) {
    const signatures = [...(methods?.keys() ?? [])];
    this.address = releasing(() => {
      const list = methods ? memory.reserve(4 * signatures.length) : 0;
      memory.putWords(list, signatures.map((it) => memory.putName(it)));
      return required(wasm.sandtable_library_load(...memory.putText(json), list));
    });
    const library = JSON.parse(json.replace(/^\ufeff/, ""));
    this.enums = enumsOf(library);
    this.functions = signatures.map((signature) => {
      const returns = kindOfAnswer(signature);
      const values = signature.endsWith("}") ? library.enums.find((it) => it.name === returns)?.values : undefined;
      return { method: methods.get(signature), returns, positions: values && new Map(values.map((it, nth) => [it, nth])) };
    });
  }

  get ticksPerSecond() {
    return wasm.sandtable_ticks_per_second(this.address);
  }

  replay(trace) {
    releasing(() => required(wasm.sandtable_replay(this.address, ...memory.putText(trace))));
  }

  free() {
    wasm.sandtable_library_free(this.address);
    this.address = 0;
  }
}

export class Runtime {
  #address = 0;
  #run;
  #isBusy = false;
  #isFreed = false;

  constructor(library, game, { seed = 1, snapshot } = {}) {
    if (!library.address) throw new TypeError("this is no library, or it has been freed; await what `load` gives");
    this.#run = { library, game };
    this.#address = this.#call(
      (_, ...given) => (snapshot === undefined ? wasm.sandtable_runtime_new : wasm.sandtable_runtime_restore)(library.address, ...given),
      () => (snapshot === undefined ? [BigInt(seed)] : [...memory.putText(snapshot), host]),
    );
  }

  /** Calls a function of the C library on this run, with what `prepare` puts into the module's memory. */
  #call(work, prepare = () => [], finish = required) {
    if (this.#isBusy) throw new Fault("a game's method cannot use the runtime that is calling it; do this after the tick");
    if (this.#isFreed) throw new Fault("this runtime has been freed");
    const [outer, run] = [current, this.#run];
    return releasing(() => {
      const given = prepare();
      [current, run.mark, run.exception, this.#isBusy] = [run, memory.mark, undefined, true];
      try {
        const result = work(this.#address, ...given);
        if (run.exception !== undefined) throw run.exception;
        return finish(result, given);
      } finally {
        [current, this.#isBusy] = [outer, false];
      }
    });
  }

  #ask(work, ...given) {
    return this.#call(work, () => given, (result) => result);
  }

  #text(work, ...given) {
    return this.#call(work, () => given, takenText);
  }

  /** The first arguments are agents and names, and the values follow them. */
  #tell(work, first, ...values) {
    this.#call(work, () => [...first.map(pointerOrNumber), ...values.map((it) => memory.putValues([it]))]);
  }

  #read(work, ...first) {
    const prepare = () => [...first.map(pointerOrNumber), memory.reserve(VALUE_BYTES)];
    return this.#call(work, prepare, (result, given) => required(result) && memory.read(given.at(-1), this.#run.library.enums));
  }

  #launch(work, id, behavior, values) {
    this.#call(work, () => [id, memory.putName(behavior), memory.putValues(values), values.length, host]);
  }

  spawn(behavior, { name, arguments: values = [], individual = [], globals = {}, frequency = 0, priority = 0 } = {}) {
    if (typeof behavior !== "string") throw new TypeError(`${behavior} is not the name of a behavior`);
    return this.#call(wasm.sandtable_spawn, () => {
      const [entries, entryBytes] = [Object.entries(globals), 8 + VALUE_BYTES];
      const [spawn, first] = [memory.reserve(40), memory.reserve(entries.length * entryBytes)];
      entries.forEach(([global, value], nth) => {
        memory.putWords(first + nth * entryBytes, [memory.putName(global)]);
        memory.write(first + nth * entryBytes + 8, value);
      });
      const [texts, population] = [[behavior, name].map((it) => memory.putName(it)), memory.putName(individual[0])];
      memory.putWords(spawn, [...texts, memory.putValues(values), values.length, population, individual[1] ?? 0]);
      memory.putWords(spawn + 24, [first, entries.length, frequency, priority]);
      return [spawn];
    });
  }

  tick() {
    this.#tell(wasm.sandtable_tick, [host]);
  }

  advance(seconds) {
    this.#tell(wasm.sandtable_advance, [seconds, host]);
  }

  tickAgent(id) {
    this.#tell(wasm.sandtable_tick_agent, [id, host]);
  }

  despawn(id) {
    this.#tell(wasm.sandtable_despawn, [id, host]);
  }

  halt(id) {
    this.#tell(wasm.sandtable_halt, [id, host]);
  }

  setBehavior(id, behavior, values = []) {
    this.#launch(wasm.sandtable_set_behavior, id, behavior, values);
  }

  pushBehavior(id, behavior, values = []) {
    this.#launch(wasm.sandtable_push_behavior, id, behavior, values);
  }

  startParallel(id, behavior, values = []) {
    this.#launch(wasm.sandtable_start_parallel, id, behavior, values);
  }

  stopParallel(id, behavior) {
    this.#tell(wasm.sandtable_stop_parallel, [id, behavior, host]);
  }

  setFrequency(id, frequency) {
    this.#tell(wasm.sandtable_set_frequency, [whole(id), whole(frequency)]);
  }

  setPriority(id, priority) {
    this.#tell(wasm.sandtable_set_priority, [whole(id), whole(priority)]);
  }

  send(to, event, values = []) {
    const work = typeof to === "string" ? wasm.sandtable_send_to_group : wasm.sandtable_send;
    this.#call(work, () => [pointerOrNumber(to), memory.putName(event), memory.putValues(values), values.length]);
  }

  sendMessage(to, kind, data = null) {
    this.#tell(typeof to === "string" ? wasm.sandtable_send_message_to_group : wasm.sandtable_send_message, [to], kind, data);
  }

  getGlobal(id, name) {
    return this.#read(wasm.sandtable_get_global, id, name);
  }

  setGlobal(id, name, value) {
    this.#tell(wasm.sandtable_set_global, [id, name], value);
  }

  getShared(group, name) {
    return this.#read(wasm.sandtable_get_shared, group, name);
  }

  setShared(group, name, value) {
    this.#tell(wasm.sandtable_set_shared, [group, name], value);
  }

  readBoard(board, key) {
    return this.#read(wasm.sandtable_read_board, board, key);
  }

  post(board, key, value) {
    this.#tell(wasm.sandtable_post, [board, key], value);
  }

  get ticks() {
    return Number(this.#ask(wasm.sandtable_ticks));
  }

  get agents() {
    const count = this.#ask(wasm.sandtable_agents, 0, 0);
    const listed = (_, [first]) => Array.from({ length: count }, (_, nth) => memory.view.getUint32(first + 4 * nth, true));
    return this.#call(wasm.sandtable_agents, () => [memory.reserve(4 * count), count], listed);
  }

  name(id) {
    return this.#text(wasm.sandtable_agent_name, id);
  }

  status(id) {
    return STATUS[required(this.#ask(wasm.sandtable_status, id))];
  }

  fault(id) {
    return this.status(id) === "stopped" ? memory.text(wasm.sandtable_error()) : null;
  }

  stack(id, nth = 0) {
    const text = (depth, isNode) => this.#text(wasm.sandtable_frame, id, nth, depth, isNode);
    const length = this.#ask(wasm.sandtable_stack_depth, id, nth);
    return Array.from({ length }, (_, depth) => ({ behavior: text(depth, 0), node: text(depth, 1) }));
  }

  snapshot() {
    return this.#text(wasm.sandtable_snapshot);
  }

  reload(library) {
    this.#tell(wasm.sandtable_reload, [library.address, host]);
    this.#run.library = library;
    return this.losses;
  }

  get losses() {
    return Array.from({ length: this.#ask(wasm.sandtable_loss_count) }, (_, nth) => this.#text(wasm.sandtable_loss, nth, 0));
  }

  startTrace() {
    this.#tell(wasm.sandtable_start_trace, []);
  }

  takeTrace() {
    return this.#text(wasm.sandtable_take_trace);
  }

  stopTrace() {
    return this.#text(wasm.sandtable_stop_trace);
  }

  attach(address, Socket = globalThis.WebSocket) {
    this.detach();
    this.#run.editor = new EditorLink(address, Socket);
    this.#tell(wasm.sandtable_attach, [0]);
  }

  detach() {
    this.#tell(wasm.sandtable_detach, []);
    this.#run.editor?.close();
    this.#run.editor = undefined;
  }

  get isHeld() {
    return this.#ask(wasm.sandtable_is_held) !== 0;
  }

  reportPosition(id, east, north, facing) {
    this.#tell(wasm.sandtable_report_position, [id, east, north, facing]);
  }

  startFlightRecorder(seconds, charts) {
    this.#tell(wasm.sandtable_start_flight_recorder, [seconds, charts]);
  }

  stopFlightRecorder() {
    this.#tell(wasm.sandtable_stop_flight_recorder, []);
  }

  leaveOutOfFlightRecording(id) {
    this.#tell(wasm.sandtable_leave_out_of_flight_recording, [whole(id)]);
  }

  flightRecording({ onlyAfterAFault = false } = {}) {
    const copied = (first, [, length]) => (first ? memory.bytes(first, memory.view.getUint32(length, true)).slice() : null);
    return this.#call(wasm.sandtable_flight_recording, () => [Number(onlyAfterAFault), memory.reserve(4)], copied);
  }

  free() {
    if (this.#address === 0) return;
    this.detach();
    wasm.sandtable_runtime_free(this.#address);
    [this.#address, this.#isFreed] = [0, true];
  }
}

function whole(given) {
  if (!Number.isInteger(given)) throw new TypeError(`${given} is not a whole number`);
  return given;
}

function pointerOrNumber(given) {
  if (typeof given !== "string" && typeof given !== "number") throw new TypeError(`${given} is not a name, an agent or a number`);
  return typeof given === "string" ? memory.putName(given) : given;
}
