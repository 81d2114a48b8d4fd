import { objectIn } from './fields.ts';
import { flatSpans } from './flat-spans.ts';
import type { TraceFormat } from './trace-format.ts';

/** What `ReadableSpan.to_json()` writes, and so the console exporter and Monocle's files: one spelling of a flat dump. */
export const pythonSdk: TraceFormat = {
  format: 'python-sdk',
  description: 'span dumps of the OpenTelemetry Python SDK',
  recognises: (value) => 'span_id' in objectIn(objectIn(value).context),
  spansOf: flatSpans.spansOf,
};
