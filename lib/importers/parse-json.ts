import { HearsayError } from '../protocol/errors.ts';
import { decodeUtf8 } from '../protocol/json-text.ts';

/** `subject` starts the error's sentence, such as "The file". */
export function parseJson(bytes: Buffer, subject: string): unknown {
  const text = decodeUtf8(bytes);
  try {
    return JSON.parse(text);
  } catch (error) {
    const { message } = error as SyntaxError;
    const stated = /at position (\d+)/.exec(message)?.[1];
    const position = message.startsWith('Unexpected end') ? text.length : Number(stated);
    if (position >= text.length)
      throw new HearsayError(
        'invalid_json',
        `${subject} is cut off: its JSON stops unfinished at ${placeOf(text, position)}.`,
      );
    const place = stated ? ` at ${placeOf(text, position)}` : '';
    throw new HearsayError(
      'invalid_json',
      `${subject} is not valid JSON${place}: ${message.replace(/(?: in JSON)? at position.*/, '')}.`,
    );
  }
}

function placeOf(text: string, position: number): string {
  let [line, lineStart] = [1, 0];
  for (let index = text.indexOf('\n'); index !== -1 && index < position; index = text.indexOf('\n', lineStart)) {
    line++;
    lineStart = index + 1;
  }
  return `line ${line}, column ${position - lineStart + 1}`;
}
