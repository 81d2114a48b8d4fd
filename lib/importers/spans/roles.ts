// What a span is the record of, in each convention.
import type { Attributes, Span } from '../../protocol/span.ts';
import { textIn } from '../traces/fields.ts';

export type Role = 'agent' | 'tool' | 'model' | 'handoff' | 'other';

const roles = (named: Record<string, Role>): Map<string, Role> => new Map(Object.entries(named));
const PLAIN = roles({ agent: 'agent', tool: 'tool', llm: 'model', generation: 'model', retriever: 'tool' });

/** The attributes that state a role. The first with a value that is listed here decides. */
const STATED: [attribute: string, values: Map<string, Role>][] = [
  [
    'gen_ai.operation.name',
    roles({
      invoke_agent: 'agent',
      execute_tool: 'tool',
      chat: 'model',
      generate_content: 'model',
      text_completion: 'model',
      agent_handoff: 'handoff',
      handoff: 'handoff',
      create_agent: 'other',
      invoke_workflow: 'other',
      embeddings: 'other',
    }),
  ],
  ['openinference.span.kind', PLAIN],
  [
    'span.type',
    roles({
      'agentic.invocation': 'agent',
      'agentic.tool.invocation': 'tool',
      'agentic.mcp.invocation': 'tool',
      'agentic.delegation': 'handoff',
      inference: 'model',
      'inference.framework': 'model',
    }),
  ],
  [
    'ai.operationId',
    roles({
      'ai.generatetext': 'agent',
      'ai.streamtext': 'agent',
      'ai.generateobject': 'agent',
      'ai.streamobject': 'agent',
      'ai.toolcall': 'tool',
    }),
  ],
  ['traceloop.span.kind', PLAIN],
  ['langfuse.observation.type', PLAIN],
];

/** Older instrumentations state no operation, and are known by what they record. */
const IMPLIED: [attribute: string, role: Role][] = [
  ['gen_ai.tool.name', 'tool'],
  ['pydantic_ai.all_messages', 'agent'],
  ['all_messages_events', 'agent'],
  ['gen_ai.prompt.0.role', 'model'],
  ['gcp.vertex.agent.llm_request', 'model'],
  ['llm.request.type', 'model'],
  ['gen_ai.request.model', 'model'],
];

const HANDOFF_NAME = /^handoff(?::| from)? (?:(.{1,200}?) )??(?:to|->|→) (.+)$/i;

export function roleOf({ name, attributes }: Span): Role {
  if (attributes['gen_ai.handoff.to_agent'] !== undefined || HANDOFF_NAME.test(name)) return 'handoff';
  // ADK sums up parallel calls in one more span, beside each call's own.
  if (name.startsWith('execute_tool (merged')) return 'other';
  for (const [attribute, values] of STATED) {
    const value = attributes[attribute];
    const role = typeof value === 'string' && values.get(value.toLowerCase());
    if (role) return role;
  }
  if (name.startsWith('invoke_agent ')) return 'agent';
  if (name.startsWith('execute_tool ')) return 'tool';
  return IMPLIED.find(([attribute]) => attributes[attribute] !== undefined)?.[1] ?? 'other';
}

function firstText(attributes: Attributes, keys: string[]): string | undefined {
  for (const key of keys) {
    const text = textIn(attributes[key])?.trim();
    if (text) return text;
  }
  return undefined;
}

const AGENT_KEYS = ['gen_ai.agent.name', 'agent.name', 'agent_name'];
const OWN_KEYS = ['entity.1.name', 'traceloop.entity.name'];
const AGENT_SPAN_KEYS = [...AGENT_KEYS, ...OWN_KEYS, 'graph.node.id', 'ai.telemetry.functionId', 'gen_ai.agent.id'];
const TOOL_KEYS = ['gen_ai.tool.name', 'tool.name', 'ai.toolCall.name', ...OWN_KEYS];

/** The name that an agent's span gives it outright. */
export function statedAgentOf({ name, attributes }: Span): string | undefined {
  const inName = /^(?:invoke_agent (.+)|agent_run \[(.+)\])$/s.exec(name);
  return firstText(attributes, AGENT_KEYS) ?? inName?.[1] ?? inName?.[2] ?? firstText(attributes, AGENT_SPAN_KEYS);
}

/** The span's own name without the method that was traced, unless it names nothing but the method. */
export function impliedAgentOf({ name }: Span): string | undefined {
  if (/^(?:invoke_agent|agent run|ai\.\w+|LangGraph)$/.test(name)) return undefined;
  return name.replace(/\.(?:run|agent|query|receive_response|_execute_core)$/, '').trim() || undefined;
}

/** smolagents names a managed agent in its task, which is the first message after any system prompt. */
function managedAgentIn(attributes: Attributes): string | undefined {
  const prompts = [0, 1].flatMap((index) =>
    ['content', 'contents.0.message_content.text'].map(
      (field) => attributes[`llm.input_messages.${index}.message.${field}`],
    ),
  );
  return /^You're a helpful agent named '(\w{1,200})'\.\nYou have been submitted/m.exec(
    prompts.filter(textIn).join('\n'),
  )?.[1];
}

/** The agent that a tool's or a model's span says it ran for. */
export function ownerOf({ attributes }: Span): string | undefined {
  const monocle = textIn(attributes['entity.2.type'])?.startsWith('agent') && textIn(attributes['entity.2.name']);
  return monocle || firstText(attributes, AGENT_KEYS) || managedAgentIn(attributes);
}

/** The agent that an agent's span says it took over from. */
export function predecessorOf({ attributes }: Span): string | undefined {
  const inGraph = attributes['graph.node.id'] === attributes['agent.name'];
  return firstText(attributes, inGraph ? ['entity.1.from_agent', 'graph.node.parent_id'] : ['entity.1.from_agent']);
}

export function toolNameOf({ name, attributes }: Span): string {
  return firstText(attributes, TOOL_KEYS) ?? (name.replace(/^execute_tool |\.tool$/g, '') || 'tool');
}

export function handoffEndsOf({ name, attributes }: Span): { from?: string; to?: string } {
  const [, from, to] = HANDOFF_NAME.exec(name) ?? [];
  return {
    from: firstText(attributes, ['gen_ai.handoff.from_agent', 'entity.1.from_agent']) ?? from,
    to: firstText(attributes, ['gen_ai.handoff.to_agent', 'entity.1.to_agent']) ?? to,
  };
}

/** Frameworks spell one agent's name in several ways: `Math Tutor` is `math_tutor` in the name of a tool. */
export const nameKey = (name: string): string => name.toLowerCase().replace(/[\s_-]+/g, '') || name;
