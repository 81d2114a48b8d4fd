import { afterEach, expect, it, vi } from 'vitest';
import { Hearsay, LocalGuard } from '../sdk/index.ts';
import { Tasks } from './tasks.ts';

const terms = { goal: 'g', planner: 'agent', agents: ['anonymous'] };
const hourly = { windowMs: 3_600_000 };
const say = async (tasks, from = 'anonymous') => (await (await tasks.get()).receive({ from, text: 'Hello.' })).reason;

afterEach(() => vi.useRealTimers());

it('keeps a spent budget across a restart, and renews it with the next window', async () => {
  vi.setSystemTime('2030-01-01T10:05:00Z');
  const hearsay = new Hearsay({ backend: new LocalGuard() });
  const tasks = new Tasks(hearsay, terms, hourly);
  for (let count = 0; count < 100; count++) expect(await say(tasks)).toBe('information');
  vi.setSystemTime('2030-01-01T10:59:59Z');
  expect(await say(new Tasks(hearsay, terms, hourly))).toBe('request_closed');
  vi.setSystemTime('2030-01-01T11:00:00Z');
  expect(await say(tasks)).toBe('information');
  expect(tasks.idFor()).toMatch(/^agent-\w{6}-20300101T1100Z$/);
});

it('takes in a new sender at once', async () => {
  const hearsay = new Hearsay({ backend: new LocalGuard() });
  await new Tasks(hearsay, terms, hourly).get();
  expect(await say(new Tasks(hearsay, { ...terms, agents: ['builder'] }, hourly), 'builder')).toBe('information');
});

it("joins a task that exists, on that task's terms", async () => {
  const hearsay = new Hearsay({ backend: new LocalGuard() });
  await hearsay.openTask({ id: 'release', goal: 'Ship.', planner: 'agent', agents: ['builder'] });
  const tasks = new Tasks(hearsay, terms, { id: 'release' });
  expect([await say(tasks, 'builder'), await say(tasks)]).toEqual(['information', 'out_of_scope']);
});
