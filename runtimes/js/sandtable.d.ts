/** An agent's id, counted from 1. */
export type Agent = number;
/** Names one start of a lasting action, from its start to its end. It is kept in snapshots. */
export type Action = number;
export type Progress = "Running" | "Done" | "Failed";

export interface Vector {
  x: number;
  y: number;
  z?: number;
}

/** An agent in a place that could as well hold a number. */
export interface AgentValue {
  readonly id: Agent;
}

/** An enum's value or a descriptor is its name, and a handle is a bigint. */
export type Value = null | boolean | number | string | bigint | Vector | AgentValue | readonly Value[];

/** An error from Sandtable. A game throws one for an error that a behavior's catch node may handle. */
export class Fault extends Error {}

/** Marks a number as an agent, for a list, a message or a global. */
export function agent(id: Agent | null): AgentValue | null;

/** Loads the WebAssembly module. An export's `load` does this. */
export function start(): Promise<void>;

/** The text at a URL, which in Node may be a file's. */
export function read(url: URL): Promise<string>;

/** What every game may have besides its catalog's methods. A lasting action ends once: by `poll`, or by `cancel`. */
export interface Host {
  /** Says how a lasting action is getting on. `seconds` is the time that this turn of the agent stands for. */
  poll?(agent: Agent, action: Action, seconds: number): Progress;
  cancel?(agent: Agent, action: Action): void;
  /** An interrupt has come. The action should make no progress until it is resumed. */
  suspend?(agent: Agent, action: Action): void;
  resume?(agent: Agent, action: Action): void;
  agentCreated?(agent: Agent, name: string): void;
  agentDestroyed?(agent: Agent): void;
}

/** Compiled behaviors, for a game of this type. */
export class Library<Game extends Host = Host> {
  constructor(json: string, methods?: ReadonlyMap<string, string>);
  /** Never set. It makes libraries for different games different types. */
  protected readonly game?: (game: Game) => void;
  readonly ticksPerSecond: number;
  /** Runs it on the answers in the text of a trace, and throws a `Fault` at the first thing that it does otherwise. */
  replay(trace: string): void;
  /** Its runtimes go on without it. */
  free(): void;
}

export interface Spawn {
  name?: string;
  arguments?: readonly Value[];
  /** A population, and which of its members, from 1. */
  individual?: readonly [string, number];
  globals?: Readonly<Record<string, Value>>;
  /** From 0 for every tick to 100 for the longest update period. A negative one freezes the agent. */
  frequency?: number;
  /** Lower numbers run first. */
  priority?: number;
}

/**
 * A run of a library. The same library, seed and answers give the same run.
 *
 * A game's methods cannot use the runtime that is calling them. An exception from one that is no `Fault` is an error
 * in the behavior too, and is thrown again when the tick has ended.
 */
export class Runtime<Game extends Host = Host> {
  /** With a snapshot, it goes on from there, and `losses` says what an edited library had no place for. */
  constructor(library: Library<Game>, game: Game, start?: { seed?: number | bigint; snapshot?: string });
  readonly ticks: number;
  readonly agents: Agent[];
  readonly losses: string[];
  /** Whether the editor has paused the run, so that ticks do nothing. */
  readonly isHeld: boolean;

  spawn(behavior: string, spawn?: Spawn): Agent;
  despawn(agent: Agent): void;
  /** Runs one tick of every agent that is due. */
  tick(): void;
  /** Runs as many ticks as fit into the time that has passed. The rest counts towards the next. */
  advance(seconds: number): void;
  /** Gives one agent a turn now, even a frozen one. The clock does not move. */
  tickAgent(agent: Agent): void;

  /** Replaces an agent's main stack, and so also restarts one that has finished or stopped. */
  setBehavior(agent: Agent, behavior: string, values?: readonly Value[]): void;
  pushBehavior(agent: Agent, behavior: string, values?: readonly Value[]): void;
  startParallel(agent: Agent, behavior: string, values?: readonly Value[]): void;
  stopParallel(agent: Agent, behavior: string): void;
  /** Ends all of an agent's behaviors where they are. It stays, as finished. */
  halt(agent: Agent): void;
  setFrequency(agent: Agent, frequency: number): void;
  setPriority(agent: Agent, priority: number): void;

  /** Sends an event to an agent, or to each member of the group that a text names. */
  send(to: Agent | string, event: string, values?: readonly Value[]): void;
  sendMessage(to: Agent | string, kind: Value, data?: Value): void;
  getGlobal(agent: Agent, name: string): Value;
  setGlobal(agent: Agent, name: string, value: Value): void;
  getShared(group: string, name: string): Value;
  setShared(group: string, name: string, value: Value): void;
  readBoard(board: string, key: string): Value;
  post(board: string, key: string, value: Value): void;

  name(agent: Agent): string;
  status(agent: Agent): "running" | "finished" | "stopped";
  /** The error that has stopped an agent. */
  fault(agent: Agent): string | null;
  /** One of an agent's stacks, from its base upward. Stack 0 is the main one. */
  stack(agent: Agent, nth?: number): { behavior: string; node: string }[];

  /** The whole state of the run, as JSON. */
  snapshot(): string;
  /** Goes on in an edited library, and gives all that could not be carried over. */
  reload(library: Library<Game>): string[];
  startTrace(): void;
  takeTrace(): string;
  stopTrace(): string;

  /** Lets the editor at this address watch the run, hold it, and push edits into it. Node 20 needs a WebSocket class. */
  attach(address: string, Socket?: new (address: string) => unknown): void;
  detach(): void;
  /** Tells traces and the editor where an agent is, in metres, and its degrees anticlockwise from east. */
  reportPosition(agent: Agent, east: number, north: number, facing: number): void;
  /** Keeps at least the run's last so many seconds from now on. */
  startFlightRecorder(seconds: number, charts: string): void;
  stopFlightRecorder(): void;
  /** Has the flight recorder keep nothing more of an agent but what it does to others. */
  leaveOutOfFlightRecording(agent: Agent): void;
  /** The bytes of a `.sandflight` file. `onlyAfterAFault` gives null unless an agent was stopped since that was last asked. */
  flightRecording(when?: { onlyAfterAFault?: boolean }): Uint8Array | null;

  /** Gives its memory back. */
  free(): void;
}
