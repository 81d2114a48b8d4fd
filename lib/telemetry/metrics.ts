// What this process has done since it started. Every label's values are constants of this program.
import { Counter, Histogram, Registry } from 'prom-client';

export const processMetrics: Registry = new Registry();
const registers = [processMetrics];

function counter<Label extends string>(name: string, help: string, label: Label): Counter<Label> {
  return new Counter({ name: `hearsay_${name}_total`, help, labelNames: [label], registers });
}

export const requestSeconds: Histogram<'route' | 'status'> = new Histogram({
  name: 'hearsay_request_duration_seconds',
  help: "Time to an API answer's first byte, by the route's operation id",
  labelNames: ['route', 'status'],
  buckets: [0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.25, 1, 5, 30],
  registers,
});

export const decisions: Counter<'verdict'> = counter('decisions', 'Guard decisions, retries left out', 'verdict');
export const failures: Counter<'what'> = counter('failures', 'Failures that the log tells of', 'what');
export const jobFailures: Counter<'what'> = counter('job_failures', 'Rounds of background work that failed', 'what');
export const alertAttempts: Counter<'state'> = counter(
  'alert_attempts',
  'Attempts to deliver an alert, by the state that each left it in',
  'state',
);
export const replicaReads: Counter<'served_by'> = counter(
  'replica_reads',
  'Statements that the replica may serve, by where they ran',
  'served_by',
);
