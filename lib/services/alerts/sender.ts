import {
  type DeliveryOutcome,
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
import { dispatch } from './dispatch.ts';
import { toPost } from './formats.ts';
import { post } from './post.ts';
import { outcomeOf } from './retries.ts';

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

  /** Makes one attempt, with no database connection held, and logs it. */
  async send(delivery: LeasedDelivery): Promise<void> {
    const [at, start] = [new Date().toISOString(), performance.now()];
    const reply = await post(toPost(delivery, this.origin), this.addresses);
    const attempt = { at, durationMs: Math.round(performance.now() - start), status: reply.status, error: reply.error };
    const planned = outcomeOf(reply, delivery.tries);
    // A test that arrived hours later would only confuse.
    const givesUp = delivery.alert.kind === 'test' && planned.state === 'pending';
    const outcome: DeliveryOutcome = givesUp ? { state: 'failed' } : planned;
    alertAttempts.inc({ state: outcome.state });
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
