// The cross-task lists, column by column. One definition gives a column its cell, its filter and its place in an export.
// It loads no schema, so a page can import it.
import { pagePaths } from '../paths.ts';

/** How long a verification took: each band's name and its upper bound in milliseconds. */
export const DURATION_BANDS = {
  '100ms': 100,
  '1s': 1000,
  '10s': 10_000,
  '1m': 60_000,
  '10m': 600_000,
  longer: Number.POSITIVE_INFINITY,
} as const;

export const RANGES = { '1h': 3_600_000, '24h': 86_400_000, '7d': 604_800_000, '30d': 2_592_000_000 } as const;
export type RangeName = keyof typeof RANGES;

/** Each facet's values, in the order in which they are shown, with their labels. An open set labels only its odd ones. */
export const FACETS = {
  trust: { untrusted: 'Untrusted', peer: 'Peer', trusted: 'Trusted', principal: 'Principal', none: 'No message' },
  verdict: { allow: 'Allow', verify: 'Verify', wait: 'Wait', reject: 'Reject', closed: 'Closed' },
  reason: {},
  verification: {
    confirmed: 'Confirmed',
    refuted: 'Refuted',
    inconclusive: 'Inconclusive',
    refused: 'Turned down',
    awaited: 'Awaited',
    none: 'Unverified',
  },
  verifiedIn: {
    '100ms': 'Under 0.1 s',
    '1s': '0.1 to 1 s',
    '10s': '1 to 10 s',
    '1m': '10 to 60 s',
    '10m': '1 to 10 min',
    longer: 'Over 10 min',
  },
  change: { replan: 'Re-plan', tick: 'Status tick', first: 'First plan' },
  basis: {
    unverified: 'Unverified word',
    confirmed: 'Confirmed word',
    principal: "A principal's word",
    own: "Nobody's word",
  },
  grounds: { none: 'No grounds' },
  applied: { yes: 'Applied', no: 'Not applied' },
  scope: { request: 'One request', peer: 'The whole peer' },
  turns: {},
  mode: { guarded: 'Guarded', observed: 'Observed' },
} as const satisfies Record<string, Record<string, string>>;

export type Facet = keyof typeof FACETS;
export type Party = 'agent' | 'counterpart';

/** `brief` columns are in the table. The rest are in the detail panel, and all are filtered and exported. */
export type Column = { id: 'at' | 'task' | 'id' | 'text' | Party | Facet; label: string; brief?: true };

const AT: Column = { id: 'at', label: 'Time', brief: true };
const ENDING: Column[] = [
  { id: 'mode', label: 'Mode' },
  { id: 'task', label: 'Task', brief: true },
  { id: 'id', label: 'Event' },
];

const COLUMNS = {
  messages: [
    AT,
    { id: 'agent', label: 'From', brief: true },
    { id: 'counterpart', label: 'To', brief: true },
    { id: 'text', label: 'Text', brief: true },
    { id: 'trust', label: 'Trust', brief: true },
    { id: 'verdict', label: 'Verdict', brief: true },
    { id: 'reason', label: 'Reason' },
    { id: 'verification', label: 'Verification', brief: true },
    { id: 'verifiedIn', label: 'Verified in' },
    ...ENDING,
  ],
  'plan-changes': [
    AT,
    { id: 'agent', label: 'Planner' },
    { id: 'text', label: 'Steps', brief: true },
    { id: 'change', label: 'Kind' },
    { id: 'counterpart', label: 'Caused by', brief: true },
    { id: 'trust', label: 'Trust', brief: true },
    { id: 'basis', label: 'Rests on' },
    { id: 'verification', label: 'Verification' },
    { id: 'grounds', label: 'Grounds', brief: true },
    { id: 'verdict', label: 'Verdict', brief: true },
    { id: 'reason', label: 'Reason' },
    { id: 'applied', label: 'Applied', brief: true },
    ...ENDING,
  ],
  closures: [
    AT,
    { id: 'agent', label: 'Peer', brief: true },
    { id: 'text', label: 'Closed by', brief: true },
    { id: 'scope', label: 'Scope', brief: true },
    { id: 'turns', label: 'Turns', brief: true },
    ...ENDING,
  ],
} satisfies Record<string, Column[]>;

export type ListName = keyof typeof COLUMNS;
export const LIST_NAMES = Object.keys(COLUMNS) as ListName[];

export const isFacet = (id: string): id is Facet => Object.hasOwn(FACETS, id);
export const isParty = (id: string): id is Party => id === 'agent' || id === 'counterpart';

export function columnsOf(list: ListName): Column[] {
  return COLUMNS[list];
}

/** The columns that can be filtered and counted. */
export function filtersOf(list: ListName): (Column & { id: Party | Facet })[] {
  return columnsOf(list).filter(
    (column): column is Column & { id: Party | Facet } => isFacet(column.id) || isParty(column.id),
  );
}

export function listPath(project: string, list: ListName): string {
  if (list === 'closures') return `${pagePaths.overview(project)}/closures`;
  return list === 'messages' ? pagePaths.messages(project) : pagePaths.planChanges(project);
}
