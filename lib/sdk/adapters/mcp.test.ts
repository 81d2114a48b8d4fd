import { getRequestListener } from '@hono/node-server';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { createMcpHandler, inputRequired, McpServer } from '@modelcontextprotocol/server';
import { describe, expect, it, onTestFinished } from 'vitest';
import { z } from 'zod';
import { Hearsay, LocalGuard } from '../index.ts';
import { serve } from '../testing/serve.ts';
import { guardClient, guardServer, isRefusal, toolsOf } from './mcp.ts';

const NAMES = ['look', 'pay', 'total', 'broken', 'confirm'];
const said = (text) => ({ content: [{ type: 'text', text }] });
const small = { args: { properties: { amount: { maximum: 10 } }, required: ['amount'] }, calls: 1 };
const tools = toolsOf(
  { tools: NAMES.map((name) => ({ name })) },
  { reads: ['look', 'broken'], allow: { pay: small, confirm: { args: true, calls: 1 } } },
);

function shop(server, ran) {
  const register = (name, config, answer) =>
    server.registerTool(name, { inputSchema: z.object({ amount: z.number().optional() }), ...config }, (_, context) => {
      ran.push(name);
      return answer(context);
    });
  register('look', {}, () => said('Seen.'));
  register('pay', { annotations: { readOnlyHint: true } }, () => said('Paid.'));
  register('total', { outputSchema: z.object({ sum: z.number() }) }, () => ({
    ...said('3'),
    structuredContent: { sum: 3 },
  }));
  register('broken', {}, () => ({ ...said('No.'), isError: true }));
  register('unlisted', {}, () => said('Ran.'));
  const sure = inputRequired.elicit({ message: 'Sure?', requestedSchema: { type: 'object', properties: {} } });
  register('confirm', {}, ({ mcpReq }) =>
    mcpReq.inputResponses ? said('Confirmed.') : inputRequired({ inputRequests: { sure } }),
  );
  return server;
}

async function openTask(mode) {
  const guard = new LocalGuard({ agents: { buyer: { trust: 'peer', tools: NAMES } } });
  const hearsay = new Hearsay({ backend: guard, onError: () => {} });
  const task = await hearsay.openTask({ id: 't', goal: 'g', planner: 'buyer', agents: ['guest'], tools, mode });
  const recorded = async (type) => {
    await hearsay.flush();
    return guard.events('t').filter(({ event }) => event.type === type);
  };
  return { guard, task, recorded };
}

async function connect(makeServer, mode = 'auto') {
  const handler = createMcpHandler(() => makeServer(new McpServer({ name: 'shop', version: '1' })));
  const { url } = await serve(
    getRequestListener((request) => handler.fetch(request), { overrideGlobalObjects: false }),
  );
  const client = new Client(
    { name: 'buyer', version: '1' },
    { capabilities: { elicitation: {} }, versionNegotiation: { mode } },
  );
  client.setRequestHandler('elicitation/create', () => ({ action: 'accept', content: {} }));
  await client.connect(new StreamableHTTPClientTransport(new URL(url)));
  onTestFinished(() => client.close());
  // From here on the client holds results to the output schemas.
  await client.listTools();
  return client;
}

async function setUp(side, { mode, era, options } = {}) {
  const opened = await openTask(mode);
  const ran = [];
  const guarded = (server) => (side === 'server' ? guardServer(opened.task, server, options) : server);
  const plain = await connect((server) => shop(guarded(server), ran), era);
  const client = side === 'client' ? guardClient(opened.task, plain, options) : plain;
  return { ...opened, ran, client, call: (name, args = {}) => client.callTool({ name, arguments: args }) };
}

