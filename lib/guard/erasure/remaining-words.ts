// Which words may stay in what the rules derived. It lists what is left, and not what goes: a derived word stays only if
// an event that is not erased gives it, or it is an id, so nothing depends on tracing where a word came from.
import { randomBytes } from 'node:crypto';
import type { Decision } from '../../protocol/decision.ts';
import { ERASED } from '../../protocol/erased.ts';
import type { EventOf, HearsayEvent } from '../../protocol/events.ts';
import { isJsonObject } from '../../protocol/fields.ts';
import { ANY_TARGET } from '../../protocol/standing.ts';
import type { Step } from '../../protocol/step.ts';
import { abbreviate, startOf } from '../digest.ts';
import { callDigest } from '../grants.ts';
import { slugOf } from '../plan/identify.ts';
import { ownTarget, targetNamed } from '../request/target.ts';
import { COMPARED_LENGTH } from '../text/terms.ts';
import { skeletonOf } from './skeleton.ts';
import { ERASED_STEP } from './unjudgeable.ts';

/** Every key, string and number. */
function* wordsIn(value: unknown): Generator<string> {
  if (typeof value === 'string' || typeof value === 'number') yield String(value);
  else if (Array.isArray(value)) for (const item of value) yield* wordsIn(item);
  else if (isJsonObject(value)) for (const entry of Object.entries(value)) yield* wordsIn(entry);
}

/** The part of an event that can name a request's target. */
function namingPartOf(event: HearsayEvent): unknown {
  if (event.type === 'plan') return [event.steps?.map(({ id, tool, uses }) => [id, tool, uses]), event.patch];
  if (event.type === 'task') return event.tools?.map(({ name }) => name);
  if (event.type === 'tool_call') return event.tool;
  if (event.type === 'verification') return event.claim?.subject;
  if (event.type !== 'message') return undefined;
  return [event.claim?.subject, event.ask && ('tool' in event.ask ? event.ask.tool : event.ask.step)];
}

/** Any word of a patch may end up as a title. */
const titlesIn = ({ steps, patch }: EventOf<'plan'>): Iterable<string> =>
  steps?.map(({ title }) => title) ?? wordsIn(patch);

const isSlugIn = (slugs: Set<string>, id: string): boolean => slugs.has(id) || slugs.has(id.replace(/-\d+$/, ''));

/** Give it each of a task's events once, with `keep` or `lose`, and then take the skeletons, before asking it anything. */
export class RemainingWords {
  private readonly said: Set<string> = new Set();
  private readonly names: Set<string> = new Set();
  private readonly ids: Set<string> = new Set();
  private readonly targets: Set<string> = new Set([ANY_TARGET, 'plan']);
  private readonly calls: Set<string> = new Set();
  private readonly keptSlugs: Set<string> = new Set();
  private readonly madeIds: Set<string> = new Set();
  private readonly standIns: Map<string, string> = new Map();
  private readonly lost: Set<string> = new Set();

  keep(event: HearsayEvent): void {
    this.targets.add(ownTarget(event));
    for (const word of wordsIn(event)) this.said.add(word);
    for (const name of wordsIn(namingPartOf(event))) {
      if (this.names.has(name)) continue;
      this.names.add(name);
      this.said.add(abbreviate(name));
      this.targets.add(targetNamed(name));
    }
    if (event.type === 'plan') for (const title of titlesIn(event)) this.keptSlugs.add(slugOf(title));
    if (event.type === 'task' && event.goal) this.said.add(startOf(event.goal, COMPARED_LENGTH));
    if (event.type === 'tool_call') this.calls.add(callDigest(event));
    if (event.type === 'message' && event.ask && 'tool' in event.ask) this.calls.add(callDigest(event.ask));
  }

  /** A withdrawn event is not `current`: its id may be another's by now. */
  lose(event: HearsayEvent, current: boolean): void {
    if (current) this.lost.add(event.id);
    this.targets.add(ownTarget(event));
  }

  /** The ids that the rules made for a lost plan's steps. A later plan may have repeated them as if they were its own. */
  loseMadeIds(plan: HearsayEvent, { diff = [] }: Decision): void {
    const given = new Set(wordsIn(plan.type === 'plan' && [plan.steps?.map(({ id }) => id), plan.patch]));
    for (const { op, step } of diff) if (op === 'add' && !given.has(step)) this.madeIds.add(step);
  }

  /** The ids that the skeleton keeps may stay elsewhere too. */
  skeletonOf(event: HearsayEvent): HearsayEvent {
    const skeleton = skeletonOf(event, (id) => !this.madeIds.has(id) || this.said.has(id));
    const ids = [
      skeleton.type === 'task' && skeleton.tools?.map(({ name }) => name),
      skeleton.type === 'plan' && skeleton.steps?.map(({ id, tool }) => [id, tool]),
      skeleton.type === 'tool_call' && skeleton.tool,
    ];
    for (const id of wordsIn(ids)) {
      this.ids.add(id);
      this.targets.add(targetNamed(id));
    }
    return skeleton;
  }

  isErased(event: string): boolean {
    return this.lost.has(event);
  }

  /** Whether all of a value's words are in events that stay. */
  says(value: unknown): boolean {
    for (const word of wordsIn(value)) if (!this.said.has(word)) return false;
    return true;
  }

  hasName(name: string): boolean {
    return this.said.has(name) || this.ids.has(name) || isSlugIn(this.keptSlugs, name);
  }

  hasTarget(target: string): boolean {
    return this.targets.has(target) || isSlugIn(this.keptSlugs, target);
  }

  hasCall(digest: string): boolean {
    return this.calls.has(digest);
  }

  text(text: string): string {
    return this.said.has(text) ? text : ERASED;
  }

  /** An id that was made of an erased title gets a random one, the same throughout the task. */
  stepId(id: string): string {
    if (this.hasName(id) || ERASED_STEP.test(id)) return id;
    const standIn = this.standIns.get(id) ?? `erased-${randomBytes(4).toString('hex')}`;
    this.standIns.set(id, standIn);
    return standIn;
  }

  /** Erased arguments leave a mark, so that the step never looks as if it had fixed none. */
  step(step: Step): Step {
    const { id, title, tool, args, uses } = step;
    return {
      ...step,
      id: this.stepId(id),
      title: this.text(title),
      ...(tool !== undefined && !this.hasName(tool) && { tool: ERASED }),
      ...(args && !this.says(args) && { args: { [ERASED]: true } }),
      ...(uses && { uses: uses.filter((resource) => this.hasName(resource)) }),
    };
  }
}
