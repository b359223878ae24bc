// Keeps trying to reach the editor. The runtime takes what has happened as each tick begins.

const START = "ws://127.0.0.1:";
const BETWEEN_TRIES_MS = 300;
/** The most that may wait in each direction. With more, the connection closes. */
const MOST_BYTES = 64 << 20;
const MESSAGE_BYTES = 64;
export const [NOTHING, OPENED, CLOSED] = [-1, -2, -3];

export class EditorLink {
  /** Each is `OPENED` with its socket, `CLOSED`, or a message's text. */
  #events = [];
  #waitingBytes = 0;
  #newest;
  /** The socket that the runtime has greeted. */
  #greeted;
  #retry;

  constructor(address, Socket) {
    // Any other host is refused, so that a run is never sent off this machine.
    if (!address.trim().startsWith(START) || new URL(address).hostname !== "127.0.0.1") {
      throw new TypeError(`the editor's address must begin with ${START}; copy it from the Game workspace`);
    }
    if (!Socket) throw new TypeError("this JavaScript has no WebSocket; pass the class of the `ws` package");
    this.#connect(address.trim(), Socket);
  }

  #connect(address, Socket) {
    const socket = (this.#newest = new Socket(address));
    socket.onopen = () => ([this.#events, this.#waitingBytes] = [[[OPENED, socket]], 0]);
    socket.onmessage = ({ data }) => {
      this.#waitingBytes += String(data).length + MESSAGE_BYTES;
      if (this.#waitingBytes > MOST_BYTES) socket.close();
      else this.#events.push(String(data));
    };
    socket.onerror = socket.onclose = () => {
      socket.onerror = socket.onclose = () => {};
      this.#events = [[CLOSED]];
      if (this.#newest !== socket) return;
      this.#retry = setTimeout(() => this.#connect(address, Socket), BETWEEN_TRIES_MS);
      this.#retry.unref?.();
    };
  }

  /** Gives a message's text, or one of the three numbers. */
  receive() {
    const event = this.#events.shift() ?? [NOTHING, this.#greeted];
    if (typeof event === "string") {
      this.#waitingBytes -= event.length + MESSAGE_BYTES;
      return event;
    }
    this.#greeted = event[1];
    return event[0];
  }

  send(message) {
    const socket = this.#greeted;
    if (socket?.bufferedAmount > MOST_BYTES) socket.close();
    else if (socket?.readyState === 1) socket.send(message);
  }

  close() {
    clearTimeout(this.#retry);
    const socket = this.#newest;
    this.#newest = undefined;
    socket.close();
  }
}