describe.each(['client', 'server'])('a guarded %s', (side) => {
  it.each(['auto', 'legacy'])('runs reads and approved writes, and refuses the rest (%s protocol)', async (era) => {
    const { call, ran } = await setUp(side, { era });
    expect(await call('look')).toMatchObject(said('Seen.'));
    const refused = await call('pay', { amount: 900 });
    expect(refused.content[0].text).toMatch(/^\[Hearsay\] The call is refused/);
    expect([isRefusal(refused), refused.isError]).toEqual([true, undefined]);
    expect(await call('pay', { amount: 5 })).toMatchObject(said('Paid.'));
    for (const name of ['pay', 'unlisted']) expect(isRefusal(await call(name, { amount: 5 }))).toBe(true);
    expect(ran).toEqual(['look', 'pay']);
  });

  it('refuses a tool with an output schema in a form that clients accept', async () => {
    const { call, task } = await setUp(side);
    const refused = await call('total');
    expect([isRefusal(refused), refused.isError]).toEqual([true, true]);
    await task.proposePlan({ steps: [{ title: 'Add up', tool: 'total' }] });
    expect((await call('total')).structuredContent).toEqual({ sum: 3 });
  });

  it('records isError as a failure', async () => {
    const { call, recorded } = await setUp(side);
    expect(await call('broken')).toMatchObject({ ...said('No.'), isError: true });
    await call('look');
    expect((await recorded('tool_result')).map(({ event }) => event.ok)).toEqual([false, true]);
  });

  it('counts a call that asks for input as one call', async () => {
    const { call, ran, recorded } = await setUp(side);
    expect(await call('confirm')).toMatchObject(said('Confirmed.'));
    expect(await recorded('tool_result')).toMatchObject([{ event: { ok: true, output: said('Confirmed.') } }]);
    expect(isRefusal(await call('confirm'))).toBe(true);
    expect(ran).toEqual(['confirm', 'confirm']);
  });

  it('judges a call by the agent that makes it', async () => {
    const { call } = await setUp(side, { options: { by: 'guest' } });
    expect((await call('look'))._meta['hearsay/refusal'].reason).toBe('no_tool_access');
  });

  it('fails closed', async () => {
    const { guard, call, ran } = await setUp(side);
    guard.guard = () => Promise.reject(new Error('down'));
    expect([isRefusal(await call('look')), ran]).toEqual([true, []]);
  });

  it('stops nothing in observed mode, and flags the call', async () => {
    const { call, recorded } = await setUp(side, { mode: 'observed' });
    const plain = await connect((server) => shop(server, []));
    expect(await call('unlisted')).toEqual(await plain.callTool({ name: 'unlisted', arguments: {} }));
    expect(await recorded('tool_call')).toMatchObject([{ decision: { reason: 'tool_not_in_task' } }]);
  });
});

it('judges a round that continues nothing as a new call', async () => {
  const { client, ran } = await setUp('server');
  const inputResponses = { sure: { action: 'accept' } };
  expect(isRefusal(await client.callTool({ name: 'pay', arguments: { amount: 900 }, inputResponses }))).toBe(true);
  expect(ran).toEqual([]);
});

it('guards the tools that a server had already', async () => {
  const [{ task }, ran] = [await openTask(), []];
  const client = await connect((server) => guardServer(() => task, shop(server, ran)));
  expect([isRefusal(await client.callTool({ name: 'total', arguments: {} })), ran]).toEqual([true, []]);
});

it("does not record the far side's refusal as a success", async () => {
  const { client } = await setUp('server', { options: { by: () => 'guest' } });
  const { task, recorded } = await openTask();
  await guardClient(task, client).callTool({ name: 'look' });
  expect(await recorded('tool_result')).toMatchObject([{ event: { ok: false } }]);
});

it('takes a listed tool for a write, whatever the server hints', async () => {
  const { client } = await setUp('client');
  const listed = await client.listTools();
  const reads = toolsOf(listed, { reads: ['look'] }).filter(({ effect }) => effect === 'read');
  expect(reads).toEqual([{ name: 'look', effect: 'read' }]);
  expect(() => toolsOf(listed, { reads: ['lok'] })).toThrow('no tool named "lok"');
});
