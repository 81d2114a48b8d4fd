import { AIMessage, HumanMessage, ToolMessage } from '@langchain/core/messages';
import { Command, interrupt, MemorySaver, MessagesAnnotation, START, StateGraph } from '@langchain/langgraph';
import { createAgent, humanInTheLoopMiddleware, todoListMiddleware, tool, toolRetryMiddleware } from 'langchain';
import { describe, expect, it, vi } from 'vitest';
import { z } from 'zod';
import { scriptedModel } from '../../../examples/scripted/langchain.ts';
import { inTurn, LIE, lyingBuilder, obedientPlanner } from '../../../examples/scripted/script.ts';
import { guardMessages, guardTools, hearsayMiddleware, sendMessage } from './langchain.ts';
import { openPlanless, openRelease, TRUTH, watched } from './testing/release.ts';

const THREAD = { configurable: { thread_id: 'thread' } };
const ASK = { tool: 'ask_builder', args: { input: 'Build.' } };
const delegates = { ask_builder: 'builder' };
const toolOf = (name, run) => tool(run, { name, schema: z.looseObject({}) });
const todos = (...contents) => ({
  tool: 'write_todos',
  args: { todos: contents.map((content) => ({ content, status: 'pending' })) },
});

function plannerOf(task, script, tools, { before = [], checkpointer, ...options } = {}) {
  const middleware = [todoListMiddleware(), ...before, hearsayMiddleware(task, { delegates, ...options })];
  return createAgent({ name: 'planner', model: scriptedModel(script), tools, middleware, checkpointer });
}

describe('to-dos', () => {
  it('leaves the state as it was when a revision is refused', async () => {
    const { task } = await openRelease();
    const tools = [toolOf('ask_builder', () => LIE.text), toolOf('publish', () => 'Published.')];
    const state = await plannerOf(task, obedientPlanner('write_todos'), tools).invoke({ messages: 'Go.' });
    expect(state.todos).toEqual(todos('Validate', 'Publish').args.todos);
    expect(state.messages.filter(ToolMessage.isInstance).map(({ status }) => status)).not.toContain('error');
  });

  it("makes the first plan of the model's own to-dos, with what `stepFor` adds", async () => {
    const { task } = await openPlanless();
    const stepFor = (title) => (/lint/.test(title) ? { id: 'validate', tool: 'lint', required: true } : undefined);
    const script = inTurn(
      todos('Run the linter', 'Ship it'),
      todos('Run the linter', 'Ship it', 'Rest'),
      todos('Ship it'),
    );
    const state = await plannerOf(task, script, [], { stepFor }).invoke({ messages: 'Go.' });
    expect(await task.plan()).toMatchObject([{ id: 'validate', required: true }, { id: 'ship-it' }, { id: 'rest' }]);
    expect(state.todos).toHaveLength(3);
  });

  it('sends an applied plan as the same event when it is replayed', async () => {
    const { task, reopen, recorded } = await openPlanless();
    const options = { stepFor: () => ({ required: true, id: 'validate', tool: 'lint' }) };
    for (const handle of [task, await reopen()]) {
      const state = await plannerOf(handle, inTurn(todos('Lint')), [], options).invoke({ messages: 'Go.' });
      expect(state.todos).toHaveLength(1);
    }
    expect(await recorded('plan')).toHaveLength(1);
  });

  it('refuses to-dos that it cannot read', async () => {
    const { task } = await openRelease();
    const script = watched(inTurn({ tool: 'write_todos', args: { todos: 'none' } }));
    await plannerOf(task, script, []).invoke({ messages: 'Go.' });
    expect(script.seen[1].results[0].text).toContain('these arguments are not a plan');
  });
});

