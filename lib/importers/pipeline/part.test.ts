import { expect, it } from 'vitest';
import type { Span } from '../../protocol/span.ts';
import { decodeSpans, emptyPart, encodeSpan } from './part.ts';

it('carries every field of a span exactly', () => {
  const attributes = JSON.parse('{"__proto__":1,"account":{"$number":"9007199254740993"},"text":"\\u0000\\ud800"}');
  const shared = { attributes, droppedAttributes: 1 };
  const place = { traceId: 'a', spanId: 'b', traceState: 'k=v', flags: 1 };
  const span: Required<Span> = {
    ...shared,
    ...place,
    parentId: 'c',
    name: 'run',
    kind: 'client',
    start: 1767225600000000001n,
    end: 2n ** 64n - 1n,
    events: [{ ...shared, name: 'said', time: 1767225600000000002n }],
    links: [{ ...shared, ...place }],
    status: { code: 'error', message: 'No.' },
    resource: { ...shared, schemaUrl: 'urn:r' },
    scope: { ...shared, name: 'sdk', version: '1', schemaUrl: 'urn:s' },
    droppedEvents: 2,
    droppedLinks: 3,
  };
  const part = emptyPart();
  part.spans.push(encodeSpan(span, (origin) => part.origins.push(JSON.stringify(origin)) - 1));
  expect([...decodeSpans(part)]).toEqual([span]);
});
