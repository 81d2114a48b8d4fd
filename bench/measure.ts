export type Timing = { median: number; p99: number };

export async function millisecondsOf(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export function summarise(samples: number[]): Timing {
  const sorted = samples.toSorted((one, other) => one - other);
  const at = (share: number): number => sorted[Math.floor(share * (sorted.length - 1))] as number;
  return { median: at(0.5), p99: at(0.99) };
}

/** Times the cases in turns, so that a change in the machine's load falls on all alike. A first fifth more warms them up. */
export async function compare<Name extends string>(
  rounds: number,
  cases: Record<Name, () => Promise<unknown>>,
): Promise<Record<Name, Timing>> {
  const runs = Object.entries<() => Promise<unknown>>(cases).map(([name, work]) => ({
    name,
    work,
    samples: [] as number[],
  }));
  for (let round = -Math.ceil(rounds / 5); round < rounds; round++) {
    for (const { work, samples } of runs) {
      const took = await millisecondsOf(work);
      if (round >= 0) samples.push(took);
    }
  }
  return Object.fromEntries(runs.map(({ name, samples }) => [name, summarise(samples)])) as Record<Name, Timing>;
}

export const ms = (value: number): string => `${value.toFixed(value < 10 ? 2 : 0)} ms`;
export const times = (value: number, baseline: number): string => `${(value / baseline).toFixed(2)}×`;
export const whole = (value: number): string => Math.round(value).toLocaleString('en');

/** Prints Markdown, ready for the docs. */
export function printTable(title: string, cells: (string | number)[][]): void {
  const rows = cells.map((row) => row.map(String));
  const [header = []] = rows;
  const widths = header.map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  const line = (row: string[]): string =>
    `| ${widths.map((width, column) => (row[column] ?? '').padEnd(width)).join(' | ')} |`;
  console.log(
    [`\n### ${title}\n`, line(header), line(widths.map((width) => '-'.repeat(width))), ...rows.slice(1).map(line)].join(
      '\n',
    ),
  );
}
