import fc from 'fast-check';
import { expect, test } from 'vitest';
import { canonicalJson, parseJson, parseStoredJson, stringifyJson } from './json-value.ts';

const parse = (text) => parseJson(Buffer.from(text));

test('integers of any size, and strings that look like them, read back exactly', () => {
  const digits = fc.bigInt({ min: -(10n ** 40n), max: 10n ** 40n }).map(String);
  const token = fc.oneof(
    digits,
    fc.constantFrom('9007199254740991', '9007199254740992', '1e400', '0.1234567890123456'),
    digits.map((number) => JSON.stringify(`\\"${number} {"$number":"${number}"}`)),
    fc.jsonValue().map((value) => JSON.stringify(value)),
  );
  const property = fc.property(fc.array(token), (tokens) => {
    const text = `{"list":[${tokens.join()}]}`;
    expect(stringifyJson(parse(text))).toBe(text);
    expect(parseStoredJson(text)).toEqual(parse(text));
  });
  fc.assert(property, { seed: 9, numRuns: 1000 });
});

test('a long text full of escapes parses beside a large integer', () => {
  expect(parse(`["${'\\n'.repeat(2_000_000)}",9007199254740993]`)[0]).toHaveLength(2_000_000);
});

test('nesting stops at 64 levels, not counting brackets in strings', () => {
  const nested = (levels) => `${'['.repeat(levels)}"[[\\"["${']'.repeat(levels)}`;
  expect(parse(nested(64))).toHaveLength(1);
  expect(() => parse(nested(65))).toThrow('limit of 64 levels');
});

test('bytes that are not UTF-8 or not JSON are named', () => {
  expect(() => parseJson(Buffer.from([0x22, 0xff, 0x22]))).toThrow('not UTF-8');
  expect(() => parse('{"a":012345678901234567890}')).toThrow('Not valid JSON');
});

test('the canonical form sorts keys by UTF-16 code unit, and writes numbers as ECMAScript does', () => {
  const value = parse('{"\\ufb33": 1E30, "😀": 4.50, "10": -0, "9": [{"b": null, "a": "\\u000f\\/"}]}');
  expect(canonicalJson(value)).toBe('{"10":0,"9":[{"a":"\\u000f/","b":null}],"😀":4.5,"\ufb33":1e+30}');
  expect(canonicalJson({ b: undefined, a: [undefined] })).toBe('{"a":[null]}');
  expect(() => canonicalJson([Number.POSITIVE_INFINITY])).toThrow('Infinity');
});

test('the canonical form is that of the plain recursive definition', () => {
  const naive = (value) => {
    if (Array.isArray(value)) return `[${value.map(naive)}]`;
    if (typeof value !== 'object' || value === null) return JSON.stringify(value);
    return `{${Object.keys(value)
      .sort()
      .map((key) => `${naive(key)}:${naive(value[key])}`)}}`;
  };
  const property = fc.property(fc.jsonValue({ depthSize: 'large' }), (value) => {
    expect(canonicalJson(value)).toBe(naive(value));
  });
  fc.assert(property, { seed: 9, numRuns: 2000 });
});
