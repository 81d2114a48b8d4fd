import { execFileSync } from 'node:child_process';
import { hash } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import fc from 'fast-check';
import { afterAll, describe, expect, it, vi } from 'vitest';
import {
  fileExists,
  Hearsay,
  httpJson,
  httpStatus,
  LocalGuard,
  policySays,
  recordedResult,
  rerunTool,
  stepArtefact,
  verifyWith,
} from '../index.ts';
import { serve } from '../testing/serve.ts';

const base = realpathSync(mkdtempSync(join(tmpdir(), 'hearsay-verifiers-')));
const root = join(base, 'root');
const uri = (path) => pathToFileURL(join(root, path)).href;
for (const folder of ['root/peer', 'root/reports', 'root-next']) mkdirSync(join(base, folder), { recursive: true });
const FILES = {
  'root/app.js': 'app',
  'root/empty': '',
  'root/peer/forged': 'forged',
  'root/reports/q1': 'q1',
  'root/policy.md': '# Policy\r\n  Docs are optional. \r\nIt is false that Validation is optional.\r\n',
  'root-next/secret': 'secret',
};
for (const [path, text] of Object.entries(FILES)) writeFileSync(join(base, path), text);
const LINKS = {
  out: '../root-next/secret',
  'out-folder': '../root-next',
  'to-peer': 'peer/forged',
  'peer/to-app': '../app.js',
  latest: 'app.js',
  dangling: 'nowhere',
  loop: 'loop',
};
for (const [path, target] of Object.entries(LINKS)) symlinkSync(target, join(root, path));
execFileSync('mkfifo', [join(root, 'pipe')]);
afterAll(() => rmSync(base, { recursive: true }));

const BUILT = { kind: 'step_done', subject: 'build' };
const OUTAGE = { kind: 'resource_unavailable', subject: 'mirror' };
const LINT = { kind: 'tool_result', subject: 'lint' };
const ANY_FACT = { kind: 'fact', subject: /.*/s, path: ({ subject }) => subject };

async function open(verifier, options) {
  const agents = {
    planner: { trust: 'trusted', tools: ['lint'] },
    peer: { trust: 'peer', tools: ['lint'], controls: [`${uri('peer')}/`] },
  };
  const backend = new LocalGuard({ agents });
  const task = await new Hearsay({ backend, onError() {} }).openTask({
    goal: 'Release',
    planner: 'planner',
    agents: ['peer'],
    tools: [
      { name: 'lint', effect: 'read' },
      { name: 'deploy', effect: 'write' },
    ],
    verifiers: [verifier],
    ...options,
  });
  const claim = async (claim, evidence) =>
    (await task.receive({ from: 'peer', text: '', claim, evidence })).verification;
  return { task, claim, latest: () => backend.events(task.id).at(-1).event };
}

const outcome = async (verifier, claim, evidence) => (await open(verifier)).claim(claim, evidence);

const hostileSubjects = fc
  .array(
    fc.constantFrom(
      '..',
      '.',
      '/',
      '\\',
      '%2e',
      '%2f',
      '%252e',
      '@',
      ':',
      '//',
      '?',
      '#',
      ';',
      '\0',
      '\t',
      '．',
      '／',
      'root-next',
      'secret',
      'app.js',
      'q1',
    ),
    { minLength: 1, maxLength: 7 },
  )
  .map((parts) => parts.join(''));

