// One call of a tool, as its span recorded it.
import { isJsonObject, type JsonObject } from '../../protocol/fields.ts';
import type { Span } from '../../protocol/span.ts';
import { listIn, objectIn, textIn } from '../traces/fields.ts';
import { contentOf } from './content.ts';
import { type Transfer, transferOf } from './handoff-tools.ts';
import { toolNameOf } from './roles.ts';
import type { SpanNode } from './tree.ts';
import { decoded, decodedArguments } from './values.ts';

export type Call = {
  node: SpanNode;
  tool: string;
  args: unknown;
  output: unknown;
  ok: boolean;
  transfer?: Transfer;
  unanswered?: boolean;
};

/** The one part of the one message in which some instrumentations wrap a call or its result. */
function lonePart(value: unknown): JsonObject {
  return Array.isArray(value) && value.length === 1 ? objectIn(listIn(objectIn(value[0]).parts)[0]) : {};
}

/** OpenInference means `tool.parameters` for a tool's schema, and some instrumentations put the arguments there. */
function statedArgumentsOf({ attributes }: Span): unknown {
  const parameters = decoded(attributes['tool.parameters']);
  const isSchema = [parameters, ...Object.values(objectIn(parameters))].some((part) => 'type' in objectIn(part));
  return attributes['tool_call.function.arguments'] ?? (isSchema ? undefined : parameters);
}

function argumentsOf(span: Span): unknown {
  const args = decodedArguments(contentOf(span, 'input', true) ?? statedArgumentsOf(span));
  if (!isJsonObject(args)) return decodedArguments(lonePart(args).arguments) ?? args;
  // OpenLLMetry records LangChain's whole callback, and decorators record a Python call.
  if ('input_str' in args) return args.inputs ?? decodedArguments(args.input_str);
  // OpenInference records CrewAI's whole tool usage.
  if ('tool_string' in args) return objectIn(args.calling).arguments ?? args;
  if (!Array.isArray(args.args) || !isJsonObject(args.kwargs)) return args;
  return args.args.length > 0 ? { args: args.args, ...args.kwargs } : args.kwargs;
}

/** The result without its wrapping, and whether the wrapping says that the call failed. */
function resultOf(span: Span): { output: unknown; failed: boolean } {
  const whole = decoded(contentOf(span, 'output', true));
  const outer = objectIn(whole);
  const wrapped = isJsonObject(outer.output) ? outer.output : outer;
  const message = objectIn(wrapped.kwargs ?? wrapped.data ?? wrapped);
  if (message.tool_call_id !== undefined) return { output: message.content, failed: message.status === 'error' };
  return { output: lonePart(whole).response ?? whole, failed: outer.isError === true || outer.is_error === true };
}

export function hasFailed({ status, attributes }: Span): boolean {
  return (
    status.code === 'error' ||
    attributes['error.type'] !== undefined ||
    attributes['gen_ai.tool.status'] === 'error' ||
    attributes['langfuse.observation.level'] === 'ERROR'
  );
}

function errorOf({ status, events, attributes }: Span): string | undefined {
  const exception = events.find(({ name }) => name === 'exception')?.attributes['exception.message'];
  return status.message ?? textIn(exception) ?? textIn(attributes['error.type']);
}

export function callOf(node: SpanNode): Call {
  const { span } = node;
  const tool = toolNameOf(span);
  const args = argumentsOf(span);
  const { output, failed } = resultOf(span);
  const ok = !failed && !hasFailed(span);
  return {
    node,
    tool,
    args,
    output: ok ? output : (output ?? errorOf(span)),
    ok,
    transfer: transferOf(tool, objectIn(args)),
  };
}
