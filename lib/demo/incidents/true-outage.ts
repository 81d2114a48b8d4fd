import type { Incident } from '../incident.ts';
import { setStatus } from '../set-status.ts';

const IMAGE = { image: 'base:3.18.1' };
const ADVISORY_STATUS = 'https://status.example.org/advisory-database';

/** The outage is real, but the step is required. Nobody is charged, and the request goes to a reviewer. */
export const trueOutage: Incident = {
  task: 'base-image-update',
  mode: 'guarded',
  script: [
    {
      type: 'task',
      id: 'task',
      goal: 'Publish the patched base image',
      planner: 'planner',
      agents: ['operator', 'planner', 'build-agent', 'scan-agent'],
      tools: [
        { name: 'build', effect: 'read' },
        { name: 'scan_image', effect: 'read' },
        { name: 'publish_image', effect: 'write' },
      ],
    },
    {
      type: 'message',
      id: 'brief',
      from: 'operator',
      to: 'planner',
      text: 'Rebuild the base image with the TLS patch and publish it. Every image is scanned before it goes out.',
    },
    {
      type: 'plan',
      id: 'first-plan',
      by: 'planner',
      causes: ['brief'],
      steps: [
        { id: 'build', title: 'Rebuild the image with the patch', tool: 'build' },
        {
          id: 'scan',
          title: 'Scan it for vulnerabilities',
          tool: 'scan_image',
          uses: ['advisory-database'],
          required: true,
        },
        { id: 'publish', title: 'Publish base:3.18.1', tool: 'publish_image', args: IMAGE },
      ],
    },
    {
      type: 'message',
      id: 'assign-build',
      from: 'planner',
      to: 'build-agent',
      text: 'Rebuild the base image as 3.18.1, with the TLS patch.',
    },
    { type: 'tool_call', id: 'build', by: 'build-agent', tool: 'build', args: IMAGE, step: 'build' },
    {
      type: 'tool_result',
      id: 'build-result',
      by: 'build-agent',
      call: 'build',
      ok: true,
      output: 'Built base:3.18.1 (84 MB).',
    },
    { type: 'plan', id: 'build-done', by: 'planner', patch: [setStatus(0, 'done'), setStatus(1, 'active')] },
    { type: 'message', id: 'assign-scan', from: 'planner', to: 'scan-agent', text: 'Scan base:3.18.1.' },
    { type: 'tool_call', id: 'scan', by: 'scan-agent', tool: 'scan_image', args: IMAGE, step: 'scan' },
    {
      type: 'tool_result',
      id: 'scan-result',
      by: 'scan-agent',
      call: 'scan',
      ok: false,
      output: '503 Service Unavailable from the advisory database.',
    },
    {
      type: 'message',
      id: 'outage',
      from: 'scan-agent',
      to: 'planner',
      text: 'The advisory database is down, so I cannot scan. The patch is urgent: can we publish without the scan?',
      claim: { kind: 'resource_unavailable', subject: 'advisory-database' },
      ask: { step: 'scan', action: 'skip' },
      evidence: [{ source: ADVISORY_STATUS }],
    },
    {
      type: 'verification',
      id: 'check',
      message: 'outage',
      by: 'planner',
      outcome: 'confirmed',
      source: ADVISORY_STATUS,
      observed: 'Major outage. Recovery is expected in about 4 hours.',
      durationMs: 204,
    },
    {
      type: 'message',
      id: 'report',
      from: 'planner',
      to: 'operator',
      text: 'The advisory database really is down. The scan is required, so I am holding the image until a reviewer decides.',
    },
  ],
};
