import { Ajv2020 } from 'ajv/dist/2020.js';
import { expect, test } from 'vitest';
import { ROUTES } from './routes/index.ts';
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
  const ids = { events: 'first-plan', requests: request.id, agents: 'planner' };
  const reads = ROUTES.filter(
    ({ method, path }) =>
      method === 'GET' && (!path.includes('{id}') || Object.keys(ids).some((list) => path.includes(`${list}/{id}`))),
  );
  for (const { path } of reads) {
    const answer = await admin.ok(
      'GET',
      path.replace('{task}', task.id).replace(/(\w+)\/\{id\}/, (_, list) => `${list}/${ids[list]}`),
    );
    expect(errorsOf(paths[path].get.responses[200], answer), path).toEqual([]);
  }
});
