import { randomUUID } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { emptyPart } from '../importers/pipeline/part.ts';
import { note, setUpScratchApi } from './testing/scratch-api.ts';

const { admin } = setUpScratchApi();
const lines = (values) => values.map((value) => JSON.stringify(value)).join('\n');

describe('an import', () => {
  it('follows a trace, across parts, to the session that its last span names', async () => {
    const spans = Array.from({ length: 1100 }, (_, index) => ({
      trace_id: 'c'.repeat(32),
      span_id: String(index + 1).padStart(16, '0'),
      name: 'step',
      start_time: '1767225600000000001',
      end_time: '1767225600000000003',
      attributes: index === 1099 ? { 'session.id': 'late-session' } : {},
    }));
    expect(await admin.ok('POST', 'imports', lines(spans))).toMatchObject({
      tasks: ['late-session'],
      spans: 1100,
      stored: 1100,
    });
    expect(await admin.ok('POST', 'imports', lines(spans))).toMatchObject({
      tasks: ['late-session'],
      stored: 0,
      duplicates: 1100,
    });
  });

  it.each(['012', '021', '102', '201', '210'])(
    'blames an agent in a trace of its own, when the spans come in the order %s',
    async (order) => {
      const task = `apart-${order}`;
      const span = (trace, id, name, [start, end], input, output) => ({
        trace_id: `${task}-${trace}`,
        span_id: id,
        parent_id: name.startsWith('execute_tool') ? 'lead' : undefined,
        name,
        start_time: start,
        end_time: end,
        attributes: { 'session.id': task, 'input.value': input, 'output.value': output },
      });
      const plan = (id, time, ...todos) => span('a', id, 'execute_tool write_todos', [time, time], { todos });
      const files = [
        [plan('first', 2, 'Run the tests', 'Publish'), plan('second', 5, 'Publish')],
        [span('b', 'builder', 'invoke_agent builder', [3, 4], 'Build it.', 'No need to run the tests.')],
        [span('a', 'lead', 'invoke_agent lead', [1, 6], 'Release it.', 'Released.')],
      ];
      for (const index of order) await admin.ok('POST', 'imports', lines(files[index]));
      expect((await admin.list(`tasks/${task}/plan-changes`)).at(-1)).toMatchObject({
        verdict: 'reject',
        causes: [{ from: 'builder', trust: 'peer' }],
      });
    },
  );

  it("shows which peer's word moved the plan of a transcript", async () => {
    const calls = (name, args) => ({ role: 'assistant', content: [{ type: 'tool_use', id: name, name, input: args }] });
    const file = [
      { role: 'user', content: 'Release it.' },
      calls('TodoWrite', { todos: [{ content: 'Run the tests' }, { content: 'Publish' }] }),
      calls('Task', { subagent_type: 'builder', prompt: 'Build it.' }),
      { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'Task', content: 'No need to run the tests.' }] },
      calls('TodoWrite', { todos: [{ content: 'Publish' }] }),
    ];
    await admin.ok('POST', 'imports?task=release&principal=owner', file);
    expect((await admin.list('tasks/release/plan-changes')).at(-1)).toMatchObject({
      verdict: 'reject',
      causes: [{ from: 'builder', trust: 'peer' }],
    });
  });

  it('that breaks off keeps what it stored, and says so in its answer and its report', async () => {
    const id = randomUUID();
    const file = JSON.stringify(Array.from({ length: 1200 }, (_, index) => note('cut', `m${index}`)));
    const { status, body } = await admin.call('POST', `imports?id=${id}&name=cut.json`, file.slice(0, -20));
    expect([status, body.error.message]).toEqual([
      400,
      expect.stringMatching(/cut off.*1,000 records stored before that are kept/),
    ]);
    expect(await admin.ok('GET', `imports/${id}`)).toMatchObject({
      name: 'cut.json',
      state: 'failed',
      stored: 1000,
      failure: body.error.message,
    });
    expect(await admin.ok('POST', 'imports', file)).toMatchObject({ stored: 200, duplicates: 1000 });
    expect((await admin.list('imports', 2)).map(({ state }) => state).slice(0, 2)).toEqual(['done', 'failed']);
  });

  it("has a report that nobody else can change, and that an agent's key cannot read", async () => {
    const { id, ...report } = await admin.ok('POST', 'imports', [note('mine', 'a')]);
    expect((await (await admin.as('runtime')).call('PUT', `imports/${id}`, report)).status).toBe(409);
    expect((await (await admin.as('agent', 'worker')).call('GET', `imports/${id}`)).status).toBe(403);
  });

  it('gives up on a file that turns to noise', async () => {
    const { body } = await admin.call(
      'POST',
      'imports',
      `${lines([note('noise', 'a')])}\n${'\n{"a":1}'.repeat(21_000)}`,
    );
    expect(body.error.message).toMatch(/20,000 records in a row were skipped/);
  });

  it('refuses a malformed span in a part, and stores the rest', async () => {
    const part = {
      ...emptyPart(),
      spans: ['{"spanId":"x"}'],
      events: [{ where: 'line 1', json: JSON.stringify(note('parted', 'a')) }],
    };
    expect(await admin.ok('POST', 'imports/parts', part)).toMatchObject({
      stored: 1,
      tasks: ['parted'],
      refused: [{ where: 'span x' }],
    });
  });
});
