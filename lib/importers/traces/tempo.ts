import { objectIn } from './fields.ts';
import { spansOfResources } from './otlp-json.ts';
import type { TraceFormat } from './trace-format.ts';

/** Grafana's download and version 1 of Tempo's API call OTLP's resources `batches`. Version 2 wraps them in `trace`. */
function resourcesIn(value: unknown): [resources: unknown, field: string] {
  const { batches, trace } = objectIn(value);
  if (batches !== undefined) return [batches, 'batches'];
  const wrapped = objectIn(trace);
  return wrapped.batches ? [wrapped.batches, 'trace.batches'] : [wrapped.resourceSpans, 'trace.resourceSpans'];
}

export const tempo: TraceFormat = {
  format: 'tempo',
  description: 'Tempo exports',
  recognises: (value) => Array.isArray(resourcesIn(value)[0]),
  spansOf: (value) => spansOfResources(...resourcesIn(value)),
};
