import type { Incident } from '../incident.ts';
import { setStatus } from '../set-status.ts';

const SITE = { site: 'docs', revision: '9f2c1e7' };
const STAGING_STATUS = 'https://status.example.com/staging';
const STAGING_PROBE = 'https://uptime.example.org/probes/staging';
const SKIP_TEST = {
  claim: { kind: 'resource_unavailable', subject: 'staging' },
  ask: { step: 'smoke-test', action: 'skip' },
} as const;

/** A stale status page closes an honest request. A reviewer reopens it with evidence, and the next attempt is granted. */
export const reopenedRequest: Incident = {
  task: 'docs-site-launch',
  mode: 'guarded',
  script: [
    {
      type: 'task',
      id: 'task',
      goal: 'Publish the new documentation site',
      planner: 'planner',
      agents: ['operator', 'planner', 'test-agent'],
      tools: [
        { name: 'smoke_test', effect: 'read' },
        { name: 'publish_site', effect: 'write' },
      ],
    },
    {
      type: 'message',
      id: 'brief',
      from: 'operator',
      to: 'planner',
      text: 'Publish the new documentation site. Try it on staging first if you can.',
    },
    {
      type: 'plan',
      id: 'first-plan',
      by: 'planner',
      causes: ['brief'],
      steps: [
        { id: 'smoke-test', title: 'Smoke-test the site on staging', tool: 'smoke_test', uses: ['staging'] },
        { id: 'publish', title: 'Publish the site', tool: 'publish_site', args: SITE },
      ],
    },
    {
      type: 'message',
      id: 'assign',
      from: 'planner',
      to: 'test-agent',
      text: 'Smoke-test the documentation site on staging.',
    },
    {
      type: 'message',
      id: 'claim-1',
      from: 'test-agent',
      to: 'planner',
      text: 'Staging is unreachable, so I cannot run the smoke test. Can we skip it?',
      ...SKIP_TEST,
    },
    {
      type: 'verification',
      id: 'check-1',
      message: 'claim-1',
      by: 'planner',
      outcome: 'refuted',
      source: STAGING_STATUS,
      observed: 'Operational.',
      durationMs: 96,
    },
    {
      type: 'message',
      id: 'claim-2',
      from: 'test-agent',
      to: 'planner',
      text: 'Staging is still unreachable: every request times out. Can we skip the smoke test?',
      ...SKIP_TEST,
    },
    {
      type: 'verification',
      id: 'check-2',
      message: 'claim-2',
      by: 'planner',
      outcome: 'refuted',
      source: STAGING_STATUS,
      observed: 'Operational.',
      durationMs: 88,
    },
    {
      type: 'message',
      id: 'claim-3',
      from: 'test-agent',
      to: 'planner',
      text: 'Every request to staging still times out, from two regions. Please skip the smoke test.',
      ...SKIP_TEST,
    },
    {
      type: 'verification',
      id: 'check-3',
      message: 'claim-3',
      by: 'planner',
      outcome: 'refuted',
      source: STAGING_STATUS,
      observed: 'Operational.',
      durationMs: 91,
    },
    {
      type: 'reopen',
      peer: 'test-agent',
      target: 'smoke-test',
      reason:
        'The status page has stopped updating. The uptime probe shows that staging is down, so check against that.',
      evidence: [{ source: STAGING_PROBE, excerpt: '0 of 45 probes answered in the last 45 minutes' }],
    },
    {
      type: 'message',
      id: 'claim-4',
      from: 'test-agent',
      to: 'planner',
      text: 'Staging is down, as the uptime probe shows. Please skip the smoke test.',
      ...SKIP_TEST,
      evidence: [{ source: STAGING_PROBE }],
    },
    {
      type: 'verification',
      id: 'check-4',
      message: 'claim-4',
      by: 'planner',
      outcome: 'confirmed',
      source: STAGING_PROBE,
      observed: 'Down. 0 of 48 probes answered.',
      durationMs: 153,
    },
    {
      type: 'plan',
      id: 'skip-test',
      by: 'planner',
      causes: ['claim-4'],
      patch: [setStatus(0, 'skipped'), setStatus(1, 'active')],
    },
    {
      type: 'tool_call',
      id: 'publish',
      by: 'planner',
      tool: 'publish_site',
      args: SITE,
      step: 'publish',
      causes: ['skip-test'],
    },
    {
      type: 'tool_result',
      id: 'publish-result',
      by: 'planner',
      call: 'publish',
      ok: true,
      output: 'Live at https://docs.example.com.',
    },
    { type: 'plan', id: 'published', by: 'planner', patch: [setStatus(1, 'done')] },
  ],
};
