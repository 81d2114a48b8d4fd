// Holds the README and docs/ to the product: their shell examples run, and what they link to or name exists.
import { execFile } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import markdownIt from 'markdown-it';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { packageRoot } from '../store/database/package-root.ts';
import { scratchServer } from './scratch-server.ts';

const run = promisify(execFile);
const CLI = join(packageRoot, 'dist', 'cli.js');
const PAGES = ['README.md', ...readdirSync(join(packageRoot, 'docs')).map((name) => `docs/${name}`)].filter((page) =>
  page.endsWith('.md'),
);

const read = (path) => readFileSync(join(packageRoot, path), 'utf8');
const tokensOf = (page) =>
  markdownIt()
    .parse(read(page), {})
    .flatMap((token) => [token, ...(token.children ?? [])]);
const shellBlocksOf = (page) => tokensOf(page).flatMap(({ info, content }) => (info === 'sh' ? content : []));
const spansOf = (page) => tokensOf(page).flatMap(({ type, content }) => (type === 'code_inline' ? content : []));

/** As GitHub makes them. */
const anchorsOf = (page) =>
  tokensOf(page)
    .filter((_, index, tokens) => tokens[index - 1]?.type === 'heading_open')
    .map(({ content }) =>
      content
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );

describe('what the manual names', () => {
  it.each(PAGES)('%s links to files and headings that exist', (page) => {
    const broken = tokensOf(page)
      .flatMap((token) => token.attrGet('href') ?? token.attrGet('src') ?? [])
      .filter((link) => !URL.canParse(link))
      .filter((link) => {
        const [path, anchor] = link.split('#');
        const target = path ? join(dirname(page), path) : page;
        return !existsSync(join(packageRoot, target)) || (anchor && !anchorsOf(target).includes(anchor));
      });
    expect(broken).toEqual([]);
  });

  it('has every page in the README', () => {
    expect(PAGES.slice(1).filter((page) => !read('README.md').includes(`(${page})`))).toEqual([]);
  });

  it('names only source files that exist', () => {
    const paths = PAGES.flatMap(spansOf).filter((span) => /^(lib|app|e2e|bench|faults|prisma)\/[\w./-]+$/.test(span));
    expect(paths.length).toBeGreaterThan(10);
    expect(paths.filter((path) => !existsSync(join(packageRoot, path)))).toEqual([]);
  });

  it("names only real settings, and all of the server's", () => {
    const namesIn = (text) => [...new Set(text.match(/\b(HEARSAY|DATABASE)_[A-Z_]*[A-Z]\b/g))].sort();
    const real = namesIn(read('lib/cli/server/settings.ts') + read('lib/sdk/http.ts'));
    expect(namesIn(PAGES.map(read).join('\n'))).toEqual(real);
  });

  it('names only real commands and options', async () => {
    const helps = new Map();
    const helpOf = (...command) => {
      const name = command.join(' ');
      if (!helps.has(name)) helps.set(name, run(process.execPath, [CLI, ...command, '--help']));
      return helps.get(name).then(({ stdout }) => stdout);
    };
    const lines = PAGES.flatMap((page) => [...spansOf(page), ...shellBlocksOf(page).join('').split('\n')]);
    const uses = lines.flatMap((line) => /(?:^|npx |=\S+ )hearsay ([a-z][^#>]*)/.exec(line)?.[1] ?? []);
    expect(uses.length).toBeGreaterThan(30);
    for (const use of uses) {
      const words = use.trim().split(/\s+/);
      const isGroup = (await helpOf(words[0])).includes('\nCommands:');
      const command = words.slice(0, isGroup && /^[a-z]/.test(words[1] ?? '') ? 2 : 1);
      const help = await helpOf(...command);
      expect(help, use).toMatch(new RegExp(`^Usage: hearsay ${command.join(' ')} `));
      for (const option of use.match(/--[a-z-]+/g) ?? []) expect(help, use).toMatch(new RegExp(` ${option} `));
    }
  });
});

describe('the shell examples', () => {
  let server;
  let folder;

  beforeAll(async () => {
    server = await scratchServer({ env: { HEARSAY_ALERT_ALLOW: '127.0.0.1' } });
    folder = mkdtempSync(join(tmpdir(), 'hearsay-manual-'));
    for (const name of ['examples', 'node_modules']) symlinkSync(join(packageRoot, name), join(folder, name));
  });

  afterAll(async () => {
    await server.stop();
    rmSync(folder, { recursive: true });
  });

  /** Runs a page's blocks in one shell, but for the lines that start a server and name it. Any failure rejects. */
  async function follow(page) {
    const script = [
      `hearsay() { node "$CLI" "$@"; }`,
      'tsx() { node --import tsx "$@"; }',
      'npx() { "$@"; }',
      'curl() { command curl --fail "$@"; }',
      ...shellBlocksOf(page).map((block) => block.replace(/^(export HEARSAY_URL=|.*npm start).*/gm, '')),
    ].join('\n');
    const env = { ...process.env, CLI, HEARSAY_URL: server.url, HEARSAY_KEY: server.key, no_proxy: '127.0.0.1' };
    return (await run('sh', ['-ec', script], { cwd: folder, env })).stdout;
  }

  it('walks the API to a refused plan, and then erases its cause', async () => {
    const answers = (await follow('docs/api.md')).trim().split('\n');
    const decisions = answers.map((answer) => JSON.parse(answer));
    expect(decisions.map(({ verdict }) => verdict)).toEqual(['allow', 'allow', 'verify', 'allow', 'reject']);
    expect(decisions.at(-1).reason).toBe('ungrounded');
    expect(answers.at(-1)).toContain('"m1"');

    await follow('docs/erasure.md');
    const events = await (await server.call('GET', '/api/v1/tasks/report-7/events')).text();
    expect(events).toContain('[erased]');
    expect(events).not.toContain('The warehouse is down.');
  });

  it('takes the tour, and then replays and lists its tasks', async () => {
    const output = await follow('docs/tour.md');
    expect(output).toMatch(/Deployed to staging.*Passed in.*Alert request\.closed.*\(pinned\)\nThe log extends/s);
    const request = /Review it at \S+\/requests\/(\w+)/.exec(output)[1];
    const review = { reason: 'It is down now.', evidence: [{ source: 'I looked.' }] };
    expect((await server.call('POST', `/api/v1/requests/${request}/reopen`, review)).status).toBe(200);

    await follow('docs/policy.md');
    expect(JSON.parse(readFileSync(join(folder, 'policy.json'), 'utf8'))).toHaveProperty('caps');
    expect(JSON.parse(await follow('docs/exploring.md'))).toHaveProperty('items');
  });
});
