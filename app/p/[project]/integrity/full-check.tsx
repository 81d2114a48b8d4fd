import { type LucideIcon, ShieldAlert, ShieldCheck, ShieldQuestion } from 'lucide-react';
import type { ReactNode } from 'react';
import { AgentText } from '@/components/agent-text/agent-text.tsx';
import { apiPath } from '@/components/api/api-path.ts';
import { callApi } from '@/components/api/browser-api.ts';
import { useProject } from '@/components/api/project-context.tsx';
import { useAction } from '@/components/api/use-api.ts';
import type { Tone } from '@/components/ui/badge.tsx';
import { Button } from '@/components/ui/button.tsx';
import { Notice } from '@/components/ui/notice.tsx';
import { ProgressBar } from '@/components/ui/progress-bar.tsx';
import { Section } from '@/components/ui/section.tsx';
import { Time } from '@/components/ui/time.tsx';
import { formatCount, plural } from '@/components/ui/wording.ts';
import type { CheckProgress, CheckResult, Integrity } from '@/lib/protocol/integrity.ts';

type OutcomeProps = { icon: LucideIcon; tone: Tone; heading: ReactNode; children: ReactNode };

function Outcome({ icon: Icon, tone, heading, children }: OutcomeProps): ReactNode {
  return (
    <div data-tone={tone} className="flex items-start gap-3">
      <span className="grid size-9 shrink-0 place-items-center rounded-full bg-tone/10 text-tone">
        <Icon className="size-5!" />
      </span>
      <div className="wrap-anywhere min-w-0">
        <p className="font-semibold text-base">{heading}</p>
        <p className="text-soft">{children}</p>
      </div>
    </div>
  );
}

function LastCheck({ result }: { result: CheckResult | null }): ReactNode {
  if (!result) {
    return (
      <Outcome icon={ShieldQuestion} tone="neutral" heading="Not checked yet">
        A check runs in the background, while agents go on working.
      </Outcome>
    );
  }
  const { breach, finishedAt, entries, erased, tasks } = result;
  const when = <Time at={finishedAt} format="ago" />;
  if (breach !== null) {
    return (
      <Outcome icon={ShieldAlert} tone="bad" heading={<>Failed {when}</>}>
        <AgentText text={breach} />
      </Outcome>
    );
  }
  return (
    <Outcome icon={ShieldCheck} tone="good" heading={<>Passed {when}</>}>
      Checked {plural(entries, 'entry', 'entries')} against the signed checkpoint, and {plural(tasks, 'task')} against
      the log.
      {erased > 0 && ` The content of ${plural(erased, 'entry', 'entries')} was erased, on the record.`}
    </Outcome>
  );
}

const STAGES: CheckProgress['stage'][] = ['entries', 'tasks', 'index'];

function Progress({ stage, done, total }: CheckProgress): ReactNode {
  const share = (Math.max(0, STAGES.indexOf(stage)) + (total && done / total)) / STAGES.length;
  return (
    <div className="space-y-1">
      <ProgressBar aria-label="Progress of the check" value={share} />
      <p className="text-faint text-xs tabular-nums">
        {stage === 'waiting' ? 'Starting…' : `Checking the ${stage}: ${formatCount(done)} of ${formatCount(total)}`}
      </p>
    </div>
  );
}

type Props = { integrity: Integrity; onStart: (started: Integrity) => Promise<unknown> };

export function FullCheck({ integrity: { running, lastCheck }, onStart }: Props): ReactNode {
  const { slug } = useProject();
  const start = useAction(async () => {
    await onStart(await callApi<Integrity>(slug, apiPath(['integrity', 'checks']), { method: 'POST' }));
  });
  return (
    <Section
      title="Full check"
      note="Hashes every entry again, and derives every task again to compare it with its tables."
      aside={
        <Button look="primary" busy={start.busy || running !== null} onClick={() => start.run()}>
          {running ? 'Checking' : 'Check now'}
        </Button>
      }
    >
      {start.error && <Notice tone="bad">{start.error.message}</Notice>}
      <div role="status">
        <LastCheck result={lastCheck} />
      </div>
      {running && <Progress {...running} />}
    </Section>
  );
}
