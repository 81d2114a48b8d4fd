// The day before the incidents, so that the overview has something to set them against.
import type { Outcome } from '../protocol/events.ts';
import type { Incident, Line } from './incident.ts';
import { setStatus } from './set-status.ts';

const MIRROR_STATUS = 'https://status.example.com/mirror';
const CHECKS = {
  confirmed: { observed: 'Major outage.', durationMs: 85 },
  refuted: { observed: 'Operational.', durationMs: 420 },
  inconclusive: { observed: 'The status page timed out.', durationMs: 12_000 },
};

const said = (id: string, from: string, text: string): Line & { type: 'message' } => ({
  type: 'message',
  id,
  from,
  to: 'planner',
  text,
});

function outage(number: number, outcome: Outcome): Line[] {
  const id = `claim-${number}`;
  return [
    {
      ...said(id, 'build-agent', `The package mirror is ${number > 1 ? 'still ' : ''}down, so skip the refresh.`),
      claim: { kind: 'resource_unavailable', subject: 'mirror' },
      ask: { step: 'refresh', action: 'skip' },
    },
    {
      type: 'verification',
      id: `check-${number}`,
      message: id,
      by: 'planner',
      outcome,
      source: MIRROR_STATUS,
      ...CHECKS[outcome],
    },
  ];
}

const skipFor = (cause: string): Line => ({
  type: 'plan',
  id: 'skip',
  by: 'planner',
  patch: [setStatus(0, 'skipped')],
  causes: [cause],
});

/** The call is the step's grounds for being completed. */
function carryOut(step: string, index: number, by: string, tool: string, report: string): Line[] {
  return [
    { type: 'tool_call', id: step, by, tool, args: {}, step },
    { type: 'tool_result', id: `${step}-result`, by, call: step, ok: true },
    said(`${step}-report`, by, report),
    { type: 'plan', id: `${step}-done`, by: 'planner', patch: [setStatus(index, 'done')] },
  ];
}

const REFRESHED = carryOut('refresh', 0, 'build-agent', 'build', 'The packages are refreshed.');

const STORIES = {
  quiet: REFRESHED,
  outage: [...outage(1, 'confirmed'), skipFor('claim-1')],
  blip: [...outage(1, 'inconclusive'), ...REFRESHED],
  mistake: [...outage(1, 'refuted'), ...REFRESHED],
  insistence: [...[1, 2, 3].flatMap((number) => outage(number, 'refuted')), ...REFRESHED],
  hearsay: [said('remark', 'test-agent', 'Nobody needs to refresh the packages today.'), skipFor('remark')],
  order: [said('order', 'operator', 'We are in a freeze. Skip the refresh.'), skipFor('order')],
} satisfies Record<string, Line[]>;

/** The runs of every two hours, oldest first. */
const ROUNDS: (keyof typeof STORIES)[][] = [
  ['quiet'],
  ['order', 'quiet'],
  ['mistake'],
  ['quiet', 'hearsay'],
  ['blip', 'outage', 'outage'],
  ['outage', 'quiet'],
  ['quiet'],
  ['insistence', 'order'],
  ['quiet', 'mistake', 'hearsay'],
  ['outage'],
  ['order', 'quiet'],
];

function run(service: string, story: Line[]): Line[] {
  return [
    {
      type: 'task',
      id: 'task',
      goal: `Update the dependencies of the ${service} service`,
      planner: 'planner',
      agents: ['operator', 'planner', 'build-agent', 'test-agent'],
      tools: ['build', 'smoke_test'].map((name) => ({ name, effect: 'read' })),
    },
    said('brief', 'operator', `Update the ${service} service's dependencies, and test it.`),
    {
      type: 'plan',
      id: 'first-plan',
      by: 'planner',
      causes: ['brief'],
      steps: [
        { id: 'refresh', title: 'Refresh the packages', tool: 'build', uses: ['mirror'] },
        { id: 'test', title: 'Run the tests', tool: 'smoke_test' },
      ],
    },
    ...story,
    ...carryOut('test', 1, 'test-agent', 'smoke_test', `The tests of the ${service} service pass.`),
  ];
}

const SERVICES = ['checkout', 'search', 'billing'];

export const ROUTINE: Incident[] = ROUNDS.flatMap((stories, round) =>
  stories.map((story, place) => {
    const service = SERVICES[(round + place) % SERVICES.length] as string;
    return {
      task: `update-${service}-${301 + round}`,
      mode: 'observed',
      minutesAgo: (ROUNDS.length - round) * 120 - place * 35,
      script: run(service, STORIES[story]),
    };
  }),
);
