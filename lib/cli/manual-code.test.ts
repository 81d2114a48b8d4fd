// Compiles every TypeScript and JavaScript fragment of the README and docs/ against the SDK's source.
import { execFile } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { promisify } from 'node:util';
import markdownIt from 'markdown-it';
import { expect, it, onTestFinished } from 'vitest';
import { packageRoot } from '../store/database/package-root.ts';

const sdk = (name) => `import('hearsay-audit/sdk').${name}`;

/** The types of the values that a fragment leaves to its reader. It must import everything else. */
const GIVEN = {
  builder: '(instruction: string) => Promise<string>',
  claim: sdk('Claim'),
  deployService: '(args: { service: string }) => Promise<string>',
  goal: 'string',
  hearsay: sdk('Hearsay'),
  model: "import('ai').LanguageModel",
  startedAt: 'Date',
  steps: `${sdk('ProposedStep')}[]`,
  task: sdk('Task'),
  terms: sdk('TaskOptions'),
  text: 'string',
  tools: `${sdk('Tool')}[]`,
  verifiers: `${sdk('Verifier')}[]`,
};

/** The same, for a fragment that imports from this module. */
const GIVEN_WITH = {
  'hearsay-audit/sdk/a2a': {
    card: "import('@a2a-js/sdk').AgentCard",
    client: "import('@a2a-js/sdk/client').Client",
    executor: "import('@a2a-js/sdk/server').AgentExecutor",
    message: "import('@a2a-js/sdk').Message",
    request: "import('@a2a-js/sdk').SendMessageRequest",
    store: "import('@a2a-js/sdk/server').TaskStore",
  },
  'hearsay-audit/sdk/ai': { prompt: 'string', tools: "import('ai').ToolSet" },
  'hearsay-audit/sdk/langchain': {
    model: "import('@langchain/core/language_models/chat_models').BaseChatModel",
    tools: "import('@langchain/core/tools').DynamicStructuredTool[]",
  },
  'hearsay-audit/sdk/mcp': { client: "import('@modelcontextprotocol/client').Client" },
  'hearsay-audit/sdk/openai-agents': {
    planner: "import('@openai/agents').Agent",
    runConfig: "Partial<import('@openai/agents').RunConfig>",
  },
  standardwebhooks: { headers: 'Record<string, string>', rawBody: 'string', secret: 'string' },
};

/** Each starts at its own line of the page, so that an error names that line. */
function fragmentsOf(page) {
  return markdownIt()
    .parse(readFileSync(join(packageRoot, page), 'utf8'), {})
    .filter(({ info }) => /^(ts|js|typescript|javascript)$/.test(info))
    .map(({ content, map: [line] }) => [`${basename(page)}-${line + 1}.ts`, '\n'.repeat(line + 1) + content]);
}

function withGivens(code) {
  const added = Object.entries(GIVEN_WITH).flatMap(([module, names]) => (code.includes(`'${module}'`) ? names : []));
  const declarations = Object.entries(Object.assign({}, GIVEN, ...added))
    .filter(([name]) => !new RegExp(`(const|import \\{) ${name}\\b`).test(code))
    .map(([name, type]) => `declare const ${name}: ${type};`);
  return [code, ...declarations, 'export {};'].join('\n');
}

it('has fragments that compile', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'hearsay-fragments-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const docs = readdirSync(join(packageRoot, 'docs')).filter((name) => name.endsWith('.md'));
  const fragments = ['README.md', ...docs.map((name) => `docs/${name}`)].flatMap(fragmentsOf);
  expect(fragments.length).toBeGreaterThan(10);

  const mistake = ['mistake.ts', "await task.receive({ from: 'builder', txet: text });"];
  for (const [name, code] of [...fragments, mistake]) writeFileSync(join(folder, name), withGivens(code));
  writeFileSync(join(folder, 'my-model.ts'), `export declare const model: ${GIVEN.model};`);
  const settings = { extends: join(packageRoot, 'tsconfig.json'), include: ['*.ts'], exclude: [] };
  writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify(settings));
  symlinkSync(join(packageRoot, 'node_modules'), join(folder, 'node_modules'));

  const tsc = [join(packageRoot, 'node_modules/typescript/bin/tsc'), '--pretty', 'false'];
  const { stdout } = await promisify(execFile)(process.execPath, tsc, { cwd: folder }).catch((failure) => failure);
  expect(stdout.trim().split('\n')).toEqual([expect.stringMatching(/^mistake\.ts.*txet/)]);
});
