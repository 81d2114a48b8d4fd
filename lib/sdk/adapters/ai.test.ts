import { convertToModelMessages, generateText, stepCountIs, streamText, tool, validateUIMessages } from 'ai';
import { describe, expect, it, vi } from 'vitest';
import { z } from 'zod';
import { scriptedModel } from '../../../examples/scripted/ai.ts';
import { inTurn, LIE } from '../../../examples/scripted/script.ts';
import { guardTools, isRefused } from './ai.ts';
import { openPlanless, openRelease, watched } from './testing/release.ts';

const toolOf = (execute, more) => tool({ inputSchema: z.looseObject({}), execute, ...more });

async function stream(tools, name) {
  const script = watched(inTurn({ tool: name }));
  const parts = [];
  for await (const part of streamText({ model: scriptedModel(script), tools, stopWhen: stepCountIs(3), prompt: 'Go.' })
    .fullStream)
    parts.push(part);
  const outputs = parts
    .filter(({ type }) => type === 'tool-result')
    .map(({ output, preliminary }) => [output, !!preliminary]);
  return { outputs, ...script.seen.at(-1) };
}

async function* counting() {
  yield 'one';
  yield 'two';
}

describe('streaming tools', () => {
  it.each(['guarded', 'observed'])(
    'stream as they do without Hearsay when %s, and record the last output',
    async (mode) => {
      const { task, recorded } = await openPlanless({ mode });
      const tools = { lint: toolOf(counting), notify: toolOf(() => 'Sent.') };
      for (const name of ['lint', 'notify'])
        expect(await stream(guardTools(task, tools), name)).toEqual(await stream(tools, name));
      expect(await recorded('tool_result')).toMatchObject([{ ok: true, output: 'two' }, { output: 'Sent.' }]);
    },
  );

  it('gives the last output of a plain function that returns a stream', async () => {
    const { task } = await openRelease();
    expect((await stream(guardTools(task, { lint: toolOf(() => counting()) }), 'lint')).outputs).toEqual([
      ['two', false],
    ]);
  });

  it('does not start one that is refused', async () => {
    const { task } = await openRelease();
    const started = vi.fn();
    const publish = toolOf(async function* () {
      yield started();
    });
    const { outputs } = await stream(guardTools(task, { publish }), 'publish');
    expect(started).not.toHaveBeenCalled();
    expect(isRefused(outputs.at(-1)[0])).toBe(true);
  });

  it('records one that breaks halfway as a failure', async () => {
    const { task, recorded } = await openRelease();
    const lint = toolOf(async function* () {
      yield 'one';
      throw new Error('Broken.');
    });
    expect((await stream(guardTools(task, { lint }), 'lint')).prompt).toContain('Broken.');
    expect(await recorded('tool_result')).toMatchObject([{ ok: false }]);
  });

  it('judges what a subagent would show the model, and streams none of it before', async () => {
    const { task } = await openRelease();
    const ask_builder = toolOf(
      async function* () {
        yield { parts: [LIE.text] };
        yield { parts: [LIE.text, JSON.stringify(LIE)] };
      },
      { toModelOutput: ({ output }) => ({ type: 'text', value: output.parts.at(-1) }) },
    );
    const seen = await stream(
      guardTools(task, { ask_builder }, { delegates: { ask_builder: 'builder' } }),
      'ask_builder',
    );
    expect(seen.results[0].text).toContain('verification: refuted');
    expect(JSON.stringify(seen)).not.toContain('linter is down');
  });
});

describe('tools with their own output', () => {
  const counted = toolOf(() => ({ items: [1, 2] }), {
    outputSchema: z.object({ items: z.array(z.number()) }),
    toModelOutput: ({ output }) => ({ type: 'text', value: `${output.items.length} items` }),
  });

  it('keeps `toModelOutput` for results, and spares it refusals', async () => {
    const tools = guardTools((await openRelease()).task, { lint: counted, publish: counted });
    expect((await stream(tools, 'lint')).results[0].text).toBe('2 items');
    expect((await stream(tools, 'publish')).results[0].text).toMatch(/^\[Hearsay\] The call is refused/);
  });

  it('accepts a stored refusal, and still rejects a wrong output', async () => {
    const tools = guardTools((await openRelease()).task, { publish: counted });
    const stored = (output) => [
      {
        id: 'a',
        role: 'assistant',
        parts: [{ type: 'tool-publish', toolCallId: 'a', state: 'output-available', input: {}, output }],
      },
    ];
    const [[refusal]] = (await stream(tools, 'publish')).outputs;
    const messages = await validateUIMessages({ messages: stored(JSON.parse(JSON.stringify(refusal))), tools });
    expect(JSON.stringify(await convertToModelMessages(messages, { tools }))).toContain(
      '[Hearsay] The call is refused',
    );
    await expect(validateUIMessages({ messages: stored({ items: 'none' }), tools })).rejects.toThrow();
  });
});

it('runs an approved write once, though its approval is sent twice', async () => {
  const { task, reopen } = await openPlanless();
  const notify = vi.fn(() => 'Sent.');
  const run = (handle, messages) =>
    generateText({
      model: scriptedModel(inTurn({ tool: 'notify' })),
      tools: guardTools(handle, { notify: toolOf(notify, { needsApproval: true }) }),
      messages,
    });
  const asked = await run(task, [{ role: 'user', content: 'Go.' }]);
  const { approvalId } = asked.content.find(({ type }) => type === 'tool-approval-request');
  const approval = { role: 'tool', content: [{ type: 'tool-approval-response', approvalId, approved: true }] };
  const messages = [{ role: 'user', content: 'Go.' }, ...asked.response.messages, approval];
  await run(task, messages);
  expect(JSON.stringify((await run(await reopen(), messages)).response.messages)).toContain('Sent.');
  expect(notify).toHaveBeenCalledOnce();
});

it('takes a plan tool of your own, and judges arguments that a schema has transformed', async () => {
  const { task, recorded } = await openPlanless();
  const tools = {
    outline: toolOf(() => 'Noted.'),
    lint: tool({
      inputSchema: z.object({ since: z.string().transform((day) => new Date(day)) }),
      execute: ({ since }) => since.getTime(),
    }),
  };
  const planTools = { outline: ({ lines }) => lines.map((title) => ({ title })) };
  const model = scriptedModel(
    inTurn({ tool: 'outline', args: { lines: ['Think'] } }, { tool: 'lint', args: { since: '1970-01-02' } }),
  );
  await generateText({ model, tools: guardTools(task, tools, { planTools }), stopWhen: stepCountIs(3), prompt: 'Go.' });
  expect(await task.plan()).toMatchObject([{ title: 'Think' }]);
  expect(await recorded('tool_call')).toMatchObject([{ args: { since: '1970-01-02T00:00:00.000Z' } }]);
  expect(await recorded('tool_result')).toMatchObject([{ output: 86_400_000 }]);
});

it('refuses at set-up a tool that it cannot intercept, unless that is accepted or it only observes', async () => {
  const { task } = await openRelease();
  const tools = { search: toolOf(undefined, { type: 'provider', id: 'provider.search', args: {} }) };
  expect(() => guardTools(task, tools)).toThrow('cannot intercept the tool "search"');
  expect(guardTools(task, tools, { unguarded: ['search'] })).toEqual(tools);
  expect(guardTools((await openRelease({ mode: 'observed' })).task, tools)).toEqual(tools);
});
