// LangChain's callbacks trace runnables, not agents, and call any runnable with "agent" in its name one.
// The graph's own metadata tells better.
import type { Span } from '../../protocol/span.ts';
import { objectIn } from '../traces/fields.ts';
import { contentOf } from './content.ts';
import type { SpanNode } from './tree.ts';
import { decoded } from './values.ts';

/** A graph with such a node is one agent's loop of thinking and acting. */
const MODEL_NODE = /^(?:agent|model|model_request|call_model|callModel|llm|llm_call|chatbot|assistant)$/;

/** The node of a graph in which a span ran. */
function graphNodeOf({ attributes }: Span): unknown {
  const metadata = attributes.metadata ?? attributes['langfuse.observation.metadata'];
  if (typeof metadata === 'string') return /"langgraph_node":\s*"([^"]*)"/.exec(metadata)?.[1];
  return (
    objectIn(metadata).langgraph_node ??
    attributes['langfuse.observation.metadata.langgraph_node'] ??
    attributes['traceloop.association.properties.langgraph_node']
  );
}

const runnableOf = ({ name }: Span): string => name.replace(/^execute_task |\.task$/g, '');

function answersToolCall(span: Span): boolean {
  const output = objectIn(decoded(contentOf(span, 'output', true)));
  return objectIn(output.kwargs ?? output).tool_call_id !== undefined;
}

/** Corrects the roles of a graph's spans, and returns the names of the nodes that are agents. */
export function recastGraphs(nodes: SpanNode[]): Map<SpanNode, string> {
  const steps = new Set<SpanNode>();
  for (const node of nodes) {
    const step = graphNodeOf(node.span);
    if (step === undefined) continue;
    if (node.role === 'agent') node.role = 'other';
    if (node.role !== 'other') continue;
    if (step === runnableOf(node.span)) steps.add(node);
    // Older Langfuse SDKs have no type for tools.
    else if (step === 'tools' && node.children.length === 0 && answersToolCall(node.span)) node.role = 'tool';
  }
  const names = new Map<SpanNode, string>();
  if (steps.size === 0) return names;

  const loops = new Set([...steps].filter(({ span }) => MODEL_NODE.test(runnableOf(span))).map(({ parent }) => parent));
  const thinking = new Set<SpanNode | undefined>();
  for (const node of nodes.toReversed()) if (node.role === 'model' || thinking.has(node)) thinking.add(node.parent);
  for (const step of steps) {
    if (loops.has(step.parent) || !thinking.has(step)) continue;
    if (step.parent && !names.has(step.parent)) step.parent.role = 'other';
    step.role = 'agent';
    names.set(step, runnableOf(step.span));
  }
  for (const graph of loops) if (graph && graph.role === 'other') graph.role = 'agent';
  return names;
}
