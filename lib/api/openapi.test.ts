import { JsonTraceSerializer } from '@opentelemetry/otlp-transformer';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { expect, test } from 'vitest';
import { ROUTES } from './routes/index.ts';
import { recordAgentRun } from './testing/agent-run.ts';
import { note, REVIEW, setUpScratchApi, taskEvent } from './testing/scratch-api.ts';

const { admin } = setUpScratchApi();

async function validator() {
  const document = await admin.ok('GET', '/api/openapi.json');
  const ajv = new Ajv2020({ strict: false, validateFormats: false });
  const errorsOf = ({ content }, value) => {
    const validate = ajv.compile({ ...content['application/json'].schema, components: document.components });
    return validate(value) ? [] : validate.errors;
  };
  return { paths: document.paths, errorsOf };
}

test('the document lists every route with its path parameters', async () => {
  const { paths } = await validator();
  for (const { method, path } of ROUTES) {
    const inPath = paths[path][method.toLowerCase()].parameters.filter(
      (parameter) => parameter.in === 'path' && parameter.required,
    );
    expect(inPath.map(({ name }) => `{${name}}`)).toEqual(path.match(/\{\w+\}/g) ?? []);
  }
});

test('the document takes the events that the guard takes, and refuses the ones that it refuses', async () => {
  const { paths, errorsOf } = await validator();
  const { requestBody } = paths['/api/v1/guard'].post;
  for (const event of [taskEvent('t'), note('t', 'm', { ask: { tool: 'test', args: {} }, relays: ['a'] })])
    expect(errorsOf(requestBody, event)).toEqual([]);
  for (const fields of [{ to: undefined }, { relays: [1] }, { ask: { tool: 'test', args: 1 } }, { trust: 'total' }]) {
    expect(errorsOf(requestBody, JSON.parse(JSON.stringify(note('t', 'm', fields))))).not.toEqual([]);
  }
});

test('real answers fit the document', async () => {
  const { paths, errorsOf } = await validator();
  const task = await admin.openTask();
  const request = await task.exhaust();
  await task.send({ type: 'plan', by: 'planner', steps: [] });
  await admin.ok('POST', `requests/${request.id}/reopen`, REVIEW);
  await admin.as('viewer');
  const [span] = recordAgentRun({ session: task.id }).slice(-1);
  const { traceId, spanId } = span.spanContext();
  await admin.ok('POST', '/v1/traces', JsonTraceSerializer.serializeRequest([span]), {
    'content-type': 'application/json',
  });
  const known = {
    'tasks/{task}': `tasks/${task.id}`,
    'events/{id}': 'events/first-plan',
    'requests/{id}': `requests/${request.id}`,
    'agents/{id}': 'agents/planner',
    '{trace}/{span}': `${traceId}/${spanId}`,
  };
  for (const { method, path } of ROUTES) {
    const filled = Object.entries(known).reduce((some, [part, value]) => some.replace(part, value), path);
    if (method !== 'GET' || filled.includes('{')) continue;
    expect(errorsOf(paths[path].get.responses[200], await admin.ok('GET', filled)), path).toEqual([]);
  }
});
