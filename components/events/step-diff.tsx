'use client';

import { clsx } from 'clsx';
import { ArrowUpDown, Check, type LucideIcon, Minus, Pencil, Play, Plus, SkipForward } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Operation } from '@/lib/protocol/decision.ts';
import type { OperationName } from '@/lib/protocol/policy.ts';
import type { Step } from '@/lib/protocol/step.ts';
import { AgentCode, AgentText } from '../agent-text/agent-text.tsx';
import { jsonLine } from '../agent-text/json-line.ts';
import { JsonValue, LongText } from '../agent-text/long-text.tsx';
import { WordDiff } from '../agent-text/word-diff.tsx';
import { Fact, Facts } from '../ui/facts.tsx';
import { ShowMore } from '../ui/show-more.tsx';
import { capitalised, words } from '../ui/wording.ts';
import { OPERATIONS } from './operations.ts';

const ICONS: Record<OperationName, LucideIcon> = {
  add: Plus,
  remove: Minus,
  edit: Pencil,
  move: ArrowUpDown,
  start: Play,
  complete: Check,
  skip: SkipForward,
};

const GROUNDS: Partial<Record<Operation['grounds'], string>> = {
  approval: "a reviewer's approval",
  principal_ask: "a principal's ask",
  step_done: 'confirmed done',
  policy_changed: 'confirmed policy change',
  resource_unavailable: 'confirmed outage',
  tool_result: 'confirmed tool result',
  principal_word: "a principal's word",
  unexposed: 'the planner is unexposed',
};

const FIELDS = ['status', 'tool', 'args', 'uses', 'required'] as const;

function fieldText(step: Step, field: (typeof FIELDS)[number]): string {
  const value = field === 'status' ? (step.status ?? 'pending') : step[field];
  return typeof value === 'string' ? value : value ? jsonLine(value) : 'none';
}

function StepEdit({ before, after }: { before: Step; after: Step }): ReactNode {
  return (
    <>
      <WordDiff before={before.title} after={after.title} />
      <Facts>
        {FIELDS.filter((field) => fieldText(before, field) !== fieldText(after, field)).map((field) => (
          <Fact key={field} name={capitalised(field)}>
            <span className="font-mono text-xs">
              <WordDiff before={fieldText(before, field)} after={fieldText(after, field)} />
            </span>
          </Fact>
        ))}
      </Facts>
    </>
  );
}

type RowProps = { operation: Operation; focused: boolean; cause?: ReactNode };

function OperationRow({ operation, focused, cause }: RowProps): ReactNode {
  const { op, title, before, after, grounds, overtakes } = operation;
  const Icon = ICONS[op];
  return (
    <li data-tone={OPERATIONS[op].tone} className={clsx('grid grid-cols-[26px_minmax(0,1fr)]', focused && 'bg-chain')}>
      <span className="flex justify-center bg-tone/8 pt-2.5 text-tone">
        <Icon className="size-3" />
      </span>
      <div className="space-y-0.5 px-2.5 py-1.5">
        <p className="flex flex-wrap items-baseline gap-x-2 text-xs leading-5">
          <span className="font-medium text-tone">{capitalised(op)}</span>
          {after?.tool && <AgentCode text={after.tool} className="text-faint" />}
          {(before ?? after)?.required && <span className="text-faint">required</span>}
          {cause}
          {grounds === 'none' && !cause && <span className="ml-auto text-faint italic">no grounds</span>}
          {grounds !== 'none' && grounds !== 'not_needed' && (
            <span className="ml-auto text-faint">grounds: {GROUNDS[grounds] ?? words(grounds)}</span>
          )}
        </p>
        {before && after ? (
          <StepEdit before={before} after={after} />
        ) : (
          <LongText
            text={title}
            limit={400}
            className={clsx(op === 'remove' && 'text-soft line-through decoration-bad/40')}
          />
        )}
        {op === 'add' && after?.args && <JsonValue value={after.args} limit={300} />}
        {!!overtakes?.length && (
          <p className="text-warn text-xs">
            Gets ahead of required <AgentText text={overtakes.join(', ')} />
          </p>
        )}
      </div>
    </li>
  );
}

type Props = {
  diff: Operation[];
  /** Listed first. */
  focusedStep?: string | null;
  causeOf?: (operation: Operation) => ReactNode;
};

export function StepDiff({ diff, focusedStep, causeOf }: Props): ReactNode {
  if (diff.length === 0) return <p className="text-faint">No step differs.</p>;
  const ordered = diff.toSorted((a, b) => Number(b.step === focusedStep) - Number(a.step === focusedStep));
  return (
    <ShowMore items={ordered} first={16}>
      {(shown) => (
        <ul aria-label="Step diff" className="divide-y overflow-hidden rounded-md border">
          {shown.map((operation) => (
            <OperationRow
              key={`${operation.op} ${operation.step}`}
              operation={operation}
              focused={operation.step === focusedStep}
              cause={causeOf?.(operation)}
            />
          ))}
        </ul>
      )}
    </ShowMore>
  );
}
