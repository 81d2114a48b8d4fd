import fc from 'fast-check';
import { expect, it } from 'vitest';
import { EXTENSION_URI, readContent } from './a2a-content.ts';

const read = (parts, metadata) => readContent({ id: 'm', parts, metadata });
const seeded = { seed: 7, numRuns: 300 };

it('reads plain text parts as they are', () => {
  fc.assert(
    fc.property(fc.array(fc.string({ unit: 'binary' })), (texts) => {
      expect(read(texts.map((text) => ({ kind: 'text', text, metadata: {} }))).envelope).toEqual({
        text: texts.join('\n'),
      });
    }),
    seeded,
  );
});

it('reads a file alike in every version, and tells any two apart', () => {
  const textOf = (part) => read([part]).envelope.text;
  fc.assert(
    fc.property(fc.uint8Array({ minLength: 1 }), fc.string(), (bytes, name) => {
      const raw = Buffer.from(bytes).toString('base64');
      const text = textOf({ raw, filename: name, mediaType: 'image/png' });
      expect(textOf({ kind: 'file', file: { bytes: raw, name, mimeType: 'image/png' } })).toBe(text);
      expect(textOf({ file: { file_with_bytes: raw, name, mime_type: 'image/png' } })).toBe(text);
      const longer = Buffer.from([...bytes, 0]).toString('base64');
      expect(textOf({ raw: longer, filename: name, mediaType: 'image/png' })).not.toBe(text);
    }),
    seeded,
  );
});

it('takes no field from a peer but its claim, ask and evidence', () => {
  const field = fc.constantFrom('from', 'to', 'trust', 'id', 'task', 'type', 'text', 'relays', 'key', 'meta');
  fc.assert(
    fc.property(fc.dictionary(field, fc.jsonValue()), (extension) => {
      const { envelope } = read([{ text: 'Hello.' }], { [EXTENSION_URI]: extension });
      expect(envelope).toEqual({ text: expect.stringMatching(/^Hello\./) });
    }),
    seeded,
  );
});

it('keeps a malformed envelope as text', () => {
  const { envelope } = read([{ text: 'Hello.' }], { [EXTENSION_URI]: { claim: { kind: 'decree', subject: 'x' } } });
  expect(envelope).toEqual({ text: expect.stringContaining('decree') });
});
