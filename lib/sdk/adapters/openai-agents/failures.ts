// The Agents SDK turns a tool's exception into an ordinary string, and drops an MCP result's `isError`.
import { AsyncLocalStorage } from 'node:async_hooks';
import {
  getCurrentSpan,
  getCurrentTrace,
  type MCPServer,
  MultiTracingProcessor,
  NoopSpan,
  NoopTrace,
  type SpanError,
  withTraceContext,
} from '@openai/agents';

const watch = new AsyncLocalStorage<{ failed: boolean }>();

type Method = (...args: unknown[]) => unknown;

/** `target` as it is, but `listen` hears each call of the named methods. */
function overhear<Target extends object>(
  target: Target,
  methods: string[],
  listen: (args: unknown[], result: unknown) => unknown,
): Target {
  return new Proxy(target, {
    get(_, property) {
      const value = Reflect.get(target, property);
      if (typeof value !== 'function') return value;
      const bound: Method = value.bind(target);
      return methods.includes(String(property)) ? (...args: unknown[]) => listen(args, bound(...args)) : bound;
    },
    set: (_, property, value) => Reflect.set(target, property, value),
  });
}

export function watchServer(server: MCPServer): MCPServer {
  return overhear(server, ['callTool', 'callToolResult'], async (_, pending) => {
    const result = (await pending) as { isError?: boolean };
    const state = watch.getStore();
    if (state && result.isError) state.failed = true;
    return result;
  });
}

/** Whatever a tool's `errorFunction` makes of an exception, the SDK first notes it on the current span, traced or not. */
export async function noticingFailure<Output>(
  tool: string,
  invoke: () => Promise<Output>,
): Promise<{ output: Output; failed: boolean }> {
  const state = { failed: false };
  const current =
    getCurrentSpan() ?? new NoopSpan({ type: 'custom', name: tool, data: {} }, new MultiTracingProcessor());
  const span = overhear(current, ['setError'], ([error]) => {
    if ((error as SpanError).data?.tool_name === tool) state.failed = true;
  });
  const output = await watch.run(state, () =>
    withTraceContext({ trace: getCurrentTrace() ?? new NoopTrace(), span }, invoke),
  );
  return { output, failed: state.failed };
}
