import { join, resolve } from 'node:path';
import { type Backend, createPool } from '../pool.ts';
import { lockFolder } from './folder-lock.ts';
import { PortSocket } from './port-socket.ts';
import { DatabaseThread } from './thread.ts';
import { scheduleUpkeep } from './upkeep.ts';

export function clusterDir(dataDir: string): string {
  return join(resolve(dataDir), 'postgres');
}

/** Runs PGlite on `dataDir` in a thread of its own, so that a long query does not stall the server. */
export async function startEmbedded(dataDir: string): Promise<Backend> {
  const unlock = lockFolder(resolve(dataDir));
  const thread = new DatabaseThread(clusterDir(dataDir));
  try {
    await thread.start();
  } catch (error) {
    unlock();
    throw error;
  }
  const pool = createPool({
    stream: () => new PortSocket((port, onLost) => thread.attach(port, onLost)),
    // Given, so that the PG* variables of the environment do not apply.
    user: 'postgres',
    database: 'postgres',
    ssl: false,
    max: 1,
    idleTimeoutMillis: 0,
    connectionTimeoutMillis: 30_000,
  });
  const stopUpkeep = scheduleUpkeep(pool);
  return {
    pool,
    decisions: pool,
    close: async () => {
      await stopUpkeep();
      await pool.end();
      await thread.stop();
      unlock();
    },
  };
}
