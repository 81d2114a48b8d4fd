// Langfuse's observations become spans with the attributes that its own SDKs send over OTLP.
import { isJsonObject, type JsonObject } from '../../protocol/fields.ts';
import type { Attributes, InstrumentationScope, Resource, Skipped, Span } from '../../protocol/span.ts';
import { decoded } from '../spans/values.ts';
import { listIn, looseId, objectIn, required, spanObject, statusOf, textIn } from './fields.ts';
import { instantOf } from './times.ts';
import { spanOrSkipped, type TraceFormat } from './trace-format.ts';

const SCOPE: InstrumentationScope = { name: 'langfuse', attributes: {} };

const known = (attributes: Attributes): Attributes =>
  Object.fromEntries(Object.entries(attributes).filter(([, value]) => value != null));

/** What is said of the whole trace is shared by its spans, as a resource is. */
function resourceOf(trace: JsonObject): Resource {
  const { resourceAttributes } = objectIn(decoded(trace.metadata));
  const attributes = known({
    ...objectIn(resourceAttributes),
    'session.id': trace.sessionId ?? trace.session_id,
    'user.id': trace.userId ?? trace.user_id,
    'langfuse.environment': trace.environment,
    'langfuse.release': trace.release,
    'langfuse.trace.name': trace.name,
    'langfuse.trace.tags': listIn(trace.tags).length > 0 ? trace.tags : null,
  });
  return { attributes };
}

/** The trace's content can be of any size, so only the span that starts first carries it. */
function withContentOf(trace: JsonObject, items: (Span | Skipped)[]): (Span | Skipped)[] {
  const { resourceAttributes: _, ...metadata } = objectIn(decoded(trace.metadata));
  const content = known({
    'langfuse.trace.input': trace.input,
    'langfuse.trace.output': trace.output,
    'langfuse.trace.metadata': Object.keys(metadata).length > 0 ? metadata : null,
  });
  const spans = items.filter((item) => 'spanId' in item);
  const [first] = spans.sort((one, other) => Number(one.start - other.start) || (one.spanId < other.spanId ? -1 : 1));
  if (first) Object.assign(first.attributes, content);
  return items;
}

function spanOf(observation: JsonObject, trace: JsonObject, resource: Resource): Span {
  // An observation that came by OTLP keeps the span's own attributes and scope in its metadata.
  const { attributes, scope, resourceAttributes, ...metadata } = objectIn(decoded(observation.metadata));
  const { name: scopeName, version } = objectIn(decoded(scope));
  const start = instantOf(observation.startTime ?? observation.start_time, 'startTime');
  const end = observation.endTime ?? observation.end_time;
  return {
    traceId: required(looseId(observation.traceId ?? observation.trace_id ?? trace.id), 'traceId'),
    spanId: required(looseId(observation.id), 'id'),
    parentId: looseId(observation.parentObservationId ?? observation.parent_observation_id),
    name: textIn(observation.name) ?? '',
    kind: 'internal',
    start,
    end: end == null ? start : instantOf(end, 'endTime'),
    attributes: {
      ...objectIn(decoded(attributes)),
      ...known({
        'session.id': observation.sessionId ?? observation.session_id,
        'langfuse.observation.type': textIn(observation.type)?.toLowerCase() ?? 'span',
        'langfuse.observation.input': observation.input,
        'langfuse.observation.output': observation.output,
        'langfuse.observation.level': observation.level,
        'langfuse.observation.model.name': observation.model,
        'langfuse.observation.usage_details': observation.usageDetails ?? observation.usage_details,
        'langfuse.observation.cost_details': observation.costDetails ?? observation.cost_details,
        'langfuse.observation.metadata': Object.keys(metadata).length > 0 ? metadata : null,
      }),
    },
    events: [],
    links: [],
    status: statusOf(observation.level, observation.statusMessage ?? observation.status_message),
    resource: trace.id === undefined ? { attributes: objectIn(decoded(resourceAttributes)) } : resource,
    scope: textIn(scopeName) ? { name: scopeName as string, version: textIn(version), attributes: {} } : SCOPE,
  };
}

const isObservation = (value: unknown): boolean =>
  isJsonObject(value) &&
  typeof value.type === 'string' &&
  /^(?:SPAN|GENERATION|EVENT|AGENT|TOOL|CHAIN|RETRIEVER|EVALUATOR|EMBEDDING|GUARDRAIL)$/.test(value.type) &&
  ('startTime' in value || 'start_time' in value);

function isTrace(value: unknown): boolean {
  const { trace, observations, id, timestamp, sessionId, projectId, htmlPath } = objectIn(value);
  if (listIn(observations ?? objectIn(trace).observations).some(isObservation)) return true;
  const own = Array.isArray(observations) || htmlPath !== undefined || (sessionId !== undefined && !!projectId);
  return (own && id !== undefined && timestamp !== undefined) || (isJsonObject(trace) && isTrace(trace));
}

function spansOfTrace(value: JsonObject, path: string): (Span | Skipped)[] {
  const trace = isJsonObject(value.trace) ? value.trace : value;
  const resource = resourceOf(trace);
  // The UI's download lists the observations twice, and only the outer list has their input and output.
  const outer = listIn(value.observations);
  const listed = new Set(outer.map((observation) => objectIn(observation).id));
  const inner = trace === value ? [] : listIn(trace.observations).filter((other) => !listed.has(objectIn(other).id));
  const observations = [...outer, ...inner];
  const read = (observation: unknown, where: string): Span | Skipped =>
    spanOrSkipped(
      () => path + where,
      () => spanOf(spanObject(observation), trace, resource),
    );
  // A list of traces names their observations by id at most. The trace's own input and output still make a run.
  const items = observations.every((observation) => typeof observation === 'string')
    ? [read({ id: trace.id, name: trace.name, startTime: trace.timestamp }, 'trace')]
    : observations.map((observation, index) => read(observation, `observations[${index}]`));
  return withContentOf(trace, items);
}

function* spansOfItem(value: unknown, path: string): Iterable<Span | Skipped> {
  if (!isObservation(value) && isTrace(value)) return yield* spansOfTrace(objectIn(value), path && `${path}.`);
  const where = (): string => path || 'observation';
  yield spanOrSkipped(where, () => spanOf(spanObject(value), {}, { attributes: {} }));
}

const isItem = (value: unknown): boolean => isObservation(value) || isTrace(value);

export const langfuse: TraceFormat = {
  format: 'langfuse',
  description: 'Langfuse exports',
  recognises: (value) => isItem(value) || listIn(objectIn(value).data).some(isItem),
  *spansOf(value) {
    const { data } = objectIn(value);
    if (!Array.isArray(data)) return yield* spansOfItem(value, '');
    for (const [index, item] of data.entries()) yield* spansOfItem(item, `data[${index}]`);
  },
};