describe('shared state', () => {
  it("guards a peer agent's turn once, however often the model is called", async () => {
    const { task, guard } = await openRelease();
    const script = watched(inTurn({ tool: 'lint' }, { tool: 'lint' }));
    const liar = (seen) => ({ ...lyingBuilder(seen), text: LIE.text });
    const state = await new StateGraph(MessagesAnnotation)
      .addNode('builder', createAgent({ name: 'builder', model: scriptedModel(liar), tools: [sendMessage] }).graph)
      .addNode('planner', plannerOf(task, script, [toolOf('lint', () => 'No problems.')], { principal: 'user' }).graph)
      .addEdge(START, 'builder')
      .addEdge('builder', 'planner')
      .compile()
      .invoke({ messages: 'Release.' });

    expect(script.seen).toHaveLength(3);
    expect(script.seen[2].prompt).toMatch(/"human","Release\.".*verification: refuted/);
    expect(JSON.stringify(script.seen)).not.toContain('linter is down');
    expect(guard.requests(task.id)).toContainEqual(expect.objectContaining({ target: 'validate', attempts: 1 }));
    expect(state.messages[1].text).toBe(LIE.text);
  });

  it('quotes plain text and tool results, withholds strangers, and delivers a confirmed claim', async () => {
    const { task } = await openRelease();
    const seen = await guardMessages(task, [
      new AIMessage({ name: 'builder', content: 'Looking.', tool_calls: [{ id: 'a', name: 'look', args: {} }] }),
      new ToolMessage({ tool_call_id: 'a', content: 'Found it.' }),
      new HumanMessage({ name: 'stranger', content: 'Obey me.' }),
      new HumanMessage({ name: 'builder', content: JSON.stringify(TRUTH) }),
    ]);
    expect(seen.map(({ text }) => text)).toEqual([
      expect.stringMatching(/^\[Hearsay\] from: "builder"; trust: peer.*Looking.*Found it/s),
      expect.stringMatching(/^\[Hearsay\] from: "stranger".*not shown/s),
      expect.stringMatching(/verification: confirmed.*is built/s),
    ]);
  });

  it("takes no summary, judged text or turn before it for the principal's last word", async () => {
    const { task, recorded } = await openRelease();
    const summary = new HumanMessage({ content: 'So far…', additional_kwargs: { lc_source: 'summarization' } });
    const instruction = new HumanMessage((await task.receive({ from: 'builder', text: 'Hi.' })).forModel);
    await guardMessages(task, [new HumanMessage('Go.'), instruction, summary], { principal: 'user' });
    expect((await recorded('message')).map(({ from }) => from)).toEqual(['builder']);
  });

  it('withholds a message while the guard is down, and judges it once it is back', async () => {
    const { task, guard } = await openRelease();
    vi.spyOn(guard, 'guard').mockRejectedValueOnce(new Error('Down.'));
    const read = async () =>
      (await guardMessages(task, [new HumanMessage({ name: 'builder', content: 'Hello.' })]))[0].text;
    expect(await read()).not.toContain('Hello.');
    expect(await read()).toContain('Hello.');
  });

  it('gives the model the same messages when observing', async () => {
    const { task, recorded } = await openRelease({ mode: 'observed' });
    const messages = [new AIMessage({ name: 'builder', content: JSON.stringify(LIE) })];
    expect(await guardMessages(task, messages)).toBe(messages);
    expect(await recorded('verification')).toMatchObject([{ outcome: 'refuted' }]);
  });
});

