import { ArrowDownRight, CornerLeftUp, Wrench } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { AttributionBadge } from '@/components/events/attribution-badge.tsx';
import { DecisionNote } from '@/components/events/decision-note.tsx';
import { type EntryOf, isEntryOf, isFlagged } from '@/components/events/entry.ts';
import { chainOf, effectsOf, relayedBy } from '@/components/timeline/chain.ts';
import { subjectOf } from '@/components/timeline/chain-roles.ts';
import { ShowMore } from '@/components/ui/show-more.tsx';
import { TrailStop } from '@/components/ui/trail.tsx';
import type { HearsayEvent } from '@/lib/protocol/events.ts';
import type { Entry } from '@/lib/protocol/views.ts';
import { iconOf, toneOf } from '../gist.tsx';
import { useTask } from '../task-context.ts';
import { CauseStops, RelayStops } from './cause-stops.tsx';
import { ChangeDiff } from './change-diff.tsx';
import { EventBody } from './event-body.tsx';
import { EventHeading } from './event-heading.tsx';
import { EventLink } from './event-link.tsx';
import { SettlementStop } from './settlement-stop.tsx';

function CallsStop({ calls }: { calls: EntryOf<'tool_call'>[] }): ReactNode {
  const { history } = useTask();
  if (calls.length === 0) return null;
  const line = (call: Entry): ReactNode => (
    <EventLink key={call.event.id} entry={call}>
      {history.resultOf(call.event.id)?.event.ok === false && <span className="text-bad text-xs">failed</span>}
    </EventLink>
  );
  return (
    <TrailStop icon={Wrench} heading={<b className="font-medium">Tool calls that followed</b>}>
      <ShowMore items={calls} first={6}>
        {(shown) => <div>{shown.map(line)}</div>}
      </ShowMore>
    </TrailStop>
  );
}

function EffectsStop({ id }: { id: string }): ReactNode {
  const effects = effectsOf(useTask().history, id);
  if (effects.length === 0) return null;
  return (
    <TrailStop icon={ArrowDownRight} heading={<b className="font-medium">On record as a cause of</b>}>
      <ShowMore items={effects} first={6}>
        {(shown) =>
          shown.map(({ entry, cause }) => (
            <div key={entry.event.id}>
              <EventLink entry={entry} />
              <AttributionBadge cause={cause} />
            </div>
          ))
        }
      </ShowMore>
    </TrailStop>
  );
}

type Props = { entry: Entry; whole: HearsayEvent; step: string | null };

/** The selected event spelt out in order: what led to it, itself, and what came of it. */
export function EventChain({ entry, whole, step }: Props): ReactNode {
  const { task, history } = useTask();
  const { id, type } = entry.event;
  const chain = useMemo(() => chainOf(history, entry, step), [history, entry, step]);
  const subject = history.find(subjectOf(entry));
  const settlement = history.settlementOf(id);
  const result = history.resultOf(id);
  const isRoutine = !isFlagged(entry.decision) && type !== 'message' && type !== 'tool_call';

  return (
    <ol aria-label="Chain">
      {chain.strands.length > 0 && <CauseStops chain={chain} />}
      <RelayStops relayed={relayedBy(history, entry)} />
      {subject && (
        <TrailStop icon={CornerLeftUp} heading={<b className="font-medium">About</b>}>
          <EventLink entry={subject} />
        </TrailStop>
      )}
      <TrailStop icon={iconOf(entry.event)} tone={toneOf(entry, task.mode)} heading={<EventHeading entry={entry} />}>
        <EventBody event={whole} />
        {!isRoutine && <DecisionNote entry={entry} mode={task.mode} />}
        {isEntryOf('plan', entry) && <ChangeDiff change={entry} step={step} />}
      </TrailStop>
      {settlement && <SettlementStop entry={settlement} />}
      {result && (
        <TrailStop icon={iconOf(result.event)} heading={<b className="font-medium">Result</b>}>
          <EventLink entry={result} />
        </TrailStop>
      )}
      <CallsStop calls={chain.calls} />
      {type !== 'plan' && <EffectsStop id={id} />}
    </ol>
  );
}
