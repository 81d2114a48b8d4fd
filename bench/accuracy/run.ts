// `npm run accuracy -- [--held-out] [FOLDER]`. FOLDER has CLINC150's domains.json, and its utterances as sample.json.
import { parseArgs } from 'node:util';
import { measureCauses } from './causes.ts';
import { measureSameRequest } from './same-request.ts';

const { values, positionals } = parseArgs({ options: { 'held-out': { type: 'boolean' } }, allowPositionals: true });
const split = values['held-out'] ? 'held-out' : 'development';

measureCauses(split);
const [folder] = positionals;
if (folder)
  for (const part of values['held-out'] ? ([split, 'confirmation'] as const) : ([split] as const))
    measureSameRequest(folder, part);
else console.log('\nGive the folder of CLINC150 to measure the same-request match too.');
