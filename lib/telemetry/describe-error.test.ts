import { expect, test } from 'vitest';
import { describeError } from './describe-error.ts';

const SECRET = 'the secret';

test.each([
  new Error(SECRET),
  new Error(`first line\n    at ${SECRET} (file.js:1:1)`),
  new Error('outer', { cause: new TypeError(SECRET) }),
  Object.assign(new Error(), { name: SECRET, code: SECRET, detail: SECRET, table: SECRET }),
  Object.assign(new Error(SECRET), { code: '22P02' }),
  Object.assign(new Error(`a\n    at ${SECRET} (file.js:1:1)`), { message: 'rewritten' }),
  { message: SECRET },
  SECRET,
  null,
])('nothing that an error may quote is given (%#)', (error) => {
  expect(JSON.stringify(describeError(error))).not.toContain(SECRET);
});

test('its kind and place are, and a message about the machine, and any message on request', () => {
  const cause = Object.assign(new Error('No space left on device'), { code: '53100' });
  const error = new RangeError(SECRET, { cause });
  expect(describeError(error)).toMatchObject({
    type: 'RangeError',
    stack: expect.arrayContaining([expect.stringContaining('describe-error.test.ts')]),
    cause: { code: '53100', message: 'No space left on device' },
  });
  expect(describeError(error, true).message).toBe(SECRET);
});
