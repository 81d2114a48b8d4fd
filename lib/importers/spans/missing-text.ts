import type { Span } from '../../protocol/span.ts';

const GEN_AI =
  'OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=SPAN_ONLY and OTEL_SEMCONV_STABILITY_OPT_IN=gen_ai_latest_experimental';

type Sign = (span: Span) => boolean;

const has =
  (attribute: string): Sign =>
  (span) =>
    span.attributes[attribute] !== undefined;
const from =
  (scope: RegExp): Sign =>
  (span) =>
    scope.test(span.scope.name);

/** Its Python packages share their names with OpenTelemetry's own, whose versions are betas or have few minor numbers. */
const isOpenLlmetry: Sign = ({ attributes, scope }) =>
  attributes['traceloop.span.kind'] !== undefined ||
  scope.name.startsWith('@traceloop/') ||
  (scope.name.startsWith('opentelemetry.instrumentation.') && /^0\.\d\d\.\d+$/.test(scope.version ?? ''));

/** The first sign that fits decides. */
const SETTINGS: [Sign, string][] = [
  [has('openinference.span.kind'), 'OPENINFERENCE_HIDE_INPUTS=false and OPENINFERENCE_HIDE_OUTPUTS=false'],
  [from(/^gcp\.vertex\.agent/), 'ADK_CAPTURE_MESSAGE_CONTENT_IN_SPANS=true'],
  [from(/^pydantic-ai/), 'InstrumentationSettings(include_content=True)'],
  [has('ai.operationId'), 'recordInputs: true and recordOutputs: true in the telemetry options'],
  [isOpenLlmetry, 'TRACELOOP_TRACE_CONTENT=true'],
  [has('monocle_apptrace.version'), 'a Monocle output processor with data.input and data.output events'],
  [from(/^langfuse/), 'capture_input=True and capture_output=True on @observe'],
];

/** The setting with which a span's instrumentation records the text of messages. */
export function settingForText(span: Span): string {
  return SETTINGS.find(([fits]) => fits(span))?.[1] ?? GEN_AI;
}
