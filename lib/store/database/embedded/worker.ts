/** The entry of the thread that runs PGlite. It serves one connection at a time, as Postgres in this mode has one session. */
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { protocol } from '@electric-sql/pglite';
import { openCluster } from './cluster.ts';
import { postBytes } from './port-socket.ts';

export type WorkerCommand = { connect: MessagePort } | 'close';
export type WorkerReport = { log: string } | 'ready';

/** How PGlite unwinds from an ordinary SQL error. */
const SQL_ERROR_STATUS = 100;

const { serialize } = protocol;
const RESET_SESSION = [serialize.sync(), serialize.query('ROLLBACK'), serialize.query('DISCARD ALL')];

const parent = parentPort as MessagePort;
const pglite = await openCluster(workerData, (log) => report({ log }));
let connection: MessagePort | undefined;

exitOnCrash();
parent.on('message', (command: WorkerCommand) => (command === 'close' ? close() : accept(command.connect)));
report('ready');

function report(message: WorkerReport): void {
  parent.postMessage(message);
}

/**
 * PGlite swallows a panic (a full disk, a failed sync) and carries on with damaged state, or spins. Ending the thread
 * fails the connection instead, and the next one starts with crash recovery, as on a server.
 */
function exitOnCrash(): void {
  const step = pglite.Module._PostgresMainLoopOnce;
  pglite.Module._PostgresMainLoopOnce = () => {
    try {
      step();
    } catch (error) {
      if ((error as { status?: number }).status === SQL_ERROR_STATUS) throw error;
      report({ log: String((error as Error).message ?? error) });
      process.exit(1);
    }
  };
}

function accept(port: MessagePort): void {
  disconnect();
  connection = port.on('message', (request: Uint8Array) => postBytes(port, execute(request)));
}

/** Leaves no transaction, prepared statement or setting for the next connection to meet. */
function disconnect(): void {
  connection?.removeAllListeners('message').close();
  for (const message of RESET_SESSION) execute(message);
}

/** The streaming call runs to its end before it returns, and unlike `execProtocolRaw` it keeps no parsed copy of the rows. */
function execute(request: Uint8Array): Uint8Array[] {
  const response: Uint8Array[] = [];
  void pglite.execProtocolRawStream(request, { syncToFs: false, onRawData: (bytes) => response.push(bytes.slice()) });
  return response;
}

async function close(): Promise<void> {
  disconnect();
  await pglite.close();
  process.exit(0);
}
