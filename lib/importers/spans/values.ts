// Attributes hold JSON as structure, as a string, as a string of a string, or as Python prints it.
import { MAY_ROUND, parseStoredJson } from '../../protocol/json-value.ts';

const MOST_ENCODINGS = 3;
const CLOSERS: Record<string, string> = { '{': '}', '[': ']', '"': '"' };

function looksEncoded(value: unknown): value is string {
  if (typeof value !== 'string') return false;
  const text = value.trim();
  return text.length > 1 && CLOSERS[text[0] as string] === text.at(-1);
}

/** The value that a string of JSON spells, or else the value itself. */
export function decoded(value: unknown): unknown {
  let result = value;
  for (let turn = 0; turn < MOST_ENCODINGS && looksEncoded(result); turn++) {
    try {
      // The exact parser is slower, and takes linear time only on valid JSON.
      const rounded = JSON.parse(result);
      result = MAY_ROUND.test(result) ? parseStoredJson(result) : rounded;
    } catch {
      break;
    }
  }
  return result;
}

const PYTHON_TOKEN = /'((?:[^'\\]|\\.)*)'?|"((?:[^"\\]|\\.)*)"?|True|False|None/gs;
const PYTHON_WORDS: Record<string, string> = { True: 'true', False: 'false', None: 'null' };
const PYTHON_ESCAPES: Record<string, string> = { "\\'": "'", '"': '\\"', '\\x': '\\u00' };
const LONGEST_PYTHON = 100_000;

function jsonToken(token: string, single?: string, double?: string): string {
  const body = single ?? double;
  if (body === undefined) return PYTHON_WORDS[token] as string;
  return `"${body.replace(/\\.|"/gs, (sequence) => PYTHON_ESCAPES[sequence] ?? sequence)}"`;
}

/** As `decoded`, and also reads a Python dict, which is how several instrumentations record a tool's arguments. */
export function decodedArguments(value: unknown): unknown {
  const json = decoded(value);
  if (typeof json !== 'string' || !json.startsWith("{'") || json.length > LONGEST_PYTHON) return json;
  const python = decoded(json.replace(PYTHON_TOKEN, jsonToken));
  return typeof python === 'string' ? json : python;
}
