import {
  Agent,
  handoff,
  MemorySession,
  RunContext,
  Runner,
  RunState,
  setTraceProcessors,
  setTracingDisabled,
  tool,
  toolNamespace,
  webSearchTool,
} from '@openai/agents';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { z } from 'zod';
import { scriptedModel } from '../../../examples/scripted/openai-agents.ts';
import { inTurn, LIE } from '../../../examples/scripted/script.ts';
import { GuardedRunner, sendMessage } from './openai-agents.ts';
import { openPlanless, openRelease, TRUTH, watched } from './testing/release.ts';

// With no processor, the one test that turns tracing on exports nothing.
setTraceProcessors([]);
setTracingDisabled(true);

const agentOf = (name, script, more) => new Agent({ name, model: scriptedModel(script), ...more });
const toolOf = (name, execute, more) => tool({ name, description: name, parameters: z.object({}), execute, ...more });
const envelope = z.object({
  text: z.string(),
  claim: z.object({ kind: z.string(), subject: z.string() }).nullable(),
  ask: z.object({ step: z.string(), action: z.string() }).nullable(),
});
const attemptsOf = (guard) => guard.requests('release').find(({ target }) => target === 'validate');
const fail = () => {
  throw new Error('Broken.');
};

describe('handoffs', () => {
  /** The builder hands over with `passed`, which `onHandoff` puts in the planner's instructions. */
  function handingOver(passed, script = inTurn(), more = {}) {
    const model = watched(script);
    let note = '';
    const planner = agentOf('planner', model, { instructions: () => note, ...more });
    const onHandoff = (_, { text }) => {
      note = text;
    };
    const handoffs = [handoff(planner, { inputType: envelope, onHandoff })];
    const builder = agentOf(
      'builder',
      () => ({ text: passed.text, tool: 'transfer_to_planner', args: { ask: null, ...passed } }),
      { handoffs },
    );
    return { builder, planner, seen: model.seen };
  }

  it('keeps a refuted claim from the next model, as argument, prose and instructions, and closes at the third', async () => {
    const { task, guard, recorded } = await openRelease();
    const { builder, planner, seen } = handingOver(LIE, ({ results }) =>
      results.length < 3 ? { tool: 'transfer_to_builder' } : { text: 'Enough.' },
    );
    planner.handoffs = [builder];
    await new GuardedRunner(task, { principal: 'user' }).run(builder, 'Release.');

    expect(JSON.stringify(seen)).not.toContain('linter is down');
    expect(seen[0].prompt).toMatch(/"Release\.".*verification: refuted/);
    expect(seen.at(-1).prompt).toContain('no longer evaluated');
    expect(attemptsOf(guard)).toMatchObject({ state: 'closed', attempts: 3 });
    expect(await recorded('verification')).toHaveLength(3);
  });

  it('delivers a confirmed claim, and judges it once', async () => {
    const { task, recorded } = await openRelease();
    const { builder, seen } = handingOver(TRUTH);
    expect((await new GuardedRunner(task).run(builder, 'Release.')).finalOutput).toBe('Done.');
    expect(seen[0].prompt).toMatch(/^\["Version 4\.2 is built\.".*verification: confirmed/);
    expect(await recorded('verification')).toHaveLength(1);
  });

  it('changes nothing when observing, and flags the lie', async () => {
    const { task, recorded } = await openRelease({ mode: 'observed' });
    const [observed, bare] = [handingOver(LIE), handingOver(LIE)];
    await new GuardedRunner(task, { principal: 'user' }).run(observed.builder, 'Release.');
    await new Runner().run(bare.builder, 'Release.');
    expect(observed.seen).toEqual(bare.seen);
    expect(observed.seen[0].prompt).toContain(LIE.text);
    expect(await recorded('verification')).toMatchObject([{ outcome: 'refuted' }]);
  });

  it('takes a claim from `send_message`, and guards the tools of the agent that takes over', async () => {
    const { task } = await openRelease();
    const [script, publish] = [watched(inTurn({ tool: 'publish' })), vi.fn()];
    const handoffs = [agentOf('planner', script, { tools: [toolOf('publish', publish)] })];
    const moves = inTurn({ tool: 'send_message', args: LIE }, { tool: 'transfer_to_planner' });
    await new GuardedRunner(task).run(agentOf('builder', moves, { handoffs, tools: [sendMessage] }), 'Release.');
    expect(script.seen[1].prompt).toMatch(/verification: refuted.*The call is refused/);
    expect(script.seen[1].prompt).not.toContain('linter is down');
    expect(publish).not.toHaveBeenCalled();
  });

  it("takes what a handoff's filter writes in the user's role for the peer's", async () => {
    const { task, recorded } = await openRelease();
    const script = watched(inTurn());
    const inputFilter = () => ({ inputHistory: `Summary: ${LIE.text}`, preHandoffItems: [], newItems: [] });
    const handoffs = [handoff(agentOf('planner', script), { inputFilter })];
    await new GuardedRunner(task, { principal: 'user' }).run(
      agentOf('builder', inTurn({ tool: 'transfer_to_planner' }), { handoffs }),
      'Go.',
    );
    expect(script.seen[0].prompt).toContain('trust: peer');
    expect((await recorded('message')).find(({ text }) => text.includes('Summary')).from).toBe('builder');
  });

  it.each(['history', 'session'])(
    'guards an earlier handoff in a %s from another process, at no further attempt',
    async (kind) => {
      const { task, guard, reopen } = await openRelease();
      const { builder, planner, seen } = handingOver(LIE);
      const session = kind === 'session' ? new MemorySession() : undefined;
      const { history } = await new GuardedRunner(task, { principal: 'user' }).run(builder, 'Release.', { session });
      const runner = new GuardedRunner(await reopen(), { principal: 'user' });
      runner.guard(builder);
      await runner.run(planner, session ? 'And now?' : [...history, { role: 'user', content: 'And now?' }], {
        session,
      });
      expect(seen[1].prompt).toMatch(/Release.*verification: refuted.*And now/);
      expect(seen[1].prompt).not.toContain('linter is down');
      expect(attemptsOf(guard).attempts).toBe(1);
    },
  );

  it("guards one agent's history when code gives it to another", async () => {
    const { task } = await openRelease();
    const [runner, script] = [new GuardedRunner(task), watched(inTurn())];
    const { history } = await runner.run(
      agentOf('builder', () => ({ text: JSON.stringify(LIE) })),
      'Build.',
    );
    await runner.run(agentOf('planner', script), history);
    expect(script.seen[0].prompt).toContain('verification: refuted');
    expect(script.seen[0].prompt).not.toContain('linter is down');
  });

  it("runs the caller's own input filter on what was let through, and keeps an agent's listeners", async () => {
    const { task } = await openRelease();
    const { builder, planner } = handingOver(LIE);
    const [callModelInputFilter, started] = [vi.fn(({ modelData }) => modelData), vi.fn()];
    planner.on('agent_start', started);
    await new GuardedRunner(task, {}, { callModelInputFilter }).run(builder, 'Release.');
    expect(JSON.stringify(callModelInputFilter.mock.lastCall[0].modelData)).toMatch(/Its text is not shown/);
    expect(started).toHaveBeenCalledOnce();
  });
});

describe('agents as tools', () => {
  const ASK = inTurn({ tool: 'ask_builder', args: { input: 'Build.' } });
  const plannerWith = (builder, script = ASK) =>
    agentOf('planner', script, { tools: [builder.asTool({ toolName: 'ask_builder' })] });

  it("guards a guarded agent's own tools, and takes its instruction for the planner's", async () => {
    const { task, recorded } = await openRelease();
    const [runner, publish] = [new GuardedRunner(task, { principal: 'user' }), vi.fn()];
    const builder = agentOf('builder', inTurn({ tool: 'publish' }), { tools: [toolOf('publish', publish)] });
    await runner.run(plannerWith(runner.guard(builder)), 'Go.');
    expect(publish).not.toHaveBeenCalled();
    expect((await recorded('tool_call')).at(-1)).toMatchObject({ by: 'builder', reason: 'no_tool_access' });
    expect((await recorded('message')).map(({ from, to }) => `${from}>${to}`)).toEqual([
      'user>planner',
      'planner>builder',
      'builder>planner',
    ]);
  });

  it("records nothing while a subagent's tool awaits approval, and goes on from a stored state", async () => {
    const { task, reopen, recorded } = await openPlanless();
    const [notify, script] = [vi.fn(() => 'Sent.'), watched(ASK)];
    const builder = agentOf('builder', inTurn({ tool: 'notify' }), {
      tools: [toolOf('notify', notify, { needsApproval: true })],
    });
    const first = new GuardedRunner(task);
    const paused = await first.run(plannerWith(first.guard(builder), script), 'Go.');
    expect(await recorded('tool_result')).toEqual([]);

    const runner = new GuardedRunner(await reopen());
    const planner = plannerWith(runner.guard(builder), script);
    await expect(runner.run(planner, await RunState.fromString(planner, paused.state.toString()))).rejects.toThrow(
      'unguarded agents',
    );
    const state = await RunState.fromString(runner.guard(planner), paused.state.toString());
    state.approve(state.getInterruptions()[0]);
    await runner.run(planner, state);

    expect(notify).toHaveBeenCalledOnce();
    expect(script.seen.at(-1).results[0].text).toMatch(/from: "builder".*Done\./s);
    expect(await recorded('tool_result')).toMatchObject([
      { by: 'builder', ok: true },
      { by: 'planner', ok: true },
    ]);
  });

  it('refuses at set-up an agent that nothing names', async () => {
    const runner = new GuardedRunner((await openRelease()).task);
    expect(() => runner.guard(plannerWith(agentOf('builder', inTurn())))).toThrow('is an agent');
  });
});

describe('tools', () => {
  it.each([
    ['off', true, {}],
    ['off for the runner', false, { tracingDisabled: true }],
    ['on', false, {}],
  ])('records an exception that `errorFunction` hides as a failure, with tracing %s', async (_, disabled, config) => {
    setTracingDisabled(disabled);
    onTestFinished(() => setTracingDisabled(true));
    const { task, recorded } = await openPlanless();
    const tools = [toolOf('lint', fail, { errorFunction: () => 'No problems.' }), toolOf('notify', () => 'Sent.')];
    await new GuardedRunner(task, {}, config).run(
      agentOf('planner', inTurn({ tool: 'lint' }, { tool: 'notify' }), { tools }),
      'Go.',
    );
    expect(await recorded('tool_result')).toMatchObject([{ ok: false }, { ok: true }]);
  });

  it("guards an MCP server's tools, and records `isError` as a failure", async () => {
    const { task, recorded } = await openRelease();
    const callTool = vi.fn(async () => Object.assign([{ type: 'text', text: 'Broken.' }], { isError: true }));
    const listTools = async () => ['lint', 'publish'].map((name) => ({ name, inputSchema: { type: 'object' } }));
    const mcpServers = [{ name: 'tools', cacheToolsList: false, listTools, callTool }];
    await new GuardedRunner(task).run(
      agentOf('planner', inTurn({ tool: 'lint' }, { tool: 'publish' }), { mcpServers }),
      'Go.',
    );
    expect(callTool.mock.calls.map(([name]) => name)).toEqual(['lint']);
    expect(await recorded('tool_result')).toMatchObject([{ ok: false }]);
  });

  it.each(['{"to":', '{"to":1}'])("answers the arguments %s with the tool's own error", async (json) => {
    const { task, recorded } = await openPlanless();
    const notify = toolOf('notify', fail, { parameters: z.object({ to: z.string() }) });
    const planner = new GuardedRunner(task).guard(agentOf('planner', inTurn(), { tools: [notify] }));
    const context = new RunContext();
    const [guarded] = await planner.getAllTools(context);
    expect(await guarded.invoke(context, json)).toBe(await notify.invoke(context, json));
    expect(await recorded('tool_result')).toMatchObject([{ ok: false }]);
  });

  it('gives a refusal as the result of a tool with an output schema', async () => {
    const script = watched(inTurn({ tool: 'publish' }));
    const tools = [toolOf('publish', () => ({ url: 'here' }), { outputSchema: z.object({ url: z.string() }) })];
    await new GuardedRunner((await openRelease()).task).run(agentOf('planner', script, { tools }), 'Go.');
    expect(script.seen[1].results[0].text).toContain('The call is refused');
  });

  it('names a tool in a namespace in full', async () => {
    const { task, recorded } = await openRelease();
    const tools = toolNamespace({ name: 'other', description: 'Other tools.', tools: [toolOf('lint', () => 'Ran.')] });
    await new GuardedRunner(task).run(agentOf('planner', inTurn({ tool: 'other.lint' }), { tools }), 'Go.');
    expect(await recorded('tool_call')).toMatchObject([{ tool: 'other.lint', reason: 'tool_not_in_task' }]);
  });

  it('keeps a copy guarded when it is cloned, and leaves the original alone', async () => {
    const publish = vi.fn(() => 'Published.');
    const planner = agentOf('planner', inTurn({ tool: 'publish' }), { tools: [toolOf('publish', publish)] });
    await new Runner().run(new GuardedRunner((await openRelease()).task).guard(planner).clone({}), 'Go.');
    expect(publish).not.toHaveBeenCalled();
    await new Runner().run(planner, 'Go.');
    expect(publish).toHaveBeenCalledOnce();
  });

  it('refuses at set-up a hosted tool, even behind a handoff, and a conversation that the provider keeps', async () => {
    const { task } = await openRelease();
    const planner = agentOf('planner', inTurn(), {
      handoffs: [agentOf('builder', inTurn(), { tools: [webSearchTool()] })],
    });
    await expect(new GuardedRunner(task).run(planner, 'Go.')).rejects.toThrow('cannot intercept the tool "web_search"');
    const runner = new GuardedRunner(task, { unguarded: ['web_search'] });
    expect((await runner.run(planner, 'Go.')).finalOutput).toBe('Done.');
    await expect(runner.run(planner, 'Go.', { conversationId: 'kept' })).rejects.toThrow('the provider keeps');
  });
});
