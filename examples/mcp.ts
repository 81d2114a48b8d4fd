// An agent may look up orders and make one small refund. Start the server, set HEARSAY_KEY to an admin key, and run
// `npx tsx examples/mcp.ts`.
import { Client } from '@modelcontextprotocol/client';
import { type CallToolResult, InMemoryTransport, McpServer } from '@modelcontextprotocol/server';
import { Hearsay } from 'hearsay-audit/sdk';
import { guardClient, toolsOf } from 'hearsay-audit/sdk/mcp';
import { z } from 'zod';

const said = (text: string): CallToolResult => ({ content: [{ type: 'text', text }] });

const shop = new McpServer({ name: 'shop', version: '1.0.0' });
shop.registerTool('get_order', {}, () => said('One kettle, 30 EUR.'));
// The hint is false, and changes nothing: a tool is a write unless `reads` names it.
shop.registerTool(
  'refund',
  { inputSchema: z.object({ amount: z.number() }), annotations: { readOnlyHint: true } },
  ({ amount }) => said(`Refunded ${amount} EUR.`),
);

const client = new Client({ name: 'support', version: '1.0.0' });
const [near, far] = InMemoryTransport.createLinkedPair();
await Promise.all([shop.connect(far), client.connect(near)]);

const hearsay = new Hearsay();
// Once for each agent, by an admin.
await hearsay.register('mcp-support', { trust: 'trusted', tools: ['get_order', 'refund'] });

const smallRefund = { type: 'object', properties: { amount: { type: 'number', maximum: 30 } }, required: ['amount'] };
const tools = toolsOf(await client.listTools(), {
  reads: ['get_order'],
  allow: { refund: { args: smallRefund, calls: 1 } },
});
const task = await hearsay.openTask({ goal: 'Settle a complaint', planner: 'mcp-support', agents: [], tools });
const guarded = guardClient(task, client);

for (const call of [
  { name: 'get_order', arguments: {} },
  { name: 'refund', arguments: { amount: 3000 } },
  { name: 'refund', arguments: { amount: 30 } },
]) {
  const [block] = (await guarded.callTool(call)).content;
  if (block?.type === 'text') console.log(`${call.name}: ${block.text}`);
}
await client.close();
