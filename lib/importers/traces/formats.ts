import { flatSpans } from './flat-spans.ts';
import { jaeger } from './jaeger.ts';
import { langfuse } from './langfuse.ts';
import { otlpJson } from './otlp-json.ts';
import { pythonSdk } from './python-sdk.ts';
import { tempo } from './tempo.ts';
import type { TraceFormat } from './trace-format.ts';

export type { TraceFormat };

/** The first that recognises a value reads it. Flat dumps come last, since they ask the least of one. */
export const TRACE_FORMATS: readonly TraceFormat[] = [otlpJson, tempo, jaeger, langfuse, pythonSdk, flatSpans];
