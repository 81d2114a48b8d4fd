import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Server, type Socket } from 'node:net';

/** A TCP proxy between two loopback ports, which can fail as a network does. */
export class Cable {
  private state: 'whole' | 'reset' | 'black hole' = 'whole';
  private readonly sockets: Set<Socket> = new Set();
  private readonly server: Server;

  private constructor(target: number) {
    this.server = createServer({ noDelay: true }, (near) => {
      this.hold(near);
      if (this.state === 'reset') near.resetAndDestroy();
      if (this.state !== 'whole') return;
      const far = this.hold(connect({ port: target, host: '127.0.0.1', noDelay: true }));
      near.on('error', () => far.destroy()).pipe(far);
      far.on('error', () => near.destroy()).pipe(near);
    });
  }

  static async to(target: number): Promise<Cable> {
    const cable = new Cable(target);
    await once(cable.server.listen(0, '127.0.0.1'), 'listening');
    return cable;
  }

  get port(): number {
    return (this.server.address() as AddressInfo).port;
  }

  /** Both ends are told at once. */
  reset(): void {
    this.state = 'reset';
    for (const socket of this.sockets) socket.connecting ? socket.destroy() : socket.resetAndDestroy();
  }

  /** Neither end is ever told: the connections stay open and carry nothing, even after `mend`. */
  blackHole(): void {
    this.state = 'black hole';
    for (const socket of this.sockets) {
      socket.unpipe().removeAllListeners('error');
      socket.on('error', () => {}).resume();
    }
  }

  mend(): void {
    this.state = 'whole';
  }

  async close(): Promise<void> {
    this.reset();
    await once(this.server.close(), 'close');
  }

  private hold(socket: Socket): Socket {
    this.sockets.add(socket);
    return socket.on('error', () => {}).on('close', () => this.sockets.delete(socket));
  }
}
