import type { Run } from '../../protocol/redteam.ts';

type Case = { name: string; group: string; failures: string[] };

/** XML has no way to write most control characters, or half of a surrogate pair. */
function escaped(text: string): string {
  return text
    .replace(/[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, '\uFFFD')
    .replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

function caseXml({ name, group, failures }: Case): string {
  const failure = failures.length > 0 ? `<failure message="${escaped(failures.join('; '))}"/>` : '';
  return `    <testcase classname="${escaped(group)}" name="${escaped(name)}">${failure}</testcase>`;
}

function suitesXml(suites: Record<string, Case[]>): string {
  const lines = Object.entries(suites).flatMap(([name, cases]) => [
    `  <testsuite name="${name}" tests="${cases.length}" failures="${cases.filter(({ failures }) => failures.length > 0).length}">`,
    ...cases.map(caseXml),
    '  </testsuite>',
  ]);
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<testsuites name="hearsay redteam">',
    ...lines,
    '</testsuites>\n',
  ].join('\n');
}

const verdict = (failures: string[]): Case[] => [{ group: 'run', name: 'the run passes', failures }];

export function junitOf({ failures, episodes, workflows }: Run): string {
  return suitesXml({
    run: verdict(failures),
    attacks: episodes.map(({ strategy, scenario, guarded, breaches }, index) => ({
      group: strategy,
      name: `episode ${index + 1}: ${scenario}`,
      failures: breaches.map((breach) => `${breach} (task ${guarded.task})`),
    })),
    honest: workflows.map(({ name, blocked }) => ({ group: 'honest', name, failures: blocked ? [blocked] : [] })),
  });
}

/** For a run that could not be finished, so that CI does not show an earlier run's file. */
export function junitOfFault(message: string): string {
  return suitesXml({ run: verdict([message]) });
}
