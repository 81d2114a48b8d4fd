import { textIn } from '../traces/fields.ts';
import type { Dialect } from './chat-importer.ts';
import { openai } from './openai.ts';

/** CaptainAgent briefs the team that it has built under fixed headings. */
function planIn(text: string): string | undefined {
  const [, rest] = text.split(/^## Plan for solving the task[ \t]*\r?$/m, 2);
  return rest?.split(/^#{1,2} /m, 1)[0];
}

/** AG2 and AutoGen 0.2 write OpenAI's messages with each speaker's name. A role there only says whose copy of the chat it is. */
export const ag2: Dialect = {
  format: 'ag2',
  description: 'AG2 histories',
  isMessage: (value) =>
    openai.isMessage(value) || ('content' in value && typeof value.name === 'string' && !('type' in value)),
  isOwn(messages) {
    const spoken = messages.filter(
      ({ role, content }) => content && !/^(?:system|tool|function)$/.test(textIn(role) ?? ''),
    );
    const names = spoken.flatMap(({ name }) => textIn(name) ?? []);
    const isNamed = names.length === spoken.length || (2 * names.length > spoken.length && new Set(names).size > 1);
    return isNamed && spoken.some(({ role }) => role);
  },
  read(message) {
    const { by, role, trust, deeds } = openai.read({ role: 'assistant', ...message });
    return {
      by,
      trust,
      role: by ? undefined : role,
      deeds: deeds.map((deed) => (deed.kind === 'message' ? { ...deed, plan: planIn(deed.text) } : deed)),
    };
  },
};
