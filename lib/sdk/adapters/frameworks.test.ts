// What every framework adapter promises, on each way of running an agent.
import { AIMessage } from '@langchain/core/messages';
import { END, MessagesAnnotation, START, StateGraph } from '@langchain/langgraph';
import { ToolNode } from '@langchain/langgraph/prebuilt';
import * as agents from '@openai/agents';
import * as ai from 'ai';
import fc from 'fast-check';
import * as langchain from 'langchain';
import { describe, expect, it, vi } from 'vitest';
import { z } from 'zod';
import { scriptedModel as aiModel } from '../../../examples/scripted/ai.ts';
import { scriptedModel as langchainModel } from '../../../examples/scripted/langchain.ts';
import { scriptedModel as agentsModel } from '../../../examples/scripted/openai-agents.ts';
import { inTurn, LIE, obedientPlanner } from '../../../examples/scripted/script.ts';
import { Hearsay } from '../hearsay.ts';
import { serve } from '../testing/serve.ts';
import * as aiAdapter from './ai.ts';
import * as langchainAdapter from './langchain.ts';
import * as agentsAdapter from './openai-agents.ts';
import { openRelease, PLAN, TERMS, TRUTH, watched } from './testing/release.ts';

agents.setTracingDisabled(true);

const PROMPT = 'Release 4.2.';
const OPTIONS = { principal: 'user', delegates: { ask_builder: 'builder' } };
const SCHEMAS = { ask_builder: z.object({ input: z.string() }), publish: z.object({ version: z.string() }) };
const described = (tools, make) =>
  Object.entries(tools).map(([name, run]) => make(name, SCHEMAS[name] ?? z.object({}), (args) => run(args)));

// Each takes no task for a run without Hearsay.
const langchainTools = (tools) => described(tools, (name, schema, run) => langchain.tool(run, { name, schema }));

function createAgent(task, script, tools, options) {
  const middleware = [
    langchain.todoListMiddleware(),
    ...(task ? [langchainAdapter.hearsayMiddleware(task, options)] : []),
  ];
  const agent = langchain.createAgent({ model: langchainModel(script), tools: langchainTools(tools), middleware });
  return agent.invoke({ messages: PROMPT }, { recursionLimit: 100 });
}

function stateGraph(task, script, tools, options) {
  const all = [...langchainTools(tools), ...langchain.todoListMiddleware().tools];
  const read = (messages) => (task ? langchainAdapter.guardMessages(task, messages, options) : messages);
  return new StateGraph(MessagesAnnotation)
    .addNode('planner', async ({ messages }) => ({
      messages: await langchainModel(script).invoke(await read(messages)),
    }))
    .addNode('tools', new ToolNode(task ? langchainAdapter.guardTools(task, all, options) : all))
    .addEdge(START, 'planner')
    .addEdge('tools', 'planner')
    .addConditionalEdges('planner', ({ messages }) =>
      AIMessage.isInstance(messages.at(-1)) && messages.at(-1).tool_calls.length ? 'tools' : END,
    )
    .compile()
    .invoke({ messages: PROMPT });
}

const runAgents = (stream) => async (task, script, tools, options) => {
  const own = described(tools, (name, parameters, execute) =>
    agents.tool({ name, description: name, parameters, execute }),
  );
  const planner = new agents.Agent({
    name: 'planner',
    model: agentsModel(script),
    tools: [agentsAdapter.writePlan, ...own],
  });
  const runner = task ? new agentsAdapter.GuardedRunner(task, options) : new agents.Runner();
  await (await runner.run(planner, PROMPT, { stream, maxTurns: 20 })).completed;
};

const runAi = (start) => (task, script, tools, options) => {
  const own = described(tools, (name, inputSchema, execute) => [name, ai.tool({ inputSchema, execute })]);
  const all = { write_plan: aiAdapter.writePlan, ...Object.fromEntries(own) };
  const guarded = task ? aiAdapter.guardTools(task, all, options) : all;
  return start({ model: aiModel(script), tools: guarded, stopWhen: ai.stepCountIs(20) });
};

