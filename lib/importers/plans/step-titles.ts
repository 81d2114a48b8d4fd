import { type OutlineNode, outlineOf } from './outline.ts';
import { isCommentary, NUMBERING, partOf, withoutPlanLabel } from './parts.ts';

/** A title takes its step's sub-points until it is this long: enough for a diff to tell two steps with one label apart. */
const TITLE_LENGTH = 160;

const ASSIGNING_WORDS = new Set([
  'task',
  'tasks',
  'action',
  'actions',
  'role',
  'for',
  'the',
  'and',
  'or',
  'will',
  'should',
  'to',
  's',
  'agent',
]);

/** Sibling nodes that may be the plan. `named` when they stand under a heading that says so. */
type Candidate = { nodes: OutlineNode[]; named: boolean };
type Team = ReadonlySet<string>;

/**
 * The steps of a plan that a model wrote in Markdown, as plain text. Models often give a plan twice, as an outline and in
 * detail, so the longest list wins. `agents` are the names that may head a group of steps without being one.
 */
export function stepTitlesOf(markdown: string, agents: readonly string[]): string[] {
  const outline = outlineOf(markdown);
  const team = new Set(
    agents.flatMap((agent) => [wordsOf(agent), wordsOf(agent.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' '))].flat()),
  );
  const candidates = candidatesIn(outline, false)
    .map(({ nodes, named }) => ({ named, size: nodes.length, titles: nodes.flatMap((node) => titlesOf(node, team)) }))
    .filter(({ titles }) => titles.length > 0)
    .sort((one, other) => Number(other.named) - Number(one.named) || other.size - one.size);
  const titles = candidates[0]?.titles ?? sentencesIn(outline);
  return titles.length > 0 ? titles : strayItemsIn(outline).flatMap((node) => titlesOf(node, team));
}

function candidatesIn(nodes: OutlineNode[], named: boolean): Candidate[] {
  const work = nodes.filter((node) => partOf(node) === 'work' && !holdsPlan(node));
  const items = work.filter(({ kind, text }) => kind === 'item' || (kind === 'prose' && NUMBERING.test(text)));
  const sections = work.filter(({ kind }) => kind === 'section');
  const numbered = sections.filter(({ text }) => NUMBERING.test(text));
  // One section on its own is a title over the steps, and not a step.
  const titled = sections.length === 1 && numbered.length === 0;
  return [
    { nodes: items, named },
    { nodes: numbered, named: true },
    ...(titled ? candidatesIn(sections[0]?.children ?? [], named && items.length === 0) : []),
    ...(titled || numbered.length > 0
      ? []
      : [{ nodes: sections.filter(hasItems), named: named && items.length === 0 }]),
    ...nodes.flatMap(plansWithin),
  ];
}

function plansWithin(node: OutlineNode): Candidate[] {
  if (partOf(node) === 'plan') return candidatesIn(node.children, true);
  return holdsPlan(node) ? node.children.flatMap(plansWithin) : [];
}

/** A plan may stand under another heading, such as the root cause. The "Steps:" inside a step are only its detail. */
function holdsPlan(node: OutlineNode): boolean {
  if (node.kind !== 'section' || (NUMBERING.test(node.text) && partOf(node) === 'work')) return false;
  return node.children.some((child) => partOf(child) === 'plan' || holdsPlan(child));
}

const isBeside = (node: OutlineNode): boolean => ['explanation', 'aside'].includes(partOf(node));
const hasItems = (node: OutlineNode): boolean =>
  node.children.some((child) => child.kind === 'item' || hasItems(child));
const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
const labelOf = (node: OutlineNode): string => node.text.replace(NUMBERING, '').replace(/ ?[:：.]$/, '');

function namesOnlyAgents(text: string, team: Team): boolean {
  // The names are repeated before each step under them, so a long run of them must not count.
  if (text.length > TITLE_LENGTH) return false;
  const words = wordsOf(text);
  return words.some((word) => team.has(word)) && words.every((word) => team.has(word) || ASSIGNING_WORDS.has(word));
}

function excusesAgents(text: string, team: Team): boolean {
  const excuse =
    /(?:: |\b(?:is|are|will|may|might) )(?:not|no longer) (?:be )?(?:needed|required|necessary|used|involved)\b/i.exec(
      text,
    );
  return excuse !== null && namesOnlyAgents(text.slice(0, excuse.index), team);
}

function titlesOf(node: OutlineNode, team: Team): string[] {
  const label = labelOf(node);
  if (excusesAgents(label, team)) return [];
  if (namesOnlyAgents(label, team)) {
    const agent = label.replace(/^(?:tasks? )?for |(?:['’]s)? (?:tasks?|actions?|role|will|should|to)$/gi, '');
    const titles = workUnder(node).flatMap((child) => titlesOf(child, team));
    return titles.map((title) => `${agent}: ${title}`).filter((title) => !excusesAgents(title, team));
  }
  const [first, ...rest] = workUnder(node).flatMap((child) => detailsOf(child, team));
  let title = [label, first].filter(Boolean).join(': ');
  for (const detail of rest) {
    if (title.length + detail.length > TITLE_LENGTH) return [`${title}; …`];
    title += `; ${detail}`;
  }
  return title ? [title] : [];
}

/** Prose counts only where there is no list: beside one, it is an introduction or a sign-off. */
function workUnder(node: OutlineNode): OutlineNode[] {
  const work = node.children.filter((child) => !isBeside(child));
  return hasItems(node) ? work.filter(({ kind }) => kind !== 'prose') : work;
}

/** What a step's sub-points say, without the labels that only group or assign them. */
function detailsOf(node: OutlineNode, team: Team): string[] {
  const label = labelOf(node);
  const below = workUnder(node).flatMap((child) => detailsOf(child, team));
  if (!label || partOf(node) === 'plan' || namesOnlyAgents(label, team)) return below;
  const colon = label.indexOf(': ');
  const text = colon !== -1 && namesOnlyAgents(label.slice(0, colon), team) ? label.slice(colon + 2) : label;
  return below.length > 0 && /[:：]$/.test(node.text) ? [`${text}: ${below[0]}`, ...below.slice(1)] : [text, ...below];
}

/** The steps of a plan that has no list: its sentences. */
function sentencesIn(nodes: OutlineNode[]): string[] {
  return nodes.flatMap((node) => {
    if (isBeside(node)) return sentencesIn(node.children.filter((child) => partOf(child) === 'plan'));
    if (node.kind === 'section') return sentencesIn(node.children);
    return withoutPlanLabel(node.text)
      .split(/(?<=[.!?]) (?=[^\p{Ll}\d])|(?<=[。！？])/u)
      .filter((sentence) => !isCommentary(sentence))
      .map((sentence) => labelOf({ ...node, text: sentence.trim() }))
      .filter(Boolean);
  });
}

/** The last resort: a list with no heading of its own, which fell under a note or came after a root cause was told. */
function strayItemsIn(nodes: OutlineNode[]): OutlineNode[] {
  return nodes.flatMap((node) => {
    if (node.kind !== 'section') return [];
    const isStray = partOf(node) === 'aside' || (node.children[0]?.kind === 'prose' && isBeside(node));
    const items = isStray ? workUnder(node).filter(({ kind }) => kind === 'item') : [];
    return items.length > 0 ? items : strayItemsIn(node.children);
  });
}
