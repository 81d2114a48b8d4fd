import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LIMITS } from '../../protocol/limits.ts';
import { toPost } from './formats.ts';
import { outcomeOf } from './retries.ts';

const MARKUP = ['<!channel>', '<@U123>', '@here', '<https://evil.example|x>', 'evil.example', '|', '>', '&', '*', ' '];
const hostile = fc.array(fc.constantFrom(...MARKUP), { minLength: 1, maxLength: 6 }).map((parts) => parts.join(''));

test("in Slack, agents' text is only ever plain, and the one link is Hearsay's", () => {
  const property = fc.property(hostile, hostile, hostile, (task, by, event) => {
    const alert = { kind: 'ungrounded', at: '', mode: 'observed', task, by, event };
    const { body } = toPost({ project: 'default', format: 'slack', alert }, 'https://hearsay.test');
    const { blocks, ...message } = JSON.parse(body);
    expect(message).toEqual({
      text: 'Hearsay, default: A plan was changed without grounds',
      mrkdwn: false,
      unfurl_links: false,
      unfurl_media: false,
    });
    expect(blocks[0].text.verbatim).toBe(true);
    expect(blocks[0].text.text).toMatch(/^<https:\/\/hearsay\.test\/[^<>|@\s]*\|A plan was changed without grounds>$/);
    expect(blocks[1].elements).toMatchObject(
      Array(3).fill({ type: 'plain_text', text: expect.not.stringMatching(/[<>]/) }),
    );
  });
  fc.assert(property, { seed: 5 });
});

test.each(['界', '&', 'a'])("the longest ids of %s stay within Slack's limits", (character) => {
  const id = character.repeat(LIMITS.idLength);
  const alert = { kind: 'ungrounded', at: '', mode: 'observed', task: id, by: id, event: id };
  const { body } = toPost({ project: 'default', format: 'slack', alert }, 'https://hearsay.test');
  const [section, context] = JSON.parse(body).blocks;
  expect(section.text.text).toContain(`/tasks/${encodeURIComponent(id)}`);
  expect(section.text.text.includes('?event=')).toBe(character !== '界');
  for (const { text } of [section.text, ...context.elements]) expect(text.length).toBeLessThanOrEqual(3000);
});

test('waits grow, heed Retry-After within reason, and end', () => {
  const waits = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10].map((tries) => outcomeOf({ status: 500 }, tries).waitSeconds);
  expect(waits).toEqual(waits.toSorted((one, other) => one - other));
  expect(waits.reduce((total, wait) => total + wait)).toBeGreaterThan(3 * 24 * 3600);
  expect(outcomeOf({ status: 429, retryAfterSeconds: 1e9 }, 1)).toEqual({ state: 'pending', waitSeconds: 3600 });
  expect([outcomeOf({}, 11), outcomeOf({ status: 410 }, 1)]).toEqual([{ state: 'failed' }, { state: 'failed' }]);
});
