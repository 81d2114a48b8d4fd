import { expect, test } from 'vitest';
import { compileArgsSchema, fitsArgsSchema } from './args-schema.ts';
import { parseJson } from './json-value.ts';

const parse = (text) => parseJson(Buffer.from(text));
const fits = (schema, value) => fitsArgsSchema(parse(`{"properties": {"a": ${schema}}}`), parse(`{"a": ${value}}`));

test.each([
  ['{"type": "integer", "maximum": 100}', '100', '"100"'],
  ['{"maximum": 100}', '5', '90071992547409930'],
  ['{"maximum": 100}', '5', '1e999'],
  ['{"const": 9007199254740993}', '9007199254740993', '9007199254740992'],
  ['{"pattern": "^(a+)+$"}', '"aaa"', `"${'a'.repeat(50)}!"`],
  ['{"pattern": "^ok$"}', '"ok"', '"ok\\nrm"'],
  ['{"format": "email"}', '"a@example.com"', '"a"'],
  ['{"format": "url"}', '"https://example.com/a"', '"javascript:a"'],
  ['{"uniqueItems": true}', '[{"x": 1}, {"x": 2}, 1, "1"]', '[{"x": 1, "y": 2}, {"y": 2, "x": 1}]'],
  ['{"required": ["constructor"]}', '{"constructor": 1}', '{}'],
  ['{"additionalProperties": false}', '{}', '{"__proto__": 1}'],
])('%s takes %s and not %s', (schema, good, bad) => {
  expect([fits(schema, good), fits(schema, bad)]).toEqual([true, false]);
});

test('true approves anything, and false nothing', () => {
  expect([true, false].map((schema) => fitsArgsSchema(schema, { a: 1 }))).toEqual([true, false]);
});

test('a schema may name an older draft, and share its $id with another', () => {
  const requiring = (name) => ({
    $schema: 'http://json-schema.org/draft-07/schema#',
    $id: 'urn:args:1',
    required: [name],
  });
  expect(['a', 'b'].map((name) => fitsArgsSchema(requiring(name), { a: 1 }))).toEqual([true, false]);
});

test.each([
  { maximun: 5 },
  { type: 'text' },
  { maximum: '5' },
  { pattern: '(' },
  { $ref: 'urn:elsewhere:1' },
  { $async: true },
])('%j is not a usable schema', (schema) => {
  expect(() => compileArgsSchema(schema)).toThrow();
});