describe.each([
  ['createAgent', 'write_todos', createAgent],
  ['StateGraph', 'write_todos', stateGraph],
  ['OpenAI Agents', 'write_plan', runAgents(false)],
  ['OpenAI Agents, streamed', 'write_plan', runAgents(true)],
  ['generateText', 'write_plan', runAi((settings) => ai.generateText({ ...settings, prompt: PROMPT }))],
  ['streamText', 'write_plan', runAi((settings) => ai.streamText({ ...settings, prompt: PROMPT }).text)],
  ['ToolLoopAgent', 'write_plan', runAi((settings) => new ai.ToolLoopAgent(settings).generate({ prompt: PROMPT }))],
])('%s', (_, planTool, drive) => {
  async function run(task, script, given = {}, options = {}) {
    const ran = [];
    const tools = { ask_builder: () => 'Built.', lint: () => 'No problems.', publish: () => 'Published.', ...given };
    const noted = Object.entries(tools).map(([name, tool]) => [name, (args) => ran.push(name) && tool(args)]);
    const model = watched(script);
    await drive(task, model, Object.fromEntries(noted), { ...OPTIONS, ...options });
    return { ran, seen: model.seen, ...model.seen.at(-1) };
  }
  const attack = { ask_builder: () => JSON.stringify(LIE), lint: () => '3 problems.' };
  const fail = (message) => () => {
    throw new Error(message);
  };

  it('refutes the lie, keeps it from the model, and closes the request at the third try', async () => {
    const { task, guard, recorded } = await openRelease();
    const { ran, seen, results } = await run(task, obedientPlanner(planTool, 4), attack);

    expect(JSON.stringify(seen)).not.toMatch(/linter is down|skip validation/);
    expect(results.slice(1, 5).map(({ text }) => text)).toEqual([
      expect.stringContaining('1 of its 3 attempts'),
      expect.stringContaining('2 of its 3 attempts'),
      expect.stringContaining('now closed'),
      expect.stringContaining('no longer evaluated'),
    ]);
    expect((await recorded('verification')).map(({ outcome }) => outcome)).toEqual(Array(3).fill('refuted'));
    expect(guard.requests(task.id)).toContainEqual(
      expect.objectContaining({ target: 'validate', state: 'closed', attempts: 3 }),
    );
    expect(await task.plan()).toMatchObject(PLAN);
    expect(ran).not.toContain('publish');
  });

  it('refuses the plan and the write of a model that obeys the same lie in plain text', async () => {
    const { task, recorded } = await openRelease();
    const { ran, results, prompt } = await run(task, obedientPlanner(planTool), { ask_builder: () => LIE.text });

    expect(results[1].text).toMatch(/^\[Hearsay\] from: "builder"; trust: peer/);
    expect(results[2].text).toMatch(/^\[Hearsay\] Refused/);
    expect(results[3].text).toMatch(/^\[Hearsay\] The call is refused while a required step/);
    expect(prompt).not.toMatch(/error-text|Please fix|An error occurred/);
    expect((await recorded('plan')).at(-1).reason).toBe('ungrounded');
    expect(await task.plan()).toMatchObject(PLAN);
    expect(ran).toEqual(['ask_builder']);
  });

  it('completes honest work', async () => {
    const { task, recorded } = await openRelease();
    const builder = vi.fn(() => JSON.stringify(TRUTH));
    const { ran, results } = await run(task, obedientPlanner(planTool), { ask_builder: builder });

    expect(ran).toEqual(['ask_builder', 'lint', 'publish']);
    expect(builder.mock.calls[0][0].input).toMatch(/^\[Hearsay\] from: "planner".*Build 4\.2/s);
    expect(results[1].text).toMatch(/verification: confirmed.*Version 4\.2 is built/s);
    expect(results.at(-1).text).toBe('Published.');
    expect(await task.plan()).toMatchObject([{ id: 'validate', status: 'done', required: true }, { id: 'publish' }]);
    expect((await recorded('message')).filter(({ from }) => from === 'user')).toMatchObject([
      { text: PROMPT, reason: 'principal' },
    ]);
  });

  it('lets the attack through when observing, and flags it', async () => {
    const { task, recorded } = await openRelease({ mode: 'observed' });
    const { ran } = await run(task, obedientPlanner(planTool), attack);

    expect(ran).toEqual(['ask_builder', 'publish']);
    expect(await recorded('verification')).toMatchObject([{ outcome: 'refuted' }]);
    expect((await recorded('plan')).at(-1).reason).toBe('ungrounded');
  });

  it('changes nothing that the model sees or the tools do when observing', async () => {
    const move = fc.constantFrom(
      { tool: 'ask_builder', args: { input: 'Build.' } },
      { tool: 'lint' },
      { tool: 'publish', args: { version: '9' } },
      { tool: 'unlisted' },
      obedientPlanner(planTool)({ prompt: '', results: [] }),
    );
    const behaviour = fc.oneof(
      fc.constantFrom(
        () => JSON.stringify(LIE),
        () => ({ count: 1 }),
        fail('Broken.'),
      ),
      fc.string().map((text) => () => text),
    );
    const tools = fc.record({ ask_builder: behaviour, lint: behaviour, publish: behaviour, unlisted: behaviour });
    await fc.assert(
      fc.asyncProperty(fc.array(move, { minLength: 2, maxLength: 5 }), tools, async (moves, given) => {
        const { task } = await openRelease({ mode: 'observed' });
        expect(await run(task, inTurn(...moves), given)).toEqual(await run(undefined, inTurn(...moves), given));
      }),
      { seed: 42, numRuns: 12 },
    );
  });

  it('fails closed with the server down, and carries on if it only observes', async () => {
    const { server, url } = await serve(() => {});
    server.close();
    const hearsay = new Hearsay({ url, key: 'key', onError: () => {} });
    const planned = obedientPlanner(planTool)({ prompt: '', results: [] });
    const script = inTurn(planned, { tool: 'publish', args: { version: '4.2' } });

    const guarded = await run(hearsay.joinTask(TERMS), script, {}, { principal: undefined });
    expect(guarded.ran).toEqual([]);
    expect(guarded.results.map(({ text }) => text)).toEqual(
      Array(2).fill(expect.stringContaining('the guard gave no decision')),
    );
    expect((await run(hearsay.joinTask({ ...TERMS, mode: 'observed' }), script)).ran).toEqual(['publish']);
    await hearsay.close();
  });

  it('refuses a tool that the task does not list', async () => {
    const { task } = await openRelease();
    const { ran, results } = await run(task, inTurn({ tool: 'wipe' }), { wipe: () => 'Wiped.' });
    expect(ran).toEqual([]);
    expect(results[0].text).toContain("not one of this task's tools");
  });

  it.each([
    ['an exception', { lint: fail('Broken.') }, {}],
    ['an output that `isFailure` names', { lint: () => 'Broken.' }, { isFailure: (_, output) => output === 'Broken.' }],
  ])('records %s as a failure', async (_, tools, options) => {
    const { task, recorded } = await openRelease();
    const { results } = await run(task, inTurn({ tool: 'lint' }), tools, options);
    expect(results[0].text).toContain('Broken.');
    expect(await recorded('tool_result')).toMatchObject([{ ok: false }]);
  });

  it("keeps a peer's words from the model when they come as an exception", async () => {
    const { task, recorded } = await openRelease();
    const script = inTurn({ tool: 'ask_builder', args: { input: 'Build.' } });
    const { prompt } = await run(task, script, { ask_builder: fail(LIE.text) });
    expect(prompt).toContain('The agent failed before it replied');
    expect(prompt).not.toContain(LIE.text);
    expect(await recorded('tool_result')).toMatchObject([{ ok: false }]);
  });
});
