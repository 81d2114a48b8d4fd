// The guard under test: a server's, in a project set aside for it, or the same rules in this process.
import { isDeepStrictEqual } from 'node:util';
import { DEFAULT_POLICY, type Policy, type VersionedPolicy } from '../../protocol/policy.ts';
import type { Run, Sandbox } from '../../protocol/redteam.ts';
import type { ReviewAction, ReviewInput } from '../../protocol/review.ts';
import type { Link } from '../../protocol/views.ts';
import { type Backend, serverBackend } from '../../sdk/backend.ts';
import { HttpClient, type HttpOptions } from '../../sdk/http.ts';
import { LocalGuard } from '../../sdk/index.ts';

export type Guard = {
  backend: Backend;
  policyVersion: number;
  review(request: string, action: ReviewAction, input: ReviewInput): unknown;
};

export type Target = {
  project: string | null;
  /** The policy that the user's own tasks are judged by. */
  policy: Policy;
  guardWith(policy: Policy): Promise<Guard>;
  /** Returns the run's page. */
  store(run: Run): Promise<string | undefined>;
  close(): Promise<void>;
};

export const LOCAL_TARGET: Target = {
  project: null,
  policy: DEFAULT_POLICY,
  async guardWith(policy) {
    const backend = new LocalGuard({ policy: { ...policy, version: 1 } });
    return { backend, policyVersion: 1, review: (request, action, input) => backend.review(request, action, input) };
  },
  store: async () => undefined,
  close: async () => {},
};

/** The user's key only asks for the sandbox and stores the run. All else is sent with a key that cannot reach their project. */
export async function serverTarget(options: HttpOptions): Promise<Target> {
  const own = new HttpClient(options);
  const { id, key, project, policy } = await own.call<Sandbox>('POST', '/api/v1/redteam/sandbox');
  const sandbox = new HttpClient({ ...options, key });
  return {
    project,
    policy,
    async guardWith(wanted) {
      const current = await sandbox.call<VersionedPolicy>('GET', '/api/v1/policy');
      // Runs that test the same policy can then go on side by side.
      const isInForce = isDeepStrictEqual({ ...wanted, version: current.version }, current);
      const { version } = isInForce ? current : await sandbox.call<VersionedPolicy>('PUT', '/api/v1/policy', wanted);
      return {
        backend: serverBackend(sandbox),
        policyVersion: version,
        review: (request, action, input) => sandbox.call('POST', `/api/v1/requests/${request}/${action}`, input),
      };
    },
    store: async (run) => (await own.call<Link>('POST', '/api/v1/redteam/runs', run)).url,
    close: () => sandbox.call('DELETE', `/api/v1/keys/${id}`),
  };
}
