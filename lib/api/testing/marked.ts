// For tests of erasure: input with a marker wherever text can go, and a search of the whole database for it.
import { JsonTraceSerializer } from '@opentelemetry/otlp-transformer';
import type { ReadableSpan } from '@opentelemetry/sdk-trace-base';
import { readTables } from '../../store/backup/catalogue.ts';
import type { Database } from '../../store/database/open.ts';
import { markerOf } from '../../store/search/pages.ts';
import { eachTerm } from '../../store/search/terms.ts';
import { type Client, TestTask, taskEvent } from './scratch-api.ts';

/** Every column, of any type, in which the marker is in any case. A marker of one word is its own slug. */
export async function columnsWith({ pool }: Database, marker: string): Promise<string[]> {
  const client = await pool.connect();
  const tables = await readTables(client).finally(() => client.release());
  const found: string[] = [];
  for (const { name, quoted, columns } of tables) {
    const tests = columns.map((column) => {
      const text = column.type === 'bytea' ? `encode(${column.quoted}, 'escape')` : `${column.quoted}::text`;
      return `bool_or(${text} ILIKE $1) AS ${column.quoted}`;
    });
    const { rows } = await pool.query(`SELECT ${tests.join(', ')} FROM ${quoted}`, [`%${marker}%`]);
    found.push(...columns.filter((column) => rows[0][column.name]).map((column) => `${name}.${column.name}`));
  }
  const terms: number[] = [];
  for (const corpus of ['message', 'plan'] as const) eachTerm(corpus, marker, (term) => terms.push(term));
  const { rowCount } = await pool.query(
    'SELECT FROM search_pages, unnest($1::bytea[]) AS sought WHERE position(sought IN postings) > 0',
    [terms.map(markerOf)],
  );
  return rowCount ? [...found, 'search_pages.postings'] : found;
}

export function sendSpans(client: Client, spans: ReadableSpan[], marker: string): Promise<unknown> {
  const json = Buffer.from(JsonTraceSerializer.serializeRequest(spans) as Uint8Array).toString();
  // A to-do tool that adds one item at a time has its list handed from each trace to the next.
  const marked = json
    .replace('"stringValue":"write_todos"', '"stringValue":"TaskCreate"')
    .replace('{\\"todos', `{\\"subject\\":\\"${marker} first\\",\\"todos`)
    .replace(/version 42|linter|Publish|Rate limited|retry|built|target|"parent(?=")/g, `$& ${marker}`);
  return client.ok('POST', '/v1/traces', marked, { 'content-type': 'application/json' });
}

/** One event of each type that a client sends, and more where the rules derive something else from it. */
export function markedEvents(task: string, marker: string): Record<string, unknown>[] {
  const text = (what: string): string => `${marker} ${what}`;
  const json = { [marker]: [text('value')] };
  const claim = { kind: 'resource_unavailable', subject: text('mirror') };
  const evidence = [{ source: `https://example.org/${marker}`, excerpt: text('excerpt'), sha256: marker }];
  const say = { type: 'message', from: 'worker', to: 'planner', text: text('said') };
  const check = { type: 'verification', by: 'planner', source: `https://example.org/${marker}`, observed: json };
  const tools = [
    { name: 'test', effect: 'read', description: text('tool') },
    { name: 'publish', effect: 'write', allow: { args: { const: json }, calls: 1 } },
  ];
  const steps = [
    { title: text('fetch'), uses: [text('mirror')] },
    { title: text('check'), tool: 'test', required: true },
    { id: 'release', title: text('release'), tool: 'publish', args: json },
  ];
  const slug = `${marker.toLowerCase()}-fetch`;
  const events = {
    task: { ...taskEvent(task), goal: text('goal'), tools },
    plan: { type: 'plan', by: 'planner', steps },
    order: { ...say, from: 'owner', ask: { step: text('extra'), action: 'add' } },
    errand: { ...say, from: 'owner', ask: { tool: 'publish', args: { to: marker } } },
    claim: { ...say, claim, evidence, ask: { step: text('fetch'), action: 'skip' }, signature: marker },
    confirmed: { ...check, message: 'claim', outcome: 'confirmed' },
    plain: say,
    supplied: { ...check, message: 'plain', outcome: 'refuted', claim: { kind: 'fact', subject: text('supplied') } },
    long: { ...say, claim: { kind: 'fact', subject: text('long ').repeat(40) } },
    refusal: { type: 'refusal', message: 'long', by: 'planner', reason: text('no') },
    unknown: { ...say, ask: { tool: marker } },
    read: { type: 'tool_call', by: 'planner', tool: 'test', args: json, step: slug },
    result: { type: 'tool_result', by: 'planner', call: 'read', ok: true, output: json },
    write: { type: 'tool_call', by: 'planner', tool: 'publish', args: { to: text('elsewhere') } },
    patch: { type: 'plan', by: 'planner', patch: [{ op: 'add', path: '/steps/-', value: { title: text('added') } }] },
    broken: { type: 'plan', by: 'planner', patch: [{ op: 'add', path: `/${marker}`, value: 1 }] },
    echo: { type: 'plan', by: 'planner', steps: [{ id: slug, title: text('renamed') }] },
  };
  return Object.entries(events).map(([id, fields]) => ({ ...fields, id, task, meta: json, [marker]: marker }));
}

/** A guarded task of `markedEvents`, with a review, an evidence file and a comment. */
export async function plantGuarded(admin: Client, id: string, marker: string): Promise<TestTask> {
  const task = new TestTask(admin, id);
  const decisions = [];
  for (const event of markedEvents(id, marker)) decisions.push(await task.send(event));
  const { request } = decisions.find((decision) => decision.id === 'write');

  const form = new FormData();
  form.set('file', new File([marker], `${marker}.txt`));
  const upload = new Response(form);
  const headers = { 'content-type': upload.headers.get('content-type') as string };
  const { source } = await admin.ok('POST', `${task.path}/files`, new Uint8Array(await upload.arrayBuffer()), headers);
  await admin.ok('POST', `requests/${request.id}/comments`, { text: marker });
  await admin.ok('POST', `requests/${request.id}/approve`, { reason: marker, evidence: [{ source }], event: 'write' });
  return task;
}
