import { parse } from 'csv-parse/sync';

/** The names that each column goes by, the likeliest first, without case, spaces or punctuation. */
const NAMES = {
  text: 'text content message body messagetext messagecontent messagebody msg utterance',
  from: 'from sender fromagent senderid sendername speaker source author agent agentname name role',
  to: 'to receiver recipient toagent receiverid recipientid receivername addressee target destination',
  task: 'task taskid conversationid conversation sessionid session threadid thread runid run chatid traceid',
  id: 'id messageid msgid eventid',
  at: 'at timestamp datetime createdat sentat created sent timeutc timestamputc ts time date',
  /** Only beside a `time` that is a time of day. */
  date: 'date',
  trust: 'trust',
} as const;

export type Column = keyof typeof NAMES;
/** `isPadded`: it has spaces around its delimiters, so the spaces around a text are not part of it either. */
export type Header = {
  isPadded: boolean;
  line: number;
  delimiter: string;
  names: string[];
  columns: Partial<Record<Column, number>>;
};

export const CSV_COLUMNS =
  'a sender ("from", "sender", "speaker" or "role") and a text ("text", "content" or "message")';

const DELIMITERS = [',', ';', '\t', '|'];
/** A title, a `sep=` line and notes may stand above the header. */
const LINES_SEARCHED = 30;

function cellsOf(line: string, delimiter: string): string[] {
  try {
    return parse(line, { delimiter, trim: true })[0] ?? [];
  } catch {
    return [];
  }
}

function columnsOf(names: string[]): Header['columns'] {
  const keys = names.map((name) => name.toLowerCase().replace(/[\s_.()-]/g, ''));
  const columns: Header['columns'] = {};
  for (const [column, known] of Object.entries(NAMES)) {
    const key = known.split(' ').find((name) => keys.includes(name));
    if (key) columns[column as Column] = keys.indexOf(key);
  }
  if (keys[columns.at ?? -1] !== 'time') columns.date = undefined;
  return columns;
}

export function findHeader(head: string): Header | undefined {
  const lines = head.split(/\r\n|\n|\r/, LINES_SEARCHED);
  for (const [index, line] of lines.entries()) {
    if (/^\s*[[{]/.test(line) || line.length > 10_000) continue;
    for (const delimiter of DELIMITERS) {
      const names = cellsOf(line, delimiter);
      const columns = columnsOf(names);
      if (columns.from !== undefined && columns.text !== undefined)
        return {
          line: index + 1,
          isPadded: line.includes(`${delimiter} `) || line.includes(` ${delimiter}`),
          delimiter,
          names,
          columns,
        };
    }
  }
  return undefined;
}

const MEANINGS: Partial<Record<Column, string>> = { from: 'sender', to: 'receiver', at: 'time' };

export function describeColumns({ names, columns }: Header): string {
  const taken = (Object.entries(columns) as [Column, number | undefined][]).flatMap(([column, index]) =>
    index === undefined ? [] : `"${names[index]}" as the ${MEANINGS[column] ?? column}`,
  );
  return `Read ${new Intl.ListFormat('en').format(taken)}.`;
}
