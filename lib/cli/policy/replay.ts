import { Command, InvalidArgumentError, Option } from 'commander';
import { z } from 'zod';
import { HearsayError } from '../../protocol/errors.ts';
import { modeSchema } from '../../protocol/events.ts';
import type { VersionedPolicy } from '../../protocol/policy.ts';
import { policyChanges } from '../../protocol/policy-changes.ts';
import type { ReplayInput, ReplayPage, ReplayProgress, ReplayRange } from '../../protocol/policy-views.ts';
import { type EffectCounts, REPLAY_CAVEAT, totalOf } from '../../protocol/replay-effects.ts';
import { HttpClient } from '../../sdk/http.ts';
import { EXIT, exitUnfinished } from '../check-exit.ts';
import { print, printNote, showProgress } from '../terminal.ts';
import { wholeNumber } from '../whole-number.ts';
import { readPolicyFile } from './policy-file.ts';
import { describeChange, describeTask, describeTotals } from './report.ts';

/** A page never splits a task, and a task can be very long. */
const TIMEOUT_MS = 10 * 60_000;

const FAILS_ON = {
  different: totalOf,
  looser: ({ allowed, unqueued }: EffectCounts): number => allowed + unqueued,
  stricter: ({ stopped, queued }: EffectCounts): number => stopped + queued,
};

type Flags = Omit<ReplayRange, 'tasks'> & { task?: string[]; json?: boolean; failOn?: keyof typeof FAILS_ON };

const HELP = `
Past tasks are judged twice, under the policy in force and under the file's.
Nothing is changed. It exits with ${EXIT.failed} if --fail-on finds such a decision, and with
${EXIT.unfinished} if the replay could not be finished.

Example:
  hearsay policy replay policy.json --last 1000 --fail-on looser`;

function time(text: string): string {
  if (z.union([z.iso.date(), z.iso.datetime({ offset: true })]).safeParse(text).success)
    return new Date(text).toISOString();
  throw new InvalidArgumentError(
    'It must be a day in UTC or a time with its zone: 2027-01-31 or 2027-01-31T09:00:00Z.',
  );
}

export const replayCommand: Command = new Command('replay')
  .description('list the past decisions that would differ under the policy in a file')
  .argument('<file>', 'a policy in JSON, or - for standard input')
  .option('--last <count>', 'only the newest tasks (default: all)', wholeNumber(1, 1e9))
  .option('--since <time>', 'only tasks with an event at or after this', time)
  .option('--until <time>', 'only tasks that began before this', time)
  .addOption(new Option('--mode <mode>', 'only tasks of this mode').choices(modeSchema.options))
  .option('--task <id>', 'only this task; may be repeated', (id, earlier: string[] = []) => [...earlier, id])
  .addOption(new Option('--fail-on <decisions>', 'fail if any would be so').choices(Object.keys(FAILS_ON)))
  .option('--json', 'print the report as JSON, and nothing else')
  .addHelpText('after', HELP)
  .exitOverride(exitUnfinished)
  .action(replay);

async function* pagesOf(client: HttpClient, input: ReplayInput): AsyncGenerator<ReplayPage> {
  for (let cursor: string | null | undefined; cursor !== null; ) {
    const page: ReplayPage = await client.call('POST', '/api/v1/policy/replay', { ...input, cursor });
    showProgress('');
    yield page;
    cursor = page.next;
    if (cursor) showProgress(`${page.progress.tasks} of ${page.progress.total} tasks`);
  }
}

/** Prints each page as it comes, so that a long replay takes no more memory than a short one. */
async function report(file: string, { task: tasks, json, failOn: _, ...range }: Flags): Promise<ReplayProgress> {
  const policy = await readPolicyFile(file);
  const client = new HttpClient({ timeoutMs: TIMEOUT_MS });
  const inForce = await client.call<VersionedPolicy>('GET', '/api/v1/policy');
  const changes = policyChanges(inForce, policy);
  const write = (lines: string[], jsonText: string): unknown =>
    json ? process.stdout.write(jsonText) : lines.map(print);

  let progress: ReplayProgress | undefined;
  let listed = 0;
  for await (const page of pagesOf(client, { policy, tasks, ...range })) {
    if (page.progress.baseline !== inForce.version)
      throw new HearsayError('wrong_state', 'The policy in force changed as the replay began. Run it again.');
    const heading = `Against version ${inForce.version}, the policy in force${changes.length > 0 ? ':' : ', the file changes nothing.'}`;
    if (!progress) write([heading, ...changes.map(describeChange)], `{"changes":${JSON.stringify(changes)},"items":[`);
    for (const item of page.items) write(describeTask(item), `${listed++ > 0 ? ',' : ''}\n${JSON.stringify(item)}`);
    progress = page.progress;
  }
  const totals = progress as ReplayProgress;
  write(describeTotals(totals), `\n],${JSON.stringify({ ...totals, caveat: REPLAY_CAVEAT }).slice(1)}\n`);
  return totals;
}

async function replay(file: string, flags: Flags): Promise<void> {
  try {
    const { counts, tasks, skipped } = await report(file, flags);
    if (!flags.failOn) return;
    // A wrong key or range must not pass a check by looking at nothing.
    if (tasks === skipped) throw new Error('The range holds no task to replay, so --fail-on has checked nothing.');
    if (FAILS_ON[flags.failOn](counts) === 0) return;
    printNote(`Failed: some decisions would be ${flags.failOn}.`);
    process.exitCode = EXIT.failed;
  } catch (error) {
    printNote(`error: ${(error as Error).message}`);
    process.exitCode = EXIT.unfinished;
  }
}