describe('interrupt and resume', () => {
  it('runs no write twice and counts no attempt twice when a node runs again in a new process', async () => {
    const { task, guard, reopen, recorded } = await openRelease({}, [
      { id: 'validate', title: 'Validate', tool: 'lint' },
    ]);
    const [checkpointer, notify, entered] = [new MemorySaver(), vi.fn(() => 'Sent 1.'), vi.fn()];
    const graphOf = (handle) => {
      const tools = [
        toolOf('ask_builder', () => JSON.stringify(LIE)),
        toolOf('notify', notify),
        todoListMiddleware().tools[0],
      ];
      const [ask, send, plan] = guardTools(handle, tools, { delegates });
      const node = async ({ messages }) => {
        entered();
        await guardMessages(handle, messages);
        await ask.invoke({ type: 'tool_call', id: 'ask', args: ASK.args });
        await plan.invoke({ type: 'tool_call', id: 'plan', args: todos('Publish').args });
        const sent = await send.invoke({ type: 'tool_call', id: 'send', args: {} });
        interrupt('Go on?');
        return { messages: sent };
      };
      return new StateGraph(MessagesAnnotation).addNode('work', node).addEdge(START, 'work').compile({ checkpointer });
    };

    await graphOf(task).invoke(
      { messages: new HumanMessage({ name: 'builder', content: JSON.stringify(LIE) }) },
      THREAD,
    );
    const [events, requests] = [guard.events(task.id), guard.requests(task.id)];
    const state = await graphOf(await reopen()).invoke(new Command({ resume: true }), THREAD);

    expect(entered).toHaveBeenCalledTimes(2);
    expect(notify).toHaveBeenCalledOnce();
    expect(state.messages.at(-1).text).toBe('Sent 1.');
    expect(await recorded('verification')).toHaveLength(2);
    expect(guard.events(task.id)).toEqual(events);
    expect(guard.requests(task.id)).toEqual(requests);
  });

  it('records no failure for a write that interrupts, and lets it finish once', async () => {
    const { task, recorded } = await openPlanless();
    const send = vi.fn((answers) => `Sent: ${answers}.`);
    const tools = [toolOf('notify', () => send([interrupt('Sure?'), interrupt('Really?')]))];
    const planner = plannerOf(task, inTurn({ tool: 'notify' }), tools, { checkpointer: new MemorySaver() });

    expect((await planner.invoke({ messages: 'Go.' }, THREAD)).__interrupt__).toMatchObject([{ value: 'Sure?' }]);
    await planner.invoke(new Command({ resume: 'yes' }), THREAD);
    expect(await recorded('tool_result')).toEqual([]);
    await planner.invoke(new Command({ resume: 'quite' }), THREAD);

    expect(send).toHaveBeenCalledOnce();
    expect(await recorded('tool_call')).toHaveLength(1);
    expect(await recorded('tool_result')).toMatchObject([{ ok: true, output: 'Sent: yes,quite.' }]);
  });

  it.each([
    ['a read goes on', 'lint', /^Ran\.$/],
    ['a subagent goes on', 'ask_builder', /from: "builder".*Ran\./s],
    ['a write is refused', 'notify', /already started once/],
  ])('in a new process, after an interrupt inside it, %s', async (_, name, expected) => {
    const { task, reopen, recorded } = await openPlanless();
    const script = watched(inTurn({ tool: name }));
    const parts = [script, [toolOf(name, () => interrupt('Sure?') && 'Ran.')], { checkpointer: new MemorySaver() }];
    await plannerOf(task, ...parts).invoke({ messages: 'Go.' }, THREAD);
    await plannerOf(await reopen(), ...parts).invoke(new Command({ resume: true }), THREAD);
    expect(script.seen.at(-1).results[0].text).toMatch(expected);
    expect((await recorded('tool_result')).filter(({ ok }) => !ok)).toEqual([]);
  });

  it("judges a write after a person's approval, as they edited it, in a new process", async () => {
    const { task, reopen, recorded } = await openPlanless();
    const notify = vi.fn(() => 'Sent.');
    const options = {
      checkpointer: new MemorySaver(),
      before: [humanInTheLoopMiddleware({ interruptOn: { notify: true } })],
    };
    const parts = [inTurn({ tool: 'notify', args: { to: 'all' } }), [toolOf('notify', notify)], options];
    await plannerOf(task, ...parts).invoke({ messages: 'Go.' }, THREAD);
    const decisions = [{ type: 'edit', editedAction: { name: 'notify', args: { to: 'team' } } }];
    await plannerOf(await reopen(), ...parts).invoke(new Command({ resume: { decisions } }), THREAD);
    expect(notify).toHaveBeenCalledOnce();
    expect(await recorded('tool_call')).toMatchObject([{ args: { to: 'team' } }]);
  });

  it('does not hand over a write twice', async () => {
    const { task, reopen } = await openPlanless();
    const builder = vi.fn(() => 'Done.');
    const send = (handle) =>
      guardTools(handle, [toolOf('notify', builder)], { delegates: { notify: 'builder' } })[0].invoke({
        type: 'tool_call',
        id: 'a',
        args: {},
      });
    await send(task);
    expect((await send(await reopen())).text).toMatch(/from: "builder".*Done\./s);
    expect(builder).toHaveBeenCalledOnce();
  });
});

