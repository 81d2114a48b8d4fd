// Checkpoints and keys in the formats of c2sp.org/tlog-checkpoint and c2sp.org/signed-note.
import { createHash, createPublicKey, type KeyObject, sign, verify } from 'node:crypto';
import { HearsayError } from '../protocol/errors.ts';
import { HASH_PATTERN, type TreeHead } from './merkle.ts';

/** `origin` names the log. */
export type Checkpoint = TreeHead & { origin: string };

const ED25519 = Buffer.of(1);
const ID_BYTES = 4;
const KEY_TEXT = /^([^\s+]+)\+[0-9a-f]{8}\+([A-Za-z0-9+/]{44})$/;
const NOTE = /^(([^\n]+)\n([1-9]\d{0,14})\n([^\n]+)\n(?:[^\n]+\n)*)\n((?:— [^\n]+\n)+)$/;

/** A public key, under the name of the log that it vouches for. */
export class VerifierKey {
  readonly id: Buffer;
  /** `name+id+key`, which is what an auditor pins. */
  readonly text: string;

  constructor(
    readonly name: string,
    private readonly publicKey: KeyObject,
  ) {
    const bytes = Buffer.concat([ED25519, Buffer.from(publicKey.export({ format: 'jwk' }).x as string, 'base64url')]);
    this.id = createHash('sha256').update(`${name}\n`).update(bytes).digest().subarray(0, ID_BYTES);
    this.text = `${name}+${this.id.toString('hex')}+${bytes.toString('base64')}`;
  }

  static parse(text: string): VerifierKey {
    const [, name, encoded] = KEY_TEXT.exec(text) ?? [];
    const x = encoded && Buffer.from(encoded, 'base64').toString('base64url', 1);
    const key =
      name && new VerifierKey(name, createPublicKey({ format: 'jwk', key: { kty: 'OKP', crv: 'Ed25519', x } }));
    if (key && key.text === text) return key;
    throw new HearsayError('invalid_input', "That is not a log's public key. Copy it whole from the integrity page.");
  }

  verifies(text: string, signature: Buffer): boolean {
    return verify(null, Buffer.from(text), this.publicKey, signature);
  }

  /** Other signatures on the note, such as a witness's, are ignored. */
  hasSigned(note: string): boolean {
    const [, text = '', , , , lines = ''] = NOTE.exec(note) ?? [];
    return lines.split('\n').some((line) => {
      const [, name, encoded = ''] = line.split(' ');
      const bytes = Buffer.from(encoded, 'base64');
      return (
        name === this.name &&
        this.id.equals(bytes.subarray(0, ID_BYTES)) &&
        this.verifies(text, bytes.subarray(ID_BYTES))
      );
    });
  }
}

export class LogSigner {
  readonly key: VerifierKey;

  constructor(
    origin: string,
    private readonly privateKey: KeyObject,
  ) {
    this.key = new VerifierKey(origin, createPublicKey(privateKey));
  }

  sign(text: string): Buffer {
    return sign(null, Buffer.from(text), this.privateKey);
  }

  signCheckpoint({ size, root }: TreeHead): string {
    const { name, id } = this.key;
    const text = `${name}\n${size}\n${root}\n`;
    return `${text}\n— ${name} ${Buffer.concat([id, this.sign(text)]).toString('base64')}\n`;
  }
}

/** What a note says, whoever signed it. */
export function parseCheckpoint(note: string): Checkpoint {
  const [, , origin, size, root = ''] = NOTE.exec(note) ?? [];
  if (origin && HASH_PATTERN.test(root)) return { origin, size: Number(size), root };
  throw new HearsayError(
    'invalid_input',
    "That is not a checkpoint, which has a line each for the log's name, size and root, a blank line and a signature.",
  );
}
