import { execFileSync } from 'node:child_process';
import { hash } from 'node:crypto';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import fc from 'fast-check';
import { afterAll, describe, expect, it } from 'vitest';
import { fileExists, policySays, stepArtefact } from '../index.ts';
import { serve } from '../testing/serve.ts';
import { ANY_FACT, BUILT, hostileSubjects, open, outcome } from '../testing/verifying.ts';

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
    const { claim } = await open(fileExists({ ...BUILT, root, path, ...options }), { controls: [uri('peer/')] });
    expect(await claim(BUILT)).toBe(expected);
  });

  it('reports the real path of a link that it follows', async () => {
    const { claim, task, backend } = await open(fileExists({ ...BUILT, root, path: 'latest', followSymlinks: true }));
    expect(await claim(BUILT)).toBe('confirmed');
    expect(backend.events(task.id).at(-1).event.source).toBe(uri('app.js'));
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