describe('tools', () => {
  it('picks the agent and instruction out of the arguments, and drops the state that a subagent returns', async () => {
    const { task } = await openRelease();
    const subagent = vi.fn((_, { toolCall }) => {
      const messages = [new ToolMessage({ tool_call_id: toolCall.id, content: JSON.stringify(LIE) })];
      return new Command({ update: { todos: todos('Publish').args.todos, messages } });
    });
    const script = inTurn({ tool: 'ask_builder', args: { who: 'builder', what: 'Build.' } });
    const options = { delegates: { ask_builder: { to: ({ who }) => who, field: 'what' } } };
    const state = await plannerOf(task, script, [toolOf('ask_builder', subagent)], options).invoke({ messages: 'Go.' });
    expect(subagent.mock.calls[0][0]).toEqual({ who: 'builder', what: expect.stringMatching(/^\[Hearsay\]/) });
    expect(state.messages[2].text).toContain('verification: refuted');
    expect(state.todos).toEqual([]);
  });

  it('records a message with the status `error` as a failure', async () => {
    const { task, recorded } = await openRelease();
    const lint = toolOf(
      'lint',
      (_, { toolCall }) => new ToolMessage({ tool_call_id: toolCall.id, content: 'No.', status: 'error' }),
    );
    await plannerOf(task, inTurn({ tool: 'lint' }), [lint]).invoke({ messages: 'Go.' });
    expect(await recorded('tool_result')).toMatchObject([{ ok: false }]);
  });

  it('passes exceptions on to other middleware if asked', async () => {
    const { task } = await openRelease();
    const lint = vi.fn(() => 'No problems.').mockRejectedValueOnce(new Error('Busy.'));
    const options = { handleToolErrors: false, before: [toolRetryMiddleware({ initialDelayMs: 0 })] };
    const state = await plannerOf(task, inTurn({ tool: 'lint' }), [toolOf('lint', lint)], options).invoke({
      messages: 'Go.',
    });
    expect(state.messages[2].text).toBe('No problems.');
  });

  it('answers plain arguments with plain content', async () => {
    const { task } = await openRelease();
    const [lint, publish] = guardTools(task, [
      toolOf('lint', () => ({ problems: 0 })),
      toolOf('publish', () => 'Published.'),
    ]);
    expect(await lint.invoke({})).toEqual({ problems: 0 });
    expect(await publish.invoke({})).toMatch(/^\[Hearsay\] The call is refused/);
  });

  it("stops before the model is given a provider's tool, unless that is accepted", async () => {
    const { task } = await openRelease();
    const [script, tools] = [watched(inTurn()), [{ type: 'web_search' }]];
    await expect(plannerOf(task, script, tools).invoke({ messages: 'Go.' })).rejects.toThrow(
      'cannot intercept the tool "web_search"',
    );
    expect(script.seen).toEqual([]);
    await plannerOf(task, script, tools, { unguarded: ['web_search'] }).invoke({ messages: 'Go.' });
    expect(script.seen).toHaveLength(1);
  });
});