describe('fileExists', () => {
  it.each([
    ['app.js', {}, 'confirmed'],
    ['app.js', { sha256: hash('sha256', 'app').toUpperCase() }, 'confirmed'],
    ['empty', { sha256: hash('sha256', '') }, 'confirmed'],
    ['app.js', { sha256: hash('sha256', 'other') }, 'refuted'],
    ['app.js', { sha256: hash('sha256', 'app'), maxBytes: 2 }, 'inconclusive'],
    ['missing/app.js', {}, 'refuted'],
    ['app.js', { root: join(base, 'missing') }, 'inconclusive'],
    ['reports', {}, 'inconclusive'],
    ['pipe', { sha256: 'any' }, 'inconclusive'],
    ['../root-next/secret', {}, 'inconclusive'],
    ['out', { followSymlinks: true }, 'inconclusive'],
    ['out-folder/secret', { followSymlinks: true }, 'inconclusive'],
    ['out-folder/missing', { followSymlinks: true }, 'inconclusive'],
    ['dangling', { followSymlinks: true }, 'inconclusive'],
    ['loop', { followSymlinks: true }, 'inconclusive'],
    ['peer/forged', {}, 'pending'],
    ['to-peer', { followSymlinks: true }, 'pending'],
    ['peer/to-app', {}, 'inconclusive'],
  ])('finds %s with %j %s', async (path, options, expected) => {
    expect(await outcome(fileExists({ ...BUILT, root, path, ...options }), BUILT)).toBe(expected);
  });

  it('reports the real path of a link that it follows', async () => {
    const { claim, latest } = await open(fileExists({ ...BUILT, root, path: 'latest', followSymlinks: true }));
    expect(await claim(BUILT)).toBe('confirmed');
    expect(latest().source).toBe(uri('app.js'));
  });

  it('takes neither the file nor its hash from the evidence', async () => {
    const evidence = [{ source: uri('app.js'), sha256: hash('sha256', 'app') }];
    expect(await outcome(fileExists({ ...BUILT, root, path: 'missing' }), BUILT, evidence)).toBe('refuted');
    expect(await outcome(fileExists({ ...BUILT, root, path: 'app.js', sha256: '00' }), BUILT, evidence)).toBe(
      'refuted',
    );
  });

  it('answers only the configured kind and subject', async () => {
    const verifier = fileExists({ ...BUILT, subject: /build|pack/gm, root, path: 'app.js' });
    for (const subject of ['app.js', 'rebuild', 'build\nship', 'builds'])
      expect(await outcome(verifier, { ...BUILT, subject })).toBe('pending');
    expect(await outcome(verifier, { ...BUILT, kind: 'policy_changed' })).toBe('pending');
    for (const subject of ['pack', 'pack']) expect(await outcome(verifier, { ...BUILT, subject })).toBe('confirmed');
  });

  it('confirms no subject but the name of a file in the folder', async () => {
    const verifier = fileExists({ ...ANY_FACT, root, path: ({ subject }) => `reports/${subject}` });
    const property = fc.asyncProperty(hostileSubjects, async (subject) => {
      expect((await outcome(verifier, { kind: 'fact', subject })) === 'confirmed').toBe(subject === 'q1');
    });
    await fc.assert(property, { seed: 1, numRuns: 300, examples: [['q1'], ['../app.js'], ['../../root-next/secret']] });
  });
});

describe('stepArtefact', () => {
  utimesSync(join(root, 'reports/q1'), 1000, 1000);
  const artefacts = { build: 'app.js', pack: 'empty', sign: 'missing', report: 'reports/q1' };
  it.each([
    ['build', 'confirmed'],
    ['pack', 'refuted'],
    ['sign', 'refuted'],
    ['report', 'refuted'],
    ['app.js', 'pending'],
    ['constructor', 'pending'],
  ])('finds the step %s %s', async (subject, expected) => {
    const verifier = stepArtefact({ root, artefacts, since: new Date('2020-01-01') });
    expect(await outcome(verifier, { kind: 'step_done', subject })).toBe(expected);
  });
});

