import { readFile } from 'node:fs/promises';
import { pathToFileURL } from 'node:url';
import { Command, InvalidArgumentError, Option } from 'commander';
import { z } from 'zod';
import { nameSchema } from '../protocol/fields.ts';
import { parseJson } from '../protocol/json-value.ts';
import { DEFAULT_POLICY } from '../protocol/policy.ts';
import { proxyHandler } from '../proxy/handler.ts';
import { readSenders, type Senders } from '../proxy/senders.ts';
import { Tasks } from '../proxy/tasks.ts';
import { ANONYMOUS } from '../sdk/adapters/a2a/admit.ts';
import { hasCode } from '../sdk/has-code.ts';
import { Hearsay } from '../sdk/hearsay.ts';
import type { TaskOptions } from '../sdk/options.ts';
import { connectionHelp } from './connection-help.ts';
import { listen } from './server/listener.ts';
import { print, printNote } from './terminal.ts';
import { wholeNumber } from './whole-number.ts';

type ProxyFlags = {
  port: number;
  host: string;
  publicUrl?: URL;
  agent: string;
  senders?: string;
  verifiers?: string;
  task?: string;
  window: number;
  taskHeader?: string;
  observe?: boolean;
  deliverPending?: boolean;
  attachments?: boolean;
  forwardHeaders?: string;
  maxBody: number;
};

const UNIT_MS: Record<string, number> = { m: 60_000, h: 3_600_000, d: 86_400_000 };

function parsing<Value>(schema: z.ZodType<Value>, expected: string): (text: string) => Value {
  return (text) => {
    const { data } = schema.safeParse(text);
    if (data === undefined) throw new InvalidArgumentError(`It must be ${expected}.`);
    return data;
  };
}

const address = parsing(
  z
    .url({ protocol: /^https?$/ })
    .transform((text) => new URL(text))
    .refine((url) => url.href === url.origin + url.pathname),
  'an http or https address with no password or query, such as http://127.0.0.1:9999',
);
const name = parsing(nameSchema.max(100), 'a name of at most 100 characters');
const duration = parsing(
  z
    .string()
    .regex(/^[1-9]\d{0,3}[mhd]$/)
    .transform((text) => Number.parseInt(text, 10) * (UNIT_MS[text.slice(-1)] as number)),
  'minutes, hours or days, such as 10m, 1h or 7d',
);

export const proxyCommand: Command = new Command('proxy')
  .summary('guard the messages sent to an A2A agent')
  .description(
    'Stand in front of an A2A agent (0.3 or 1.0; JSON-RPC or HTTP+JSON) and pass each message through the guard. ' +
      'Give peers the address of the proxy, and let nothing else reach the agent.',
  )
  .argument('<upstream>', "the agent's address", address)
  .option('--port <number>', 'port to listen on; 0 picks a free one', wholeNumber(0, 65_535), 3100)
  .option('--host <address>', 'address to listen on', '127.0.0.1')
  .option('--public-url <url>', 'where peers reach the proxy, for the agent card', address)
  .option('--agent <name>', "the agent's name in Hearsay", name, 'agent')
  .option('--senders <file>', `JSON that tells senders apart; all others are one peer, "${ANONYMOUS}"`)
  .option('--verifiers <module>', 'a JavaScript module whose default export is an array of verifiers')
  .addOption(
    new Option('--window <time>', 'start a new task this often')
      .argParser(duration)
      .default(UNIT_MS.h, '1h')
      .conflicts('task'),
  )
  .option('--task <id>', 'count everything in this one task, joining it if it exists', name)
  .option('--task-header <name>', 'a task for each value of this header; only behind a gateway that sets it')
  .option('--observe', 'record and flag messages, but deliver them all unchanged')
  .option('--deliver-pending', 'deliver, marked as unverified, a claim that no verifier can check')
  .option('--attachments', "also pass on a delivered message's data and file parts, outside the quotation")
  .option('--forward-headers <names>', 'more request headers to pass on, with commas between')
  .option('--max-body <MiB>', 'largest request', wholeNumber(1, 64), 4)
  .addHelpText(
    'after',
    `
Caps:
  By default a sender is shut out of a task after ${DEFAULT_POLICY.caps.senderFailures} failed attempts or
  ${DEFAULT_POLICY.caps.unconfirmedMessages} unconfirmed messages, until a reviewer reopens it or the next task starts.
  For more traffic, name the senders, shorten --window, or use --task-header.

Senders file:
  {"builder": {"token": "<its bearer token>"}, "auditor": {"publicKey": <JWK>}}
${connectionHelp('runtime', 'admin')}

Examples:
  hearsay proxy http://127.0.0.1:9999
  hearsay proxy http://127.0.0.1:9999 --senders peers.json --verifiers checks.mjs`,
  )
  .action(proxy);

async function loadSenders({ senders: file, agent }: ProxyFlags): Promise<Senders> {
  if (agent === ANONYMOUS) throw new Error(`The agent cannot be named "${ANONYMOUS}".`);
  try {
    return readSenders(file ? parseJson(await readFile(file)) : {}, agent);
  } catch (error) {
    // The parser's own message quotes the text, which holds tokens.
    const isBroken = hasCode(error, 'invalid_json');
    throw new Error(`${file}: ${isBroken ? 'It is not valid JSON in UTF-8.' : (error as Error).message}`);
  }
}

async function loadVerifiers(module: string): Promise<Pick<TaskOptions, 'verifiers' | 'extractor'>> {
  const { default: verifiers, extractor } = await import(pathToFileURL(module).href);
  if (!Array.isArray(verifiers) || verifiers.some((verifier) => typeof verifier !== 'function'))
    throw new Error(`${module}: Its default export must be an array of verifiers.`);
  return { verifiers, extractor };
}

async function proxy(upstream: URL, flags: ProxyFlags): Promise<void> {
  const { agent, host, port, deliverPending } = flags;
  const hearsay = new Hearsay({ onError: ({ message }) => printNote(message) });
  const senders = await loadSenders(flags);
  const terms: TaskOptions = {
    goal: `Messages to the A2A agent at ${upstream.href}`,
    planner: agent,
    agents: [ANONYMOUS, ...senders.names],
    mode: flags.observe ? 'observed' : 'guarded',
    deliverPending,
    ...(flags.verifiers && (await loadVerifiers(flags.verifiers))),
  };
  const tasks = new Tasks(hearsay, terms, flags.task ? { id: flags.task } : { windowMs: flags.window });
  // A wrong key or address shows now, and not at the first message.
  const task = await tasks.get();

  const listener = await listen(host, port).catch(({ cause }: Error) => {
    throw new Error(`Cannot listen there (${(cause as Error).message}). Choose another --port or --host.`);
  });
  listener.serve(
    proxyHandler({
      upstream,
      agent,
      tasks,
      senders,
      publicUrl: flags.publicUrl?.href.replace(/\/$/, '') ?? listener.localUrl,
      taskHeader: flags.taskHeader,
      attachments: flags.attachments,
      forwardHeaders: flags.forwardHeaders?.split(/\s*,\s*/),
      maxBodyBytes: flags.maxBody * 2 ** 20,
      key: process.env.HEARSAY_KEY?.trim(),
      log: printNote,
    }),
  );
  const stopped = new Promise((resolve) => process.on('SIGINT', resolve).on('SIGTERM', resolve));
  print(`${flags.observe ? 'Observing' : 'Guarding'} ${upstream.href} in task ${task.id}`);
  print(`The proxy is listening on ${listener.url}`);

  await stopped;
  await listener.drain();
  await hearsay.close();
  // A verifiers module may have left timers or connections open.
  process.exit(0);
}
