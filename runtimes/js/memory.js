// Values and texts in the WebAssembly module's memory, laid out as `sandtable.h` has them for 32 bits.

const [NULL, BOOL, INT, FLOAT, TEXT, VECTOR, LIST, AGENT, CHOICE, HANDLE] = Array(10).keys();
export { AGENT, CHOICE };
export const VALUE_BYTES = 32;
const MOST_DEPTH = 32;
const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** An agent in a place that could as well hold a number. */
export class AgentValue {
  constructor(id) {
    this.id = id;
  }
}

export class Memory {
  #wasm;
  #view;
  /** It is empty once the memory has grown, and is far quicker to ask than the view's buffer. */
  #bytes;
  /** The address and the words of each piece that has been reserved. */
  #reserved = [];

  constructor(wasm) {
    this.#wasm = wasm;
    this.#renewViews();
  }

  #renewViews() {
    this.#bytes = new Uint8Array(this.#wasm.memory.buffer);
    return (this.#view = new DataView(this.#wasm.memory.buffer));
  }

  /** Any call into the module may grow its memory, and so detach the last view. */
  get view() {
    return this.#bytes.length > 0 ? this.#view : this.#renewViews();
  }

  /** How much is reserved now, for `releaseTo`. */
  get mark() {
    return this.#reserved.length;
  }

  releaseTo(mark) {
    while (this.#reserved.length > mark) this.#wasm.web_release(...this.#reserved.pop());
  }

  /** Room that is all zero. */
  reserve(bytes) {
    const words = Math.ceil(bytes / 8) + 1;
    const address = this.#wasm.web_reserve(words) >>> 0;
    this.#reserved.push([address, words]);
    return address;
  }

  bytes(address, length) {
    return new Uint8Array(this.view.buffer, address >>> 0, length);
  }

  /** Gives the text's address and length. A zero byte follows it. */
  putText(text) {
    const bytes = encoder.encode(text);
    const address = this.reserve(bytes.length);
    this.bytes(address, bytes.length).set(bytes);
    return [address, bytes.length];
  }

  putName(text) {
    return text === undefined || text === null ? 0 : this.putText(text)[0];
  }

  /** Without a length, it ends at a zero byte. */
  text(address, length = this.bytes(address).indexOf(0)) {
    return decoder.decode(this.bytes(address, length));
  }

  putWords(address, words) {
    words.forEach((word, nth) => this.view.setUint32(address + 4 * nth, word, true));
  }

  /** Gives the address of the first. */
  putValues(values, depth = 0) {
    if (!Array.isArray(values)) throw new TypeError(`give the values as an array, such as [${values}]`);
    if (depth > MOST_DEPTH) throw new TypeError("a list nests too deep");
    const address = this.reserve(values.length * VALUE_BYTES);
    values.forEach((value, nth) => this.write(address + nth * VALUE_BYTES, value, depth));
    return address;
  }

  write(at, value, depth = 0) {
    this.#writeKind(at, this.#writeContent(at + 8, value, depth));
  }

  /** An agent's id, or the position of an enum's value, with its kind. */
  writeWhole(at, kind, whole) {
    this.view.setUint32(at + 8, whole, true);
    this.#writeKind(at, kind);
  }

  #writeKind(at, kind) {
    const view = this.view;
    view.setUint32(at, kind, true);
    view.setUint32(at + 4, 0, true);
  }

  #writeContent(at, value, depth) {
    switch (typeof value) {
      case "boolean":
        this.view.setUint8(at, value ? 1 : 0);
        return BOOL;
      case "number":
        if (Object.is(value | 0, value)) {
          this.view.setInt32(at, value, true);
          return INT;
        }
        this.view.setFloat64(at, value, true);
        return FLOAT;
      case "bigint":
        this.view.setBigUint64(at, value, true);
        return HANDLE;
      case "string":
        this.putWords(at, this.putText(value));
        return TEXT;
    }
    if (value === null || value === undefined) return NULL;
    if (value instanceof AgentValue) {
      this.putWords(at, [value.id]);
      return AGENT;
    }
    if (Array.isArray(value)) {
      this.putWords(at, [this.putValues(value, depth + 1), value.length]);
      return LIST;
    }
    if (typeof value.x !== "number" || typeof value.y !== "number") throw new TypeError(`a behavior cannot hold ${value}`);
    const view = this.view;
    view.setFloat64(at, value.x, true);
    view.setFloat64(at + 8, value.y, true);
    view.setFloat64(at + 16, value.z ?? 0, true);
    return VECTOR;
  }

  /** Apart from `read`, which would otherwise make a closure's context for every value. */
  #readList(first, length, enums) {
    return Array.from({ length }, (_, nth) => this.read(first + nth * VALUE_BYTES, enums));
  }

  /** `enums` has the names of each enum's values. */
  read(at, enums) {
    const view = this.view;
    const first = view.getUint32(at + 8, true);
    switch (view.getUint32(at, true)) {
      case BOOL:
        return view.getUint8(at + 8) !== 0;
      case INT:
        return first | 0;
      case FLOAT:
        return view.getFloat64(at + 8, true);
      case TEXT:
        return this.text(first, view.getUint32(at + 12, true));
      case VECTOR:
        return { x: view.getFloat64(at + 8, true), y: view.getFloat64(at + 16, true), z: view.getFloat64(at + 24, true) };
      case LIST:
        return this.#readList(first, view.getUint32(at + 12, true), enums);
      case AGENT:
        return first;
      case CHOICE:
        return enums[view.getUint32(at + 4, true) - 1]?.[first] ?? first;
      case HANDLE:
        return view.getBigUint64(at + 8, true);
      default:
        return null;
    }
  }
}
