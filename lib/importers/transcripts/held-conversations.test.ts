import { expect, it } from 'vitest';
import { readImport } from '../read-file.ts';
import { HeldConversations } from './held-conversations.ts';

const brief = (conversations) => conversations.map(({ session, part, entries }) => `${session}/${part}: ${entries}`);

it('releases the quietest conversations first, and cuts one only when it must', () => {
  const held = new HeldConversations(35_000);
  const add = (session, entry) => brief(held.add(session, entry, 10_000));
  expect([add('a', 1), add('b', 2), add('a', 3)].flat()).toEqual([]);
  expect(add('a', 4)).toEqual(['b/1: 2']);
  expect(add('a', 5)).toEqual(['a/1: 1,3,4,5']);
  add('a', 6);
  expect(brief(held.releaseAll())).toEqual(['a/2: 6']);
});

const text = 'x'.repeat(1_000_000);

it.each([
  ['messages', '', `${JSON.stringify({ session_id: 's', role: 'user', content: text })}\n`],
  ['rows with no receivers', 'session,speaker,text\n', `s,user,${text}\n`],
])('reads an endless conversation of %s in parts, and says so', async (_, header, line) => {
  async function* endless() {
    for (yield Buffer.from(header); ; ) yield Buffer.from(line);
  }
  const [tasks, notes] = [new Set(), []];
  for await (const { event, note } of (await readImport(endless())).pieces) {
    if (note) notes.push(note);
    if (event && tasks.add(JSON.parse(event).task).size === 2) break;
  }
  expect([...tasks]).toEqual(['s', 's-part-2']);
  expect(notes.at(-1)).toContain('goes on in another task');
});
