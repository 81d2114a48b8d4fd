// A real A2A server and client, in both versions and both bindings, round an agent that follows a script.
import { randomUUID } from 'node:crypto';
import { AgentCard, Message, SendMessageRequest, Task, TaskStatusUpdateEvent } from '@a2a-js/sdk';
import {
  type Client,
  ClientFactory,
  DefaultAgentCardResolver,
  JsonRpcTransportFactory,
  RestTransportFactory,
} from '@a2a-js/sdk/client';
import {
  AgentEvent,
  type AgentExecutor,
  DefaultRequestHandler,
  InMemoryTaskStore,
  type RequestContext,
} from '@a2a-js/sdk/server';
import { agentCardHandler, jsonRpcHandler, restHandler, type UserBuilder } from '@a2a-js/sdk/server/express';
import express from 'express';
import type { JsonObject } from '../../../../protocol/fields.ts';
import { serve } from '../../../testing/serve.ts';

export type Wire = { binding: string; version: string };

export const WIRES: Wire[] = ['1.0', '0.3'].flatMap((version) =>
  ['JSONRPC', 'HTTP+JSON'].map((binding) => ({ binding, version })),
);

const legacyCompat = { enabled: true };

export function messageOf(text: string, fields: JsonObject = {}): Message {
  return Message.fromJSON({ messageId: randomUUID(), role: 'ROLE_USER', parts: [{ text }], ...fields });
}

export function requestOf(message: Message, fields: JsonObject = {}): SendMessageRequest {
  return { ...SendMessageRequest.fromJSON(fields), message };
}

/** Keeps each request that it is given, and answers "Noted." in a task that ends in `state`. */
export function notingAgent(state = 'TASK_STATE_COMPLETED'): AgentExecutor & { seen: RequestContext[] } {
  const seen: RequestContext[] = [];
  return {
    seen,
    async execute(request, bus) {
      seen.push(request);
      const { taskId, contextId } = request;
      const message = { messageId: randomUUID(), role: 'ROLE_AGENT', parts: [{ text: 'Noted.' }] };
      bus.publish(AgentEvent.task(Task.fromJSON({ id: taskId, contextId, status: { state: 'TASK_STATE_WORKING' } })));
      const update = TaskStatusUpdateEvent.fromJSON({ taskId, contextId, status: { state, message } });
      bus.publish(AgentEvent.statusUpdate(update));
    },
    cancelTask: async () => {},
  };
}

/** A bearer token is taken as its user's name. */
const userBuilder: UserBuilder = async (request) => {
  const userName = request.header('authorization')?.replace('Bearer ', '') ?? '';
  return { isAuthenticated: userName !== '', userName };
};

/** Serves `executor` until the test ends, and resolves with its address. */
export async function serveAgent(executor: AgentExecutor, wires: Wire[] = WIRES): Promise<string> {
  const app = express();
  const { url } = await serve(app);
  const card = AgentCard.fromJSON({
    name: 'Scripted',
    description: 'Follows a script.',
    version: '1',
    capabilities: { streaming: true, pushNotifications: true, extendedAgentCard: true },
    supportedInterfaces: wires.map(({ binding, version }) => ({
      url: `${url}/a2a/${binding === 'JSONRPC' ? 'rpc' : 'rest'}`,
      protocolBinding: binding,
      protocolVersion: version,
    })),
  });
  const store = new InMemoryTaskStore();
  const unset = [undefined, undefined, undefined] as const;
  const requestHandler = new DefaultRequestHandler(card, store, executor, ...unset, card);
  app.use('/.well-known/agent-card.json', agentCardHandler({ agentCardProvider: requestHandler, legacyCompat }));
  app.use('/a2a/rpc', jsonRpcHandler({ requestHandler, userBuilder, legacyCompat }));
  app.use('/a2a/rest', restHandler({ requestHandler, userBuilder, legacyCompat }));
  return url;
}

/** Reads the card at `url`, and follows it to the interface for `wire`. */
export async function connect(url: string, { binding, version }: Wire = WIRES[0] as Wire): Promise<Client> {
  const card = await new DefaultAgentCardResolver({ legacyCompat }).resolve(url);
  const supportedInterfaces = card.supportedInterfaces.filter(
    (each) => each.protocolBinding === binding && each.protocolVersion === version,
  );
  const transports = [new JsonRpcTransportFactory({ legacyCompat }), new RestTransportFactory({ legacyCompat })];
  return new ClientFactory({ transports }).createFromAgentCard({ ...card, supportedInterfaces });
}

export function bearing(token: string): { serviceParameters: Record<string, string> } {
  return { serviceParameters: { Authorization: `Bearer ${token}` } };
}

export async function collect<Item>(items: AsyncIterable<Item>): Promise<Item[]> {
  const all: Item[] = [];
  for await (const item of items) all.push(item);
  return all;
}
