import { pipeline } from 'node:stream';
import { CsvError, parse } from 'csv-parse';
import { HearsayError } from '../../protocol/errors.ts';
import { LIMITS } from '../../protocol/limits.ts';
import type { Skipped } from '../../protocol/span.ts';
import { notUtf8 } from '../file/open-file.ts';
import type { Column, Header } from './header.ts';

export type Row = Partial<Record<Column, string>> & { where: string; others?: Record<string, string> };

/** What a spreadsheet leaves of a long number, or shows in a narrow column. */
const MANGLED = /^(?:\d(?:[.,]\d+)?E\+\d\d|#{3,}|#(?:NAME\?|VALUE!|REF!|ERROR!))$/;

/** Gives the text from the header on, with each line ending in LF, inside cells too. */
async function* textOf(chunks: AsyncIterable<Buffer>, { line }: Header): AsyncGenerator<string> {
  const utf8 = new TextDecoder('utf-8', { fatal: true });
  let [lines, wasReturn] = [1, false];
  const decode = (chunk?: Buffer): string => {
    try {
      return utf8.decode(chunk, { stream: chunk !== undefined });
    } catch {
      const before = String(chunk ?? '').split('\uFFFD', 1)[0] ?? '';
      throw notUtf8(`near line ${lines + before.split('\n').length - 1}`);
    }
  };
  for await (const chunk of chunks) {
    const decoded = decode(chunk);
    const parts = decoded.slice(wasReturn && decoded.startsWith('\n') ? 1 : 0).split(/\r\n|\n|\r/);
    yield parts.slice(Math.max(0, line - lines)).join('\n');
    lines += parts.length - 1;
    wasReturn = decoded.endsWith('\r');
  }
  decode();
}

function rowOf(cells: string[], where: string, { names, columns, delimiter }: Header): Row | Skipped {
  if (cells.slice(names.length).some((cell) => cell.trim())) {
    const fix = `Put quotes around a cell that holds ${JSON.stringify(delimiter)}.`;
    return { where, reason: `The row has ${cells.length} cells, and the header ${names.length}. ${fix}` };
  }
  const row: Row = { where };
  for (const [column, index] of Object.entries(columns) as [Column, number | undefined][]) {
    if (index === undefined) continue;
    const cell = column === 'text' ? cells[index] : cells[index]?.trim() || undefined;
    const name = JSON.stringify(names[index]);
    if (cell === undefined && ['from', 'to', 'text', 'task'].includes(column))
      return { where, reason: `The ${name} cell is empty.` };
    if (cell && MANGLED.test(cell) && (column !== 'text' || /^#\w/.test(cell))) {
      const fix = 'Export the file again, or open it with that column as text.';
      return { where, reason: `The ${name} cell holds "${cell}": a spreadsheet has lost its value. ${fix}` };
    }
    row[column] = cell;
  }
  if (row.date && row.at && /^\d\d?:/.test(row.at)) row.at = `${row.date} ${row.at}`;
  const known = Object.values(columns);
  const others = names.flatMap((name, index) => (cells[index] && !known.includes(index) ? [[name, cells[index]]] : []));
  return others.length > 0 ? { ...row, others: Object.fromEntries(others) } : row;
}

export async function* rowsOf(chunks: AsyncIterable<Buffer>, header: Header): AsyncGenerator<Row | Skipped> {
  const parser = parse({
    delimiter: header.delimiter,
    record_delimiter: '\n',
    trim: header.isPadded,
    relax_column_count: true,
    // Tab-separated files are mostly written with no quoting, so a quote in one is only a character.
    relax_quotes: header.delimiter === '\t',
    max_record_size: 2 * LIMITS.eventBytes,
  });
  let line = header.line;
  try {
    for await (const cells of pipeline(textOf(chunks, header), parser, () => {}) as AsyncIterable<string[]>) {
      const isHeader = header.names.every((name, index) => cells[index]?.trim() === name);
      if (!isHeader && cells.some((cell) => cell.trim())) yield rowOf(cells, `line ${line}`, header);
      line += cells.join().split('\n').length;
    }
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const cause =
      error.code === 'CSV_MAX_RECORD_SIZE'
        ? 'a row is too large, or a quote never closes'
        : 'a quote is out of place or never closes';
    const place = `line ${Number(error.lines) + header.line - 1}`;
    throw new HearsayError(
      'invalid_input',
      `The CSV breaks by ${place}: ${cause}. A cell with a quote in it is quoted, and that quote doubled.`,
    );
  }
}
