import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { PGlite } from '@electric-sql/pglite';
import { NodeFS } from '@electric-sql/pglite/nodefs';

type Module = PGlite['Module'];

/** The part of Emscripten's Node file system that PGlite's types leave out. */
type EmscriptenNodeFs = {
  stream_ops: { fsync?: (stream: { nfd: number }) => number };
  tryFSOperation(operation: () => void): void;
};

const SETTINGS = {
  fsync: 'on',
  // Emscripten's fdatasync does nothing and has no hook.
  wal_sync_method: 'fsync',
  // With the checkpoints of upkeep.ts, this bounds the spare WAL segments that are kept.
  max_wal_size: '256MB',
  // Ordinary errors reach the caller, and may quote an agent's text.
  log_min_messages: 'fatal',
  log_min_error_statement: 'panic',
  log_line_prefix: '',
};

const START_PARAMS = [
  ...PGlite.defaultStartParams.filter((param) => param !== '-F'),
  ...Object.entries(SETTINGS).flatMap(([name, value]) => ['-c', `${name}=${value}`]),
];

/** PGlite's file system never syncs. This one does, from before recovery starts. */
class SyncingFs extends NodeFS {
  override async init(pglite: PGlite, options: Partial<Module>): ReturnType<NodeFS['init']> {
    const { emscriptenOpts } = await super.init(pglite, options);
    return { emscriptenOpts: { ...emscriptenOpts, preRun: [...(emscriptenOpts.preRun ?? []), addFsync] } };
  }
}

function addFsync(module: Module): void {
  const nodeFs = module.NODEFS as EmscriptenNodeFs;
  nodeFs.stream_ops.fsync = ({ nfd }) => {
    nodeFs.tryFSOperation(() => sync(nfd));
    return 0;
  };
}

/** Opens the Postgres cluster in `dir`, creating it if need be. The caller holds the folder's lock. */
export async function openCluster(dir: string, log: (line: string) => void): Promise<PGlite> {
  if (!fs.existsSync(dir)) await createCluster(dir);
  return PGlite.create({
    fs: new SyncingFs(dir),
    startParams: START_PARAMS,
    onStderr: (line) => {
      log(line);
      return false;
    },
  });
}

/** The cluster gets its name only once it is whole and on disk, so a start that is cut short leaves none. */
async function createCluster(dir: string): Promise<void> {
  const draft = `${dir}.draft`;
  fs.rmSync(draft, { recursive: true, force: true });
  await (await PGlite.create({ fs: new NodeFS(draft) })).close();
  for (const entry of fs.readdirSync(draft, { recursive: true, encoding: 'utf8' })) syncPath(join(draft, entry));
  syncPath(draft);
  fs.renameSync(draft, dir);
  syncPath(dirname(dir));
  syncPath(dirname(dirname(dir)));
}

function syncPath(path: string): void {
  const fd = fs.openSync(path, fs.statSync(path).isDirectory() ? 'r' : 'r+');
  try {
    sync(fd);
  } finally {
    fs.closeSync(fd);
  }
}

function sync(fd: number): void {
  // Windows cannot sync a directory, and journals its entries itself.
  if (process.platform === 'win32' && fs.fstatSync(fd).isDirectory()) return;
  fs.fsyncSync(fd);
}
