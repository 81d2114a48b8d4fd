// Where each convention records what went into a span and what came out.
import type { JsonObject } from '../../protocol/fields.ts';
import type { Attributes, Span } from '../../protocol/span.ts';

export type Side = 'input' | 'output';

/** Each attribute for input, beside its fellow for output. */
const PAIRS: [input: string, output: string][] = [
  ['gen_ai.tool.call.arguments', 'gen_ai.tool.call.result'],
  ['gcp.vertex.agent.tool_call_args', 'gcp.vertex.agent.tool_response'],
  ['gen_ai.input.messages', 'gen_ai.output.messages'],
  ['input.value', 'output.value'],
  ['langfuse.observation.input', 'langfuse.observation.output'],
  ['gcp.vertex.agent.llm_request', 'gcp.vertex.agent.llm_response'],
  ['traceloop.entity.input', 'traceloop.entity.output'],
  ['tool_arguments', 'tool_response'],
  ['gen_ai.tool.input', 'gen_ai.tool.output'],
  ['gen_ai.tool.arguments', 'gen_ai.tool.result'],
  ['tool.arguments', 'tool.result'],
  ['tool.input', 'tool.output'],
  ['ai.toolCall.args', 'ai.toolCall.result'],
  ['ai.prompt.messages', 'ai.response.text'],
  ['ai.prompt', 'ai.response.object'],
  ['pydantic_ai.all_messages', 'final_result'],
  ['all_messages_events', 'pydantic_ai.all_messages'],
  ['gen_ai.prompt', 'gen_ai.completion'],
];
const KEYS = { input: PAIRS.map(([input]) => input), output: PAIRS.map(([, output]) => output) };

const FLAT_MESSAGE = {
  input: /^(?:llm\.input_messages|gen_ai\.prompt)\.(\d+)\.(?:message\.)?(.+)$/,
  output: /^(?:llm\.output_messages|gen_ai\.completion)\.(\d+)\.(?:message\.)?(.+)$/,
};
const FLAT_TEXT = /^content(?:\.\d+)?$|^contents\.\d+\.message_content\.text$/;
const FLAT_CALL = /^tool_calls\.(\d+)\.(?:tool_call\.)?(?:function\.)?(id|name|arguments)$/;

/** What instrumentations write in place of content that they were told to leave out. */
const isRecorded = (value: unknown): boolean =>
  value != null && value !== '' && value !== '__REDACTED__' && value !== '<elided>';

function inAttributes(attributes: Attributes, side: Side): unknown {
  for (const key of KEYS[side]) {
    const value = attributes[key];
    if (isRecorded(value) && !(value === '{}' && key.startsWith('gcp.vertex.agent.llm'))) return value;
  }
  return undefined;
}

type FlatMessage = { role?: unknown; tool_call_id?: unknown; content: unknown[]; tool_calls: JsonObject[] };

const inOrder = new Intl.Collator('en', { numeric: true }).compare;

/** Messages that were spread over numbered attributes, such as `gen_ai.prompt.0.content`. */
function inNumberedAttributes(attributes: Attributes, side: Side): unknown {
  const messages = new Map<string, FlatMessage>();
  const calls = new Map<string, JsonObject>();
  const keys = Object.keys(attributes).filter((key) => FLAT_MESSAGE[side].test(key) && isRecorded(attributes[key]));
  for (const key of keys.sort(inOrder)) {
    const [, index = '', field = ''] = FLAT_MESSAGE[side].exec(key) ?? [];
    const value = attributes[key];
    const message = messages.get(index) ?? { content: [], tool_calls: [] };
    messages.set(index, message);
    if (field === 'role' || field === 'tool_call_id') message[field] = value;
    // A text may be there twice: whole, and as the only part.
    else if (FLAT_TEXT.test(field) && message.content[0] !== value) message.content.push(value);
    const [, number, part] = FLAT_CALL.exec(field) ?? [];
    if (!part) continue;
    const call = calls.get(`${index}.${number}`) ?? {};
    if (!calls.has(`${index}.${number}`)) message.tool_calls.push(call);
    calls.set(`${index}.${number}`, Object.assign(call, { [part]: value }));
  }
  return messages.size > 0 ? [...messages.values()] : undefined;
}

const MESSAGE_EVENT = { input: /^gen_ai\.(user|assistant|tool)\.message$/, output: /^gen_ai\.(choice)$/ };

function inEvents({ events }: Span, side: Side, isTool: boolean): unknown {
  const messages: JsonObject[] = [];
  for (const { name, attributes } of events) {
    const monocle = name === `data.${side}` ? (attributes[side] ?? attributes.response) : undefined;
    const whole = monocle ?? inAttributes(attributes, side);
    if (isRecorded(whole)) return whole;
    const role = MESSAGE_EVENT[side].exec(name)?.[1];
    const content = attributes.content ?? attributes.message ?? attributes['gen_ai.event.content'];
    if (!role || !isRecorded(content)) continue;
    if (isTool) return content;
    messages.push({ role: role === 'choice' ? 'assistant' : role, encoded: content });
  }
  return messages.length > 0 ? messages : undefined;
}

/** What a span recorded on one side. Undefined if it recorded nothing. */
export function contentOf(span: Span, side: Side, isTool: boolean): unknown {
  return (
    inAttributes(span.attributes, side) ?? inEvents(span, side, isTool) ?? inNumberedAttributes(span.attributes, side)
  );
}

/** As `contentOf`, for a model. Numbered messages come first, since `input.value` is then in the provider's own form. */
export function messagesOfModel(span: Span, side: Side): unknown {
  const { attributes } = span;
  const isNumbered = attributes[`llm.${side}_messages.0.message.role`] !== undefined;
  return isNumbered ? inNumberedAttributes(attributes, side) : contentOf(span, side, false);
}
