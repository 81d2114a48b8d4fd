import { Duplex } from 'node:stream';
import { MessageChannel, type MessagePort } from 'node:worker_threads';

type Done = (error?: Error | null) => void;

/** Hands the far end of a channel to the database, which calls `onLost` if it stops. */
type Attach = (port: MessagePort, onLost: () => void) => Promise<void>;

/**
 * What pg needs of a socket, over a message channel, so that the database has no address for anyone else to reach.
 * pg writes only whole protocol messages, so each post holds whole messages too.
 */
export class PortSocket extends Duplex {
  readonly #port: MessagePort;
  readonly #farEnd: MessagePort;
  readonly #attach: Attach;

  constructor(attach: Attach) {
    super();
    ({ port1: this.#port, port2: this.#farEnd } = new MessageChannel());
    this.#attach = attach;
    this.#port.on('message', (bytes: Uint8Array) => this.push(bytes));
  }

  connect(): void {
    this.#attach(this.#farEnd, () => this.destroy()).then(
      () => this.destroyed || this.emit('connect'),
      (cause: Error) => this.destroy(Object.assign(new Error(cause.message, { cause }), { code: 'ECONNREFUSED' })),
    );
  }

  setNoDelay(): void {}

  ref(): void {
    this.#port.ref();
  }

  override _read(): void {}

  override _writev(writes: { chunk: Buffer }[], done: Done): void {
    postBytes(
      this.#port,
      writes.map(({ chunk }) => chunk),
    );
    done();
  }

  override _final(done: Done): void {
    done();
    this.destroy();
  }

  override _destroy(error: Error | null, done: Done): void {
    this.#port.close();
    done(error);
  }
}

/** Joins the chunks in memory of their own, which moves to the other thread without a second copy. */
export function postBytes(port: MessagePort, chunks: Uint8Array[]): void {
  const bytes = Buffer.allocUnsafeSlow(chunks.reduce((total, chunk) => total + chunk.length, 0));
  let offset = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, offset);
    offset += chunk.length;
  }
  port.postMessage(bytes, [bytes.buffer]);
}
