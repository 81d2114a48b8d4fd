import { z } from 'zod';
import { a2aIdSchema } from '../protocol/a2a-content.ts';
import { parseInput } from '../protocol/errors.ts';
import { type JsonObject, jsonObjectSchema } from '../protocol/fields.ts';
import { METHODS, type Operation } from './operations.ts';
import { Problem, type RpcId } from './problem.ts';

export type Rpc = { jsonrpc: '2.0'; id: RpcId; method: string };

/** A request that is understood, in either binding. `id` is the task that an HTTP+JSON path names. */
export type Call = { operation: Operation; params?: JsonObject; rpc?: Rpc; id?: string };

export const rpcIdSchema = z.union([a2aIdSchema, z.number()], 'must be a number, or a short string with no spaces');

const rpcSchema = z.object({
  jsonrpc: z.literal('2.0'),
  id: rpcIdSchema,
  method: z.string(),
  params: jsonObjectSchema.nullish(),
});

export function readRpcCall(body: JsonObject): Call {
  const { params, ...rpc } = parseInput(rpcSchema, body);
  const operation = METHODS.get(rpc.method);
  if (!operation) throw new Problem('method', 'This is not a method of A2A 0.3 or 1.0, so it is not forwarded.');
  return { operation, params: params ?? undefined, rpc };
}

export function requestBody({ rpc }: Call, params: unknown): unknown {
  return rpc ? { ...rpc, params } : params;
}

export function answerBody({ rpc }: Call, result: unknown): unknown {
  return rpc ? { jsonrpc: rpc.jsonrpc, id: rpc.id, result } : result;
}
