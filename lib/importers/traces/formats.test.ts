import { expect, test } from 'vitest';
import { parseStoredJson } from '../../protocol/json-value.ts';
import { TRACE_FORMATS } from './formats.ts';
import { spansOfOtlpJson } from './otlp-json.ts';
import { instantOf } from './times.ts';

const TRACE = '0af7651916cd43dd8448eb211c80319c';
const SPAN = '00f067aa0ba902b7';
const START = 1800000000123456000n;
const base64 = (hex) => Buffer.from(hex, 'hex').toString('base64');

function read(value) {
  const parsed = parseStoredJson(JSON.stringify(value).replaceAll('"BIG"', String(START)));
  const format = TRACE_FORMATS.find(({ recognises }) => recognises(parsed));
  return { format: format?.format, spans: [...(format?.spansOf(parsed) ?? [])] };
}

const tags = [{ key: 'n', value: { intValue: '7' } }];
const otlp = {
  traceId: TRACE.toUpperCase(),
  spanId: SPAN,
  name: 'x',
  startTimeUnixNano: 'BIG',
  attributes: tags,
  status: { code: 2 },
};
const snake = {
  trace_id: base64(TRACE),
  span_id: base64(SPAN),
  name: 'x',
  start_time_unix_nano: `${START}`,
  attributes: tags,
  status: { code: 'STATUS_CODE_ERROR' },
};
const request = (...spans) => ({ resourceSpans: [{ scopeSpans: [{ spans }] }] });
const jaeger = {
  traceID: TRACE.slice(1),
  spanID: SPAN.slice(2),
  operationName: 'x',
  startTime: 1800000000123456,
  tags: [
    { key: 'n', value: 7 },
    { key: 'error', value: true },
  ],
};
const observation = {
  id: SPAN,
  traceId: TRACE,
  type: 'SPAN',
  name: 'x',
  startTime: '2027-01-15T08:00:00.123456Z',
  level: 'ERROR',
  metadata: '{"attributes":{"n":7}}',
};
const dumped = { name: 'x', attributes: { n: 7 }, status: { status_code: 'ERROR' } };

test.each([
  ['otlp-json', request(otlp)],
  ['otlp-json', { resource_spans: [{ scope_spans: [{ spans: [snake] }] }] }],
  ['otlp-json', { result: request(otlp) }],
  ['tempo', { batches: [{ instrumentationLibrarySpans: [{ spans: [otlp] }] }] }],
  ['tempo', { trace: request(otlp) }],
  ['jaeger', { data: [{ spans: [jaeger] }] }],
  [
    'python-sdk',
    { ...dumped, context: { trace_id: `0x${TRACE}`, span_id: `0x${SPAN}` }, start_time: '2027-01-15T08:00:00.123456Z' },
  ],
  ['flat-spans', { ...dumped, trace_id: TRACE, span_id: SPAN, start_time: 'BIG' }],
  ['flat-spans', { spans: [{ ...dumped, traceId: TRACE, id: SPAN, timestamp: 1800000000123456, duration: 5 }] }],
  [
    'langfuse',
    { trace: { id: TRACE, observations: [{ ...observation, metadata: '{}' }] }, observations: [observation] },
  ],
  ['langfuse', { id: TRACE, observations: [observation] }],
  ['langfuse', { data: [observation], meta: {} }],
])('%s gives the same span (%#)', (format, value) => {
  const span = {
    traceId: TRACE,
    spanId: SPAN,
    name: 'x',
    start: START,
    attributes: { n: 7 },
    status: { code: 'error' },
  };
  expect(read(value)).toMatchObject({ format, spans: [span] });
});

test.each([{ role: 'user', content: 'Hi' }, { type: 'message', id: 'm', task: 't' }, { data: [] }, null])(
  '%j is no trace',
  (value) => {
    expect(read(value).format).toBeUndefined();
  },
);

test('a bad span costs only itself, and says where and why', () => {
  const { spans } = read(
    request(
      { ...otlp, spanId: '0'.repeat(16) },
      { ...otlp, traceId: 'abc' },
      { ...otlp, endTimeUnixNano: '-1' },
      7,
      otlp,
    ),
  );
  const at = (index, reason) => ({
    where: `resourceSpans[0].scopeSpans[0].spans[${index}]`,
    reason: expect.stringContaining(reason),
  });
  expect(spans).toMatchObject([at(0, 'zeros'), at(1, '32 hex'), at(2, 'end time'), at(3, 'object'), { spanId: SPAN }]);
});

test('an OTLP request may be empty, but not of another shape', () => {
  expect([...spansOfOtlpJson({ unknown: 1 })]).toEqual([]);
  expect(() => spansOfOtlpJson([])).toThrow('JSON object');
  expect(() => spansOfOtlpJson({ resourceSpans: [{ scopeSpans: {} }] })).toThrow('resourceSpans[0].scopeSpans');
});

test('every kind of attribute is kept', () => {
  const values = [
    { intValue: '9007199254740993' },
    { boolValue: false },
    { doubleValue: 'NaN' },
    { bytesValue: 'AQ==' },
    {},
    { kvlistValue: { values: tags } },
  ];
  const [span] = read(
    request({ ...otlp, attributes: [{ key: '__proto__', value: { arrayValue: { values } } }] }),
  ).spans;
  expect(Object.entries(span.attributes)).toEqual([
    ['__proto__', [{ $number: '9007199254740993' }, false, 'NaN', 'AQ==', null, { n: 7 }]],
  ]);
});

test("a log record does not take its span's place", () => {
  expect(read({ traceId: TRACE, spanId: SPAN, body: {} }).spans).toMatchObject([
    { reason: expect.stringContaining('log record') },
  ]);
});

test.each([
  '2027-01-15 08:00:00.123456',
  '2027-01-15T09:00:00.123456+0100',
  '1/15/2027 8:00:00.123456 AM',
  '1800000000.123456',
  1800000000123.456,
  [[1800000000, 123456000]],
])('%j is read exactly, whatever the zone of the machine', (time) =>
  expect(instantOf(time.flat?.() ?? time, 'time')).toBe(START),
);

test('a date that could be read both ways is refused', () => {
  expect(() => instantOf('03/04/2027 08:00', 'time')).toThrow('day or the month first');
});

test.each(['STATUS_CODE_ERROR', 'StatusCode.ERROR', ' Error. ', '2'])('the status %j is a failure', (status) => {
  expect(read({ trace_id: TRACE, span_id: SPAN, start_time: 1, status }).spans[0].status.code).toBe('error');
});
