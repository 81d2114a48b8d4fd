import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import { parseInput } from '../protocol/errors.ts';
import { isJsonObject } from '../protocol/fields.ts';
import { stringifyJson } from '../protocol/json-value.ts';
import { readJsonBody } from './body.ts';
import { answerBody, type Call, readRpcCall, requestBody, rpcIdSchema } from './call.ts';
import { Directory } from './directory.ts';
import { Gate, type GateOptions } from './gate.ts';
import { paramsSchema } from './operations.ts';
import { Problem, type RpcId } from './problem.ts';
import { Refusals } from './refusals.ts';
import { answerHeaders, askUpstream, readCardAnswer, type UpstreamOptions } from './upstream.ts';

export type ProxyOptions = GateOptions & UpstreamOptions & { publicUrl: string; maxBodyBytes: number };

/** `rpcId` is set once the request is known to be JSON-RPC, so that an error can be answered in kind. */
type Exchange = { request: IncomingMessage; response: ServerResponse; signal: AbortSignal; rpcId?: RpcId | null };

const A2A_JSON = 'application/a2a+json';

function answerJson(response: ServerResponse, body: unknown, status = 200): void {
  const type = response.req.headers['content-type']?.startsWith(A2A_JSON) ? A2A_JSON : 'application/json';
  response.writeHead(status, { 'content-type': type, 'cache-control': 'no-store' });
  response.end(stringifyJson(body));
}

/** The proxy's own answer: all the results for a stream, and otherwise the first. */
function answerResults(response: ServerResponse, call: Call, results: unknown[]): void {
  const bodies = results.map((result) => answerBody(call, result));
  if (call.operation !== 'stream' && call.operation !== 'subscribe') answerJson(response, bodies[0]);
  else {
    response.writeHead(200, { 'content-type': 'text/event-stream', 'cache-control': 'no-store' });
    response.end(bodies.map((body) => `data: ${stringifyJson(body)}\n\n`).join(''));
  }
}

function knownQuery(query: string): string {
  const known = parseInput(paramsSchema, Object.fromEntries(new URLSearchParams(query)));
  const text = new URLSearchParams(known as Record<string, string>).toString();
  return text && `?${text}`;
}

/** The guard in front of an A2A agent. Each request that it forwards is written anew from what it understood. */
export function proxyHandler(options: ProxyOptions): RequestListener {
  const { agent, tasks, maxBodyBytes, log } = options;
  const refusals = new Refusals();
  const gate = new Gate(options, refusals);
  const directory = new Directory(options, () => ({ agent, task: tasks.idFor() }));

  async function readCall(exchange: Exchange, method: string, path: string): Promise<Call> {
    const route = await directory.route(method, path, exchange.request.headers);
    if (route === 'rpc') exchange.rpcId = null;
    const body = method === 'POST' ? await readJsonBody(exchange.request, maxBodyBytes) : undefined;
    if (route !== 'rpc') return { ...route, params: body };
    exchange.rpcId = rpcIdSchema.safeParse(body?.id).data ?? null;
    return readRpcCall(body ?? {});
  }

  async function relay({ response }: Exchange, call: Call, answer: IncomingMessage): Promise<void> {
    const { statusCode = 502 } = answer;
    if (call.operation === 'card' && statusCode < 300) {
      const body = await readCardAnswer(answer);
      if (!call.rpc) return answerJson(response, directory.publish(body));
      return answerJson(response, isJsonObject(body.result) ? answerBody(call, directory.publish(body.result)) : body);
    }
    response.writeHead(statusCode, answerHeaders(answer)).flushHeaders();
    await pipeline(answer, response);
  }

  async function handle(exchange: Exchange): Promise<void> {
    const { request, response, signal } = exchange;
    const { method = '', headers, url = '' } = request;
    // The path is matched as it was sent, so nothing is decoded here that the agent might decode otherwise.
    const [path = '', query = ''] = url.split(/\?(.*)/s);
    if (method === 'GET' && directory.isCardPath(path)) {
      const card = await directory.fetchCard(headers);
      if (!card) throw new Problem('method', 'The agent gives no card.');
      return answerJson(response, card);
    }

    const call = await readCall(exchange, method, path);
    const forwardedPath = path + knownQuery(query);
    let params: unknown;
    if (call.operation === 'send' || call.operation === 'stream') {
      const passage = await gate.pass(call, headers);
      if ('results' in passage) return answerResults(response, call, passage.results);
      params = passage.params;
    } else {
      const known = call.params && parseInput(paramsSchema, call.params);
      const results = refusals.answer(call.operation, call.id ?? known?.id);
      if (results) return answerResults(response, call, results);
      params = tasks.guarded ? known : call.params;
    }
    const body = requestBody(call, params);
    await relay(exchange, call, await askUpstream(options, { method, path: forwardedPath, headers, body, signal }));
  }

  return (request, response) => {
    const left = new AbortController();
    response.once('close', () => left.abort());
    const exchange: Exchange = { request, response, signal: left.signal };
    handle(exchange).catch((error) => {
      if (left.signal.aborted || response.headersSent) return void response.destroy();
      const problem = Problem.from(error);
      if (problem.cause) log(`${problem.message} ${problem.cause}`);
      request.resume();
      // JSON-RPC clients read an error from the body of a 200.
      const isRpcError = exchange.rpcId !== undefined && [400, 404].includes(problem.status);
      answerJson(response, problem.body(exchange.rpcId), isRpcError ? 200 : problem.status);
    });
  };
}
