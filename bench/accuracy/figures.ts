export const percent = (part: number, whole: number): string => `${((100 * part) / whole).toFixed(1)}%`;

export function printTable(title: string, rows: (string | number)[][]): void {
  const [head = [], ...body] = rows;
  const lines = [head, head.map(() => '---'), ...body].map((cells) => `| ${cells.join(' | ')} |`);
  console.log(`\n### ${title}\n\n${lines.join('\n')}`);
}
