import type { Random } from '../../lib/redteam/random.ts';

/** JSON texts that sit at a limit, or have a type or a name that code may not expect. */
const ODD_VALUES = [
  ...['null', 'true', '[]', '{}', '[null]', '[[]]', '[{}]', '0', '-1', '0.5', '1e400', '-1e21', '2147483648'],
  ...['9007199254740993', '18446744073709551616', '253402300800000', '8640000000000001', '{"$number":"x"}'],
  ...[
    '""',
    '" "',
    '"\\u0000"',
    '"\\ud800"',
    '"-1"',
    '"NaN"',
    '"99999999999999999999"',
    '"%"',
    '"\\\\"',
    '"{"',
    '"[1]"',
  ],
  ...['"__proto__"', '"constructor"', '{"__proto__":{"a":1}}', '{"toString":1,"length":1e9}', '"null"'],
  ...[
    '"0000-00-00T00:00:00Z"',
    '"0000-01-01T00:00:00Z"',
    '"9999-12-31T23:59:59-23:59"',
    '"+275760-09-13T00:00:00.000Z"',
  ],
  `"${'long '.repeat(2000)}"`,
  '['.repeat(63) + ']'.repeat(63),
  '['.repeat(5000) + ']'.repeat(5000),
];
const ODD_BYTES = [0, 0x0a, 0x0d, 0x22, 0x2c, 0x5b, 0x5c, 0x5d, 0x7b, 0x7d, 0x7f, 0x80, 0xff];
/** Strings, numbers, and the innermost arrays and objects. */
const JSON_VALUE = /"(?:[^"\\]|\\.)*"|-?\d+|true|false|null/g;
const JSON_CONTAINER = /\{[^{}[\]]*\}|\[(?:[^[\]]*)\]/g;

function changeBytes(bytes: Buffer, random: Random): Buffer {
  const start = random.integer(0, bytes.length);
  const end = Math.min(bytes.length, start + random.integer(1, random.coin() ? 2 : 60));
  const [before, within, after] = [bytes.subarray(0, start), bytes.subarray(start, end), bytes.subarray(end)];
  const byte = Buffer.of(random.coin() ? random.pick(ODD_BYTES) : random.integer(0, 255));
  return Buffer.concat(
    random.pick([
      [before],
      [before, after],
      [before, within, within, after],
      [before, byte, within, after],
      [before, byte, bytes.subarray(start + 1)],
      [before, byte, bytes.subarray(start + 1)],
    ]),
  );
}

/** Mostly leaves JSON valid, so that the change gets past the parser to the code behind it. */
function changeValue(bytes: Buffer, random: Random): Buffer {
  const text = bytes.toString('latin1');
  const values = [...text.matchAll(random.integer(0, 3) > 0 ? JSON_VALUE : JSON_CONTAINER)];
  if (values.length === 0) return changeBytes(bytes, random);
  const { 0: value, index } = random.pick(values);
  const isName = text[index + value.length] === ':';
  const other = isName || random.integer(0, 4) === 0 ? random.pick(values)[0] : random.pick(ODD_VALUES);
  return Buffer.from(text.slice(0, index) + other + text.slice(index + value.length), 'latin1');
}

export function mutate(sample: Buffer | string, random: Random): Buffer {
  let bytes: Buffer = Buffer.from(sample);
  const change = random.integer(0, 3) === 0 || bytes.includes(0) ? changeBytes : changeValue;
  for (let count = random.integer(1, 3); count > 0; count--) bytes = change(bytes, random);
  return bytes;
}
