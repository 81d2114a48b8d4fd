// What whoever can write the database must not reach: the signing key, and the last checkpoint that it signed.
import { createHash, createPrivateKey, generateKeyPairSync, type KeyObject, randomUUID } from 'node:crypto';
import { link, mkdir, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { describePostgres } from '../database/postgres.ts';

export type VaultOptions = {
  /** Without one, nothing outlives the process. */
  dataDir?: string;
  databaseUrl?: string;
  signingKey?: KeyObject;
  /** For a command that only checks: it reads what a server kept, and signs with a key that it throws away. */
  readOnly?: boolean;
};

export type KeptCheckpoint = { note: string; file: string };

/** PKCS #8, as PEM or as the one line of base64 inside it. */
export function parseSigningKey(text: string): KeyObject | undefined {
  try {
    const der = Buffer.from(text.replace(/-----[A-Z ]+-----/g, ''), 'base64');
    const key = createPrivateKey({ key: der, format: 'der', type: 'pkcs8' });
    return key.asymmetricKeyType === 'ed25519' ? key : undefined;
  } catch {
    return undefined;
  }
}

export function pemOf(key: KeyObject): string {
  return key.export({ format: 'pem', type: 'pkcs8' }) as string;
}

const newKey = (): KeyObject => generateKeyPairSync('ed25519').privateKey;
const processKey = newKey();

const unless = (code: string) => (error: NodeJS.ErrnoException) => {
  if (error.code !== code) throw error;
  return undefined;
};

/** No reader sees the file half written. `link` leaves one that exists alone, and `rename` replaces it. */
async function writeWhole(file: string, text: string, putInPlace: typeof link): Promise<void> {
  const draft = join(dirname(file), `.${randomUUID()}`);
  await mkdir(dirname(file), { recursive: true, mode: 0o700 });
  try {
    await writeFile(draft, text, { mode: 0o600, flush: true });
    await putInPlace(draft, file);
  } finally {
    await rm(draft, { force: true });
  }
}

export class Vault {
  readonly readOnly: boolean;
  readonly keyFile: string | undefined;
  /** One folder a database, since a data folder may serve several in turn. */
  readonly checkpointDir: string | undefined;
  private key: KeyObject | undefined;
  /** By project, for when a file could not be written. */
  private readonly unwritten: Map<number, string> = new Map();

  constructor({ dataDir, databaseUrl, signingKey, readOnly = false }: VaultOptions = {}) {
    const database = databaseUrl && createHash('sha256').update(describePostgres(databaseUrl)).digest('hex');
    this.readOnly = readOnly;
    this.keyFile = dataDir && join(dataDir, 'signing-key.pem');
    this.checkpointDir = dataDir && join(dataDir, 'checkpoints', database?.slice(0, 12) ?? 'embedded');
    this.key = readOnly || !dataDir ? processKey : signingKey;
  }

  /** The key in the data folder, if there is one. */
  async storedKey(): Promise<KeyObject | undefined> {
    const text = this.keyFile && (await readFile(this.keyFile, 'utf8').catch(unless('ENOENT')));
    if (text === undefined) return undefined;
    const key = parseSigningKey(text);
    if (!key) throw new Error(`${this.keyFile} is not an Ed25519 private key. Put the key back, or delete the file.`);
    return key;
  }

  /** Keeps `key` unless the folder has one, and returns the one that it then has. */
  async offerKey(key: KeyObject): Promise<KeyObject> {
    await writeWhole(this.keyFile as string, pemOf(key), link).catch(unless('EEXIST'));
    return (await this.storedKey()) as KeyObject;
  }

  /** Keeps a key that is not to be used, and returns where. */
  async keepBeside(key: KeyObject): Promise<string> {
    const file = `${this.keyFile}.restored-${Date.now()}`;
    await writeWhole(file, pemOf(key), link);
    return file;
  }

  async privateKey(): Promise<KeyObject> {
    this.key ??= (await this.storedKey()) ?? (await this.offerKey(newKey()));
    return this.key;
  }

  /** One for each log that the project has had in this database. */
  async keptCheckpoints(projectId: number): Promise<KeptCheckpoint[]> {
    const { checkpointDir: dir } = this;
    const unwritten = this.unwritten.get(projectId);
    const kept = unwritten ? [{ note: unwritten, file: "the server's memory" }] : [];
    for (const name of (dir && (await readdir(dir).catch(unless('ENOENT')))) || []) {
      const file = join(dir as string, name);
      if (name.startsWith(`${projectId}-`)) kept.push({ note: await readFile(file, 'utf8'), file });
    }
    return kept;
  }

  async keepCheckpoint(projectId: number, origin: string, note: string): Promise<void> {
    this.unwritten.set(projectId, note);
    if (!this.checkpointDir) return;
    await writeWhole(join(this.checkpointDir, `${projectId}-${origin.replace(/\W/g, '-')}.txt`), note, rename);
    this.unwritten.delete(projectId);
  }

  /** For a restore, which takes the database back on purpose. Returns where the checkpoints went, if there were any. */
  async setCheckpointsAside(): Promise<string | undefined> {
    const aside = `${this.checkpointDir}-before-restore-${Date.now()}`;
    return rename(this.checkpointDir as string, aside).then(() => aside, unless('ENOENT'));
  }
}
