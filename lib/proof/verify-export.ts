// Checks an export with nothing but its bytes and what the auditor already holds, in one pass and flat memory.
import { HearsayError, parseInput } from '../protocol/errors.ts';
import { trimJson } from '../protocol/json-text.ts';
import { canonicalJson } from '../protocol/json-value.ts';
import { Breach } from './breach.ts';
import { type Checkpoint, parseCheckpoint, VerifierKey } from './checkpoint.ts';
import { FORMAT, type Header, headerSchema, type Line, readLine, signedPartOf } from './export-format.ts';
import { linesOf } from './lines.ts';
import { LogVerifier } from './log-verifier.ts';
import { Frontier, type TreeHead, verifyConsistency } from './merkle.ts';

/** What the auditor got some other way than in the file. */
export type Pinned = { key?: VerifierKey; earlier?: Checkpoint };
export type VerifiedExport = { header: Header; checkpoint: Checkpoint; erased: number };

export const REWRITTEN = 'The log does not begin with the earlier checkpoint: its history was rewritten.';

function readHeader(line: Buffer): Header {
  if (line.subarray(0, 4).includes(0))
    throw new HearsayError(
      'unknown_format',
      'It is not UTF-8 (it may be UTF-16, or not text). Verify the file as it was exported.',
    );
  if (!line.includes('"hearsay-export/'))
    throw new HearsayError(
      'unknown_format',
      'It is not a Hearsay export, or has lost its first line or been formatted anew.',
    );
  if (!line.includes(`"${FORMAT}"`))
    throw new HearsayError('unknown_format', `It is not in the format ${FORMAT}. Upgrade Hearsay.`);
  const header = parseInput(headerSchema, JSON.parse(line.toString()));
  if (Buffer.from(canonicalJson(header)).equals(line)) return header;
  throw new Breach('The header has a field that is repeated or moved, or a tool has formatted it anew.');
}

export function checkSameLog(earlier: Checkpoint, later: Checkpoint): void {
  if (earlier.origin !== later.origin)
    throw new Breach(`The earlier checkpoint is of the log ${earlier.origin}, and this is ${later.origin}.`);
  if (earlier.size > later.size) {
    throw new Breach(
      `The earlier checkpoint covers ${earlier.size} entries, and this has only ${later.size}: it is older, or the log was cut short.`,
    );
  }
}

class ExportVerifier {
  private readonly key: VerifierKey;
  private readonly checkpoint: Checkpoint;
  private readonly log: LogVerifier;
  /** The leaves so far, until they reach the earlier checkpoint. */
  private readonly frontier: Frontier = new Frontier();

  constructor(
    private readonly header: Header,
    private readonly pinned: Pinned,
  ) {
    const { key, signature, checkpoint, task, entries } = header;
    if (pinned.key && pinned.key.text !== key) throw new Breach(`It is signed by ${key}, which is not the pinned key.`);
    this.key = VerifierKey.parse(key);
    const bytes = Buffer.from(signature, 'base64');
    if (bytes.toString('base64') !== signature || !this.key.verifies(signedPartOf(header), bytes))
      throw new Breach("The header's signature does not hold.");
    this.checkpoint = this.open(checkpoint);
    if (task === null && entries !== this.checkpoint.size) throw new Breach('The header leaves out part of the log.');
    if (pinned.earlier) checkSameLog(pinned.earlier, this.checkpoint);
    if (pinned.earlier && task !== null) this.checkSince(pinned.earlier);
    this.log = new LogVerifier(this.checkpoint, header);
  }

  take(bytes: Buffer): void {
    const line = this.parse(bytes);
    if (line.ahead) this.log.takeErasure(line, this.headOf(line.ahead));
    else this.follow(this.log.take(line));
  }

  finish(): VerifiedExport {
    this.log.finish();
    return { header: this.header, checkpoint: this.checkpoint, erased: this.log.erased };
  }

  private parse(bytes: Buffer): Line {
    try {
      return readLine(bytes);
    } catch (error) {
      throw new Breach(`${this.log.nameOfNext()} cannot be read: ${(error as Error).message}.`);
    }
  }

  private open(note: string): Checkpoint {
    const checkpoint = parseCheckpoint(note);
    if (checkpoint.origin === this.key.name && this.key.hasSigned(note)) return checkpoint;
    throw new Breach("The checkpoint's signature does not hold.");
  }

  private headOf(ahead: NonNullable<Line['ahead']>): TreeHead {
    if (ahead === true) return this.checkpoint;
    const later = this.open(ahead.checkpoint);
    if (verifyConsistency(this.checkpoint, later, ahead.proof)) return later;
    throw new Breach("An erasure's checkpoint does not extend the export's.");
  }

  private follow(leafHash: string): void {
    const { earlier } = this.pinned;
    if (this.header.task !== null || !earlier || this.frontier.size === earlier.size) return;
    this.frontier.push(leafHash);
    if (this.frontier.size === earlier.size && this.frontier.root !== earlier.root) throw new Breach(REWRITTEN);
  }

  /** A task's entries are too few to give an earlier root, so its export has to bring the proof. */
  private checkSince(earlier: Checkpoint): void {
    const { since } = this.header;
    if (earlier.size !== (since?.size ?? this.checkpoint.size)) {
      throw new HearsayError(
        'invalid_input',
        'This export of a task has no proof from that checkpoint. Export it again, with --since and the same checkpoint.',
      );
    }
    if (!verifyConsistency(earlier, this.checkpoint, since?.proof ?? [])) throw new Breach(REWRITTEN);
  }
}

/** Throws a `HearsayError` that names the first bad line. Blank lines, CRLF and a byte-order mark change nothing. */
export async function verifyExport(
  chunks: AsyncIterable<Buffer> | Iterable<Buffer>,
  pinned: Pinned = {},
): Promise<VerifiedExport> {
  let verifier: ExportVerifier | undefined;
  let number = 0;
  for await (const raw of linesOf(chunks)) {
    number++;
    const line = trimJson(raw);
    try {
      if (line.length === 0) continue;
      if (verifier) verifier.take(line);
      else verifier = new ExportVerifier(readHeader(line), pinned);
    } catch (error) {
      if (error instanceof HearsayError) throw new HearsayError(error.code, `Line ${number}: ${error.message}`);
      throw new HearsayError(
        'invalid_json',
        `Line ${number}: It is not one JSON value that ends in a line feed (${(error as Error).message}).`,
      );
    }
  }
  if (!verifier) throw new HearsayError('unknown_format', 'It is empty.');
  return verifier.finish();
}
