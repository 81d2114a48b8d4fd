import type { Agent, Registration } from '../protocol/access.ts';
import { DEFAULT_POLICY, type Policy, type VersionedPolicy } from '../protocol/policy.ts';
import type { Actor } from '../protocol/review.ts';
import { appendSetting, readSettings, type Setting } from '../store/settings.ts';
import type { Sql } from '../store/sql.ts';

type History<Value> = { version: number; value: Value }[];

function asOf<Value>(history: History<Value> | undefined, version: number): Value | undefined {
  return history?.findLast((entry) => entry.version <= version)?.value;
}

/** Every version of a project's registrations and policy, so that an event is always judged as things stood on its arrival. */
export class ProjectSettings {
  version = 0;
  private readonly registrations: Map<string, History<Registration>> = new Map();
  private readonly policies: History<VersionedPolicy> = [];

  constructor(private readonly projectId: number) {}

  registrationOf(agent: string, version: number = this.version): Registration | undefined {
    return asOf(this.registrations.get(agent), version);
  }

  policy(version: number = this.version): VersionedPolicy {
    const policy = asOf(this.policies, version);
    if (!policy) throw new Error(`Project ${this.projectId} has no policy at settings version ${version}.`);
    return policy;
  }

  /** In order of id. */
  agents(): Agent[] {
    return [...this.registrations.keys()].sort().map((id) => ({ id, ...(this.registrationOf(id) as Registration) }));
  }

  async refresh(sql: Sql): Promise<this> {
    for (const setting of await readSettings(sql, this.projectId, this.version)) {
      // A refresh that ran alongside may have read the same rows.
      if (setting.version <= this.version) continue;
      if (setting.kind === 'policy') this.policies.push(setting);
      else if (setting.kind === 'agent')
        this.registrations.set(setting.name, [...(this.registrations.get(setting.name) ?? []), setting]);
      this.version = setting.version;
    }
    return this;
  }

  /** Appends what `next` makes of the latest settings, if anything. */
  private async change(sql: Sql, actor: Actor, next: () => Setting | undefined): Promise<void> {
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

  setPolicy(sql: Sql, policy: Policy, actor: Actor): Promise<void> {
    return this.change(sql, actor, () => ({
      kind: 'policy',
      name: '',
      value: { ...policy, version: this.policies.length + 1 },
    }));
  }

  /** The default policy is stored with the project, so that a later release's defaults cannot change its past. */
  ensurePolicy(sql: Sql): Promise<void> {
    const server: Actor = { kind: 'server', id: 'server', name: 'Hearsay' };
    return this.change(sql, server, () =>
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
