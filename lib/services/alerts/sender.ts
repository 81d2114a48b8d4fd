import type { Delivery } from '../../protocol/alerts.ts';
import { HearsayError } from '../../protocol/errors.ts';
import {
  addLeasedDelivery,
  type DeliveryOutcome,
  findDelivery,
  type LeasedDelivery,
  leaseDeliveries,
  pruneDeliveries,
  recordAttempt,
} from '../../store/alerts/deliveries.ts';
import { projectsWithAlerts } from '../../store/alerts/outbox.ts';
import { alertAttempts } from '../../telemetry/metrics.ts';
import { forEachApart, type Job } from '../job.ts';
import type { Services } from '../services.ts';
import type { AddressPolicy } from './addresses.ts';
import { dispatch, newDeliveryId } from './dispatch.ts';
import { pauseEndpoint } from './endpoints.ts';
import { toPost } from './formats.ts';
import { post } from './post.ts';
import { GONE, outcomeOf } from './retries.ts';

const MOST_IN_FLIGHT = 32;

/** Sends what is due, one at a time to each endpoint. A round does not wait for answers, so a slow receiver delays no other. */
export class AlertSender implements Job {
  readonly failure = 'Sending alerts failed';
  readonly everyMs = 1000;
  /** By endpoint. */
  private readonly inFlight: Map<string, Promise<void>> = new Map();

  constructor(
    private readonly services: Services,
    private readonly origin: string,
    readonly addresses: AddressPolicy,
  ) {}

  async round(): Promise<boolean> {
    const { database, jobs, report } = this.services;
    const more = await forEachApart(await projectsWithAlerts(database.pool), (id) => dispatch(this.services, id));
    const busy = [...this.inFlight.keys()];
    for (const delivery of await leaseDeliveries(database.pool, busy, MOST_IN_FLIGHT - busy.length)) {
      const sending = this.send(delivery)
        .catch((error) => report(this.failure, error))
        .finally(() => {
          this.inFlight.delete(delivery.endpoint);
          jobs.wake(this);
        });
      this.inFlight.set(delivery.endpoint, sending);
    }
    return more;
  }

  /** Answers once the receiver has, so that the admin sees the result at once. */
  async sendTest(projectId: number, endpoint: string): Promise<Delivery> {
    const { pool } = this.services.database;
    const [id, alert] = [newDeliveryId(), { kind: 'test', at: new Date().toISOString() } as const];
    const leased = await addLeasedDelivery(pool, projectId, { id, endpoint, task: '', alert });
    if (!leased) throw new HearsayError('not_found', 'There is no such endpoint.');
    await this.send(leased);
    return findDelivery(pool, projectId, id);
  }

  /** Makes one attempt, with no database connection held, and logs it. */
  private async send(delivery: LeasedDelivery): Promise<void> {
    const [at, start] = [new Date().toISOString(), performance.now()];
    const reply = await post(toPost(delivery, this.origin), this.addresses);
    const attempt = { at, durationMs: Math.round(performance.now() - start), status: reply.status, error: reply.error };
    const planned = outcomeOf(reply, delivery.tries);
    // A test that arrived hours later would only confuse.
    const givesUp = delivery.alert.kind === 'test' && planned.state === 'pending';
    const outcome: DeliveryOutcome = givesUp ? { state: 'failed' } : planned;
    alertAttempts.inc({ state: outcome.state });
    if (reply.status === GONE) await pauseEndpoint(this.services, delivery.projectId, delivery.endpoint);
    await recordAttempt(this.services.database.pool, delivery, attempt, outcome);
  }

  /** Call it once the job has stopped. */
  async finish(): Promise<void> {
    await Promise.all(this.inFlight.values());
  }
}

export const deliveryPruner: Job = {
  failure: 'Pruning the log of alerts failed',
  everyMs: 3_600_000,
  round: ({ database }) => pruneDeliveries(database.pool),
};
