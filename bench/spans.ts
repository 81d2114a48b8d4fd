import { randomBytes } from 'node:crypto';
import { otlpMessages } from '../lib/protocol/otlp/messages.ts';
import { prose } from './workload.ts';

type SentSpan = {
  traceId: Buffer;
  spanId: Buffer;
  parentId?: Buffer;
  name: string;
  start: string;
  end: string;
  values: Record<string, string>;
};

export const SPANS_A_TRACE = 20;
const WORKERS = ['researcher', 'builder', 'checker', 'writer'];

const [RESOURCE, SCOPE] = [{ 'service.name': 'benchmark' }, { name: 'agents' }];

const said = (role: string, length: number): string =>
  JSON.stringify([{ role, parts: [{ type: 'text', content: prose(length) }] }]);
const talk = (operation: string, input: number, output: number): Record<string, string> => ({
  'gen_ai.operation.name': operation,
  'gen_ai.input.messages': said('user', input),
  'gen_ai.output.messages': said('assistant', output),
});
const tool = (name: string, args: object, result: string): Record<string, string> => ({
  'gen_ai.operation.name': 'execute_tool',
  'gen_ai.tool.name': name,
  'gen_ai.tool.call.arguments': JSON.stringify(args),
  'gen_ai.tool.call.result': result,
});

/**
 * What a span costs depends on whether it maps to events. `typical` gives 9 events for its 20 spans, and `dense` 21. The
 * public traces that docs/performance.md names give 6.5.
 */
export type Mix = 'typical' | 'dense';

/**
 * A run in the GenAI conventions, children first as an SDK exports them, with 1 KB of text a span. A planner plans,
 * delegates and then drops a step. In a dense run each of four workers uses a tool; in a typical one, one worker does.
 */
function agentRun(mix: Mix): SentSpan[] {
  const [traceId, spans]: [Buffer, SentSpan[]] = [randomBytes(16), []];
  let time = BigInt(Date.now()) * 1_000_000n;
  const now = (): string => {
    time += 1_000_000n;
    return String(time);
  };
  const span = (
    parentId: Buffer | undefined,
    name: string,
    values: Record<string, string>,
    within?: (id: Buffer) => void,
  ): void => {
    const [spanId, start] = [randomBytes(8), now()];
    within?.(spanId);
    spans.push({ traceId, spanId, parentId, name, start, end: now(), values });
  };
  const agent = (parent: Buffer | undefined, name: string, within: (id: Buffer) => void): void =>
    span(parent, `invoke_agent ${name}`, { ...talk('invoke_agent', 300, 700), 'gen_ai.agent.name': name }, within);

  const todos = WORKERS.map(() => ({ content: prose(60), status: 'pending' }));
  agent(undefined, 'planner', (planner) => {
    span(planner, 'chat', talk('chat', 700, 300));
    span(planner, 'execute_tool write_todos', tool('write_todos', { todos }, prose(760)));
    for (const name of mix === 'dense' ? WORKERS : WORKERS.slice(0, 1)) {
      agent(planner, name, (worker) => {
        span(worker, 'execute_tool search', tool('search', { query: prose(100) }, prose(900)));
        for (let turn = 0; turn < (mix === 'dense' ? 2 : 14); turn++) span(worker, 'chat', talk('chat', 700, 300));
      });
    }
    span(planner, 'execute_tool write_todos', tool('write_todos', { todos: todos.slice(1) }, prose(820)));
  });
  return spans;
}

function inProtobuf(sent: SentSpan[]): Buffer {
  const pairs = (values: Record<string, string>): object[] =>
    Object.entries(values).map(([key, text]) => ({ key, value: { text } }));
  const spans = sent.map((span) =>
    otlpMessages.span.encode({ ...span, kind: 1, attributes: pairs(span.values) }).finish(),
  );
  const resourceSpans = [{ resource: { attributes: pairs(RESOURCE) }, scopeSpans: [{ scope: SCOPE, spans }] }];
  return Buffer.from(otlpMessages.request.encode({ resourceSpans }).finish());
}

function inJson(sent: SentSpan[]): Buffer {
  const pairs = (values: Record<string, string>): object[] =>
    Object.entries(values).map(([key, stringValue]) => ({ key, value: { stringValue } }));
  const spans = sent.map(({ traceId, spanId, parentId, name, start, end, values }) => ({
    traceId: traceId.toString('hex'),
    spanId: spanId.toString('hex'),
    parentSpanId: parentId?.toString('hex'),
    name,
    kind: 1,
    startTimeUnixNano: start,
    endTimeUnixNano: end,
    attributes: pairs(values),
  }));
  return Buffer.from(
    JSON.stringify({
      resourceSpans: [{ resource: { attributes: pairs(RESOURCE) }, scopeSpans: [{ scope: SCOPE, spans }] }],
    }),
  );
}

/** `pieces` is how many requests a trace is spread over, as when its run outlasts the exporter's delay. */
export type Delivery = { pieces?: number; encoding?: 'protobuf' | 'json' };

/** So many traces are in progress at once that the pieces of one are several requests apart. */
const TRACES_AT_ONCE = 500;

/** OTLP exports. */
export function spanRequests(
  spans: number,
  spansARequest: number,
  mix: Mix,
  { pieces = 1, encoding }: Delivery = {},
): Buffer[] {
  const [waiting, pieceLength]: [SentSpan[], number] = [[], SPANS_A_TRACE / pieces];
  let unstarted = Math.ceil(spans / SPANS_A_TRACE);
  return Array.from({ length: spans / spansARequest }, () => {
    while (waiting.length < spansARequest) {
      const runs = Array.from({ length: Math.min(unstarted, TRACES_AT_ONCE) }, () => agentRun(mix));
      unstarted -= runs.length;
      for (let piece = 0; piece < pieces; piece++) for (const run of runs) waiting.push(...run.splice(0, pieceLength));
    }
    return (encoding === 'json' ? inJson : inProtobuf)(waiting.splice(0, spansARequest));
  });
}
