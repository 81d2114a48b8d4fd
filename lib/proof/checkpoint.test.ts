import { generateKeyPairSync } from 'node:crypto';
import { expect, test } from 'vitest';
import { LogSigner, parseCheckpoint, VerifierKey } from './checkpoint.ts';
import { sha256 } from './merkle.ts';

const signerOf = (name) => new LogSigner(name, generateKeyPairSync('ed25519').privateKey);
const signer = signerOf('hearsay/default/1');
const head = { size: 7, root: sha256('root') };
const note = signer.signCheckpoint(head);

test('a checkpoint is read back, and holds under its key alone', () => {
  expect(parseCheckpoint(note)).toEqual({ origin: 'hearsay/default/1', ...head });
  expect(VerifierKey.parse(signer.key.text).hasSigned(note)).toBe(true);
  expect(signerOf('hearsay/default/1').key.hasSigned(note)).toBe(false);
  expect(signer.key.hasSigned(note.replace('\n7\n', '\n8\n'))).toBe(false);
});

test("a witness's signature beside the log's changes nothing", () => {
  expect(signer.key.hasSigned(`${note}— witness.example AAAAAAAA\n`)).toBe(true);
});

test("reads the key and the note of the example in Go's note package", () => {
  const key = VerifierKey.parse('PeterNeumann+c74f20a3+ARpc2QcUPDhMQegwxbzhKqiBfsVkmqq/LDE4izWy10TW');
  const text = "If you think cryptography is the answer to your problem,\nthen you don't know what your problem is.\n";
  const signature = Buffer.from(
    'x08go/ZJkuBS9UG/SffcvIAQxVBtiFupLLr8pAcElZInNIuGUgYN1FFYC2pZSNXgKvqfqdngotpRZb6KE6RyyBwJnAM=',
    'base64',
  );
  expect(signature.subarray(0, 4)).toEqual(key.id);
  expect(key.verifies(text, signature.subarray(4))).toBe(true);
});

test.each(['', 'name', signer.key.text.slice(0, -1), `other${signer.key.text}`])(
  'refuses a malformed key (%#)',
  (text) => {
    expect(() => VerifierKey.parse(text)).toThrow("not a log's public key");
  },
);

test.each(['', note.replace('\n7\n', '\n07\n'), note.slice(0, note.indexOf('—'))])(
  'refuses a malformed note (%#)',
  (text) => {
    expect(() => parseCheckpoint(text)).toThrow('not a checkpoint');
  },
);
