import type { Registration } from '../protocol/access.ts';
import { HearsayError } from '../protocol/errors.ts';
import { addToGroup } from '../protocol/groups.ts';
import { DEFAULT_POLICY, type VersionedPolicy } from '../protocol/policy.ts';
import type { Actor } from '../protocol/review.ts';
import { appendSetting, readSettings, type Setting, type StoredSetting } from '../store/settings.ts';
import type { Sql } from '../store/sql.ts';
import { Subscriptions } from './alerts/subscriptions.ts';

export const SERVER: Actor = { kind: 'server', id: 'server', name: 'Hearsay' };

type Entry<Kind> = Extract<StoredSetting, { kind: Kind }>;
export type AgentEntry = Entry<'agent' | 'quarantine'>;
export type PolicyEntry = Entry<'policy'> & { policy: VersionedPolicy };

function asOf<Item extends { version: number }>(history: Item[] | undefined, version: number): Item | undefined {
  return history?.findLast((entry) => entry.version <= version);
}

/** Every version of a project's registrations, quarantines and policy, so that an event is always judged as things stood on its arrival. */
export class ProjectSettings {
  version = 0;
  readonly subscriptions: Subscriptions = new Subscriptions();
  /** Oldest first. */
  readonly policies: PolicyEntry[] = [];
  private readonly registrations: Map<string, Entry<'agent'>[]> = new Map();
  private readonly quarantines: Map<string, Entry<'quarantine'>[]> = new Map();

  constructor(private readonly projectId: number) {}

  registrationOf(agent: string, version: number = this.version): Registration | undefined {
    return asOf(this.registrations.get(agent), version)?.value;
  }

  /** Kept apart from registrations, so that an agent that registers itself at each start stays in it. */
  quarantineOf(agent: string, version: number = this.version): Entry<'quarantine'> | undefined {
    const entry = asOf(this.quarantines.get(agent), version);
    return entry?.value.quarantined ? entry : undefined;
  }

  /** For the rules. Undefined where nobody has ever been quarantined, which spares them the look-ups. */
  quarantineTest(version: number): ((agent: string) => boolean) | undefined {
    return this.quarantines.size > 0 ? (agent) => this.quarantineOf(agent, version) !== undefined : undefined;
  }

  policy(version: number = this.version): VersionedPolicy {
    const entry = asOf(this.policies, version);
    if (!entry) throw new Error(`Project ${this.projectId} has no policy at settings version ${version}.`);
    return entry.policy;
  }

  /** By the policy's own version, which counts only policies. */
  policyNumbered(number: number): VersionedPolicy {
    const entry = this.policies[number - 1];
    if (!entry) throw new HearsayError('not_found', `The policy has no version ${number}.`);
    return entry.policy;
  }

  /** A view for judging only: agents as they stood at each moment, and this one policy throughout. */
  alwaysUnder(policy: VersionedPolicy): ProjectSettings {
    return Object.create(this, { policy: { value: () => policy } });
  }

  /** Those that have been registered or quarantined, in no order. */
  knownAgents(): string[] {
    return [...new Set([...this.registrations.keys(), ...this.quarantines.keys()])];
  }

  /** Newest first. */
  historyOf(agent: string): AgentEntry[] {
    const entries = [...(this.registrations.get(agent) ?? []), ...(this.quarantines.get(agent) ?? [])];
    return entries.sort((one, other) => other.version - one.version);
  }

  async refresh(sql: Sql): Promise<this> {
    for (const setting of await readSettings(sql, this.projectId, this.version)) {
      // A refresh that ran alongside may have read the same rows.
      if (setting.version <= this.version) continue;
      if (setting.kind === 'policy') {
        const { note: _, restores: __, ...policy } = setting.value;
        this.policies.push({ ...setting, policy });
      } else if (setting.kind === 'agent') addToGroup(this.registrations, setting.name, setting);
      else if (setting.kind === 'quarantine') addToGroup(this.quarantines, setting.name, setting);
      else if (setting.kind === 'alert_endpoint')
        this.subscriptions.change(setting.version, setting.name, setting.value.topics);
      this.version = setting.version;
    }
    return this;
  }

  /** Appends what `next` makes of the latest settings, if anything. Nothing can come between what it saw and the write. */
  async change(sql: Sql, actor: Actor, next: () => Setting | undefined): Promise<void> {
    for (;;) {
      await this.refresh(sql);
      const setting = next();
      if (!setting) return;
      if (await appendSetting(sql, this.projectId, this.version + 1, setting, actor)) break;
    }
    await this.refresh(sql);
  }

  /** Registering an agent as it already stands adds no version, so agents can register at every start. */
  register(sql: Sql, agent: string, value: Registration, actor: Actor): Promise<void> {
    const isSame = (): boolean => JSON.stringify(this.registrationOf(agent)) === JSON.stringify(value);
    return this.change(sql, actor, () => (isSame() ? undefined : { kind: 'agent', name: agent, value }));
  }

  /** The default policy is stored with the project, so that a later release's defaults cannot change its past. */
  ensurePolicy(sql: Sql): Promise<void> {
    return this.change(sql, SERVER, () =>
      this.policies.length > 0 ? undefined : { kind: 'policy', name: '', value: DEFAULT_POLICY },
    );
  }
}

export class SettingsCache {
  private readonly projects: Map<number, ProjectSettings> = new Map();

  /** As last read, which may be out of date: a write checks the version that it was judged under. */
  of(projectId: number): ProjectSettings {
    const settings = this.projects.get(projectId) ?? new ProjectSettings(projectId);
    this.projects.set(projectId, settings);
    return settings;
  }
}

type Holder = { settings: SettingsCache; database: { pool: Sql } };

export function latestSettings({ settings, database }: Holder, projectId: number): Promise<ProjectSettings> {
  return settings.of(projectId).refresh(database.pool);
}