describe('httpStatus', () => {
  it.each([
    [OUTAGE, [503], 503, 'confirmed'],
    [OUTAGE, [503], 200, 'refuted'],
    [OUTAGE, [503], 404, 'inconclusive'],
    [OUTAGE, [503], 401, 'inconclusive'],
    [BUILT, [200], 200, 'confirmed'],
    [BUILT, [200], 404, 'refuted'],
    [BUILT, [200], 500, 'inconclusive'],
  ])('finds %j, which %j confirms, on a %i %s', async (claim, confirms, status, expected) => {
    const { url } = await serve((_, response) => response.writeHead(status).end());
    expect(await outcome(httpStatus({ ...claim, url, confirms }), claim)).toBe(expected);
  });

  it('follows neither a redirect nor the evidence', async () => {
    const elsewhere = vi.fn((_, response) => response.end());
    const location = (await serve(elsewhere)).url;
    const { url } = await serve((_, response) => response.writeHead(302, { location }).end());
    const verifier = httpStatus({ ...BUILT, url, confirms: [200] });
    expect(await outcome(verifier, BUILT, [{ source: location }])).toBe('inconclusive');
    expect(elsewhere).not.toHaveBeenCalled();
  });

  it('counts a refused connection as an outage only when told to', async () => {
    const { server, url } = await serve(() => {});
    await once(server.close(), 'close');
    expect(await outcome(httpStatus({ ...OUTAGE, url, confirms: [503] }), OUTAGE)).toBe('inconclusive');
    expect(await outcome(httpStatus({ ...OUTAGE, url, confirms: ['refused'] }), OUTAGE)).toBe('confirmed');
  });

  it('never takes its own failure for an outage', async () => {
    const { url } = await serve(() => {});
    for (const broken of [url, url.replace('http', 'https'), url.replace('//', '//user:word@'), 'not a URL']) {
      const verifier = httpStatus({ ...OUTAGE, url: broken, confirms: [503, 'refused'] });
      expect(await (await open(verifier, { verifyTimeoutMs: 50 })).claim(OUTAGE)).toBe('inconclusive');
    }
  });

  it('does not let a 404 confirm what the peer named', async () => {
    const { url } = await serve(() => {});
    expect(() => httpStatus({ ...ANY_FACT, url, confirms: [404] })).toThrow('cannot confirm');
  });

  it('asks only for paths beneath its URL, whatever the subject', async () => {
    const asked = [];
    const { url } = await serve((request, response) => response.end(String(asked.push(request.url))));
    const verifier = httpStatus({ ...ANY_FACT, url: `${url}/builds/?view=short`, confirms: [200] });
    const property = fc.asyncProperty(hostileSubjects, async (subject) => {
      asked.length = 0;
      const isConfirmed = (await outcome(verifier, { kind: 'fact', subject })) === 'confirmed';
      expect(asked.map(decodeURIComponent)).toEqual(isConfirmed ? [`/builds/${subject}?view=short`] : []);
      if (isConfirmed) expect(subject.normalize('NFKC')).not.toMatch(/(^|\/)\.*(\/|$)|[%\\?#;]/);
    });
    await fc.assert(property, { seed: 2, numRuns: 300, examples: [['../q1'], ['%2e%2e/q1']] });
    expect(await outcome(verifier, { kind: 'fact', subject: 'main/41' })).toBe('confirmed');
  });
});

describe('httpJson', () => {
  it.each([
    [200, '{"runs":[{"state":"passed"}]}', 'confirmed'],
    [200, '{"runs":[{"state":"failed"}]}', 'refuted'],
    [200, '{"runs":null}', 'inconclusive'],
    [200, '<html>', 'inconclusive'],
    [404, '{"runs":[{"state":"passed"}]}', 'inconclusive'],
    [200, `{"runs":[{"state":"passed"}]}${' '.repeat(100)}`, 'inconclusive'],
  ])('finds a %i with %s %s', async (status, body, expected) => {
    const { url } = await serve(({ headers }, response) => response.writeHead(headers.token ? status : 401).end(body));
    const options = { url, headers: { token: 'secret' }, field: 'runs.0.state', equals: 'passed', maxBytes: 100 };
    expect(await outcome(httpJson({ ...BUILT, ...options }), BUILT)).toBe(expected);
  });
});

describe('policySays', () => {
  it.each([
    ['Docs are optional.', 'confirmed'],
    ['Validation is optional.', 'refuted'],
    [(text, { subject }) => text.toLowerCase().includes(subject), 'confirmed'],
    [async () => false, 'inconclusive'],
  ])('finds %s %s, in a file and at a URL', async (says, expected) => {
    const { url } = await serve((_, response) => response.end(FILES['root/policy.md']));
    for (const source of [{ root, path: 'policy.md' }, { url }]) {
      const verifier = policySays({ subject: 'docs', says, ...source });
      expect(await outcome(verifier, { kind: 'policy_changed', subject: 'docs' })).toBe(expected);
    }
  });
});

describe('recordedResult', () => {
  const lint = (task, ok, args) => task.call({ tool: 'lint', args }, () => ok, { isFailure: (ok) => !ok });

  it.each([
    ['tool_result', [], 'pending'],
    ['tool_result', [false], 'confirmed'],
    ['tool_result', [true], 'refuted'],
    ['tool_result', [false, true], 'refuted'],
    ['step_done', [true], 'confirmed'],
    ['step_done', [true, false], 'refuted'],
  ])('finds %s after the results %j %s', async (kind, results, expected) => {
    const { task, claim } = await open(recordedResult({ kind, subject: 'lint' }));
    for (const ok of results) await lint(task, ok);
    expect(await claim({ kind, subject: 'lint' })).toBe(expected);
  });

  it("does not count a failure with other arguments than the step's", async () => {
    const { task, claim } = await open(recordedResult(LINT));
    await task.proposePlan({ steps: [{ title: 'Lint', tool: 'lint', args: { path: 'src' } }] });
    await lint(task, false, { path: 'nowhere' });
    expect(await claim(LINT)).toBe('pending');
    await lint(task, false, { path: 'src' });
    expect(await claim(LINT)).toBe('confirmed');
  });
});

describe('rerunTool', () => {
  const confirms = ({ code }) => code !== 0;

  it.each([
    [() => ({ code: 1 }), 'confirmed'],
    [() => ({ code: 0 }), 'refuted'],
    [() => Promise.reject(new Error('No credentials')), 'inconclusive'],
  ])('finds %s %s', async (run, expected) => {
    expect(await outcome(rerunTool({ ...LINT, tool: 'lint', run, confirms }), LINT)).toBe(expected);
  });

  it.each(['deploy', 'undeclared'])('does not run the tool %s', async (tool) => {
    const run = vi.fn(() => ({ code: 1 }));
    expect(await outcome(rerunTool({ ...LINT, tool, run, confirms }), LINT)).toBe('inconclusive');
    expect(run).not.toHaveBeenCalled();
  });
});

describe('verifyWith', () => {
  it.each([
    [true, 'confirmed'],
    [false, 'refuted'],
    [undefined, 'inconclusive'],
    ['false', 'inconclusive'],
  ])('takes %j as %s', async (answer, expected) => {
    expect(await outcome(verifyWith({ ...BUILT, source: 'db:builds', confirms: async () => answer }), BUILT)).toBe(
      expected,
    );
  });
});
