// Builds traces for tests, and tells their events in one line each.
import type { SentEvent } from '../../../protocol/events.ts';
import type { Attributes, Span } from '../../../protocol/span.ts';
import { mapTrace } from '../map-trace.ts';

export type Sketch = Partial<Span> & { name: string; children?: Sketch[] };

const EPOCH = 1_800_000_000_000_000_000n;

/** Each span starts a microsecond after what came before it, and ends after its children. */
export function traceOf(...roots: Sketch[]): Span[] {
  const spans: Span[] = [];
  let [clock, count] = [EPOCH, 0];
  const tick = (): bigint => (clock += 1000n);
  const add = ({ children = [], ...sketch }: Sketch, parentId?: string): void => {
    const [spanId, start] = [`s${++count}`, tick()];
    for (const child of children) add(child, spanId);
    const bare = { attributes: {}, events: [], links: [], resource: { attributes: {} } };
    const source = { status: { code: 'unset' as const }, scope: { name: '', attributes: {} } };
    spans.push({
      traceId: 't1',
      spanId,
      parentId,
      kind: 'internal',
      start,
      end: tick(),
      ...bare,
      ...source,
      ...sketch,
    });
  };
  for (const root of roots) add(root);
  return spans;
}

export const span = (name: string, attributes: Attributes, ...children: Sketch[]): Sketch => ({
  name,
  attributes,
  children,
});

const chat = (role: string, content?: string): string | undefined =>
  content && JSON.stringify([{ role, parts: [{ type: 'text', content }] }]);

export function agent(name: string, [input, output]: (string | undefined)[], ...children: Sketch[]): Sketch {
  const messages = {
    'gen_ai.input.messages': chat('user', input),
    'gen_ai.output.messages': chat('assistant', output),
  };
  return span(
    'invoke_agent',
    { 'gen_ai.operation.name': 'invoke_agent', 'gen_ai.agent.name': name, ...messages },
    ...children,
  );
}

export function tool(name: string, args: unknown, result?: unknown, ...children: Sketch[]): Sketch {
  const content = { 'gen_ai.tool.call.arguments': JSON.stringify(args), 'gen_ai.tool.call.result': result };
  return span(
    'execute_tool',
    { 'gen_ai.operation.name': 'execute_tool', 'gen_ai.tool.name': name, ...content },
    ...children,
  );
}

export function tell(events: SentEvent[]): string[] {
  return events.flatMap((event) => {
    if (event.type === 'message')
      return `${event.from}${event.trust ? ` (as ${event.trust})` : ''} > ${event.to}: ${event.text}`;
    if (event.type === 'tool_call') return `${event.by} calls ${event.tool} ${JSON.stringify(event.args)}`;
    if (event.type === 'tool_result') return `${event.ok ? 'ok' : 'failed'} ${JSON.stringify(event.output)}`;
    if (event.type !== 'plan') return [];
    return `${event.by} plans ${event.steps?.map(({ title, status }) => `${title} (${status})`).join(', ')}`;
  });
}

export const told = (...roots: Sketch[]): string[] => tell(mapTrace(traceOf(...roots), { task: 't', cast: {} }).events);
