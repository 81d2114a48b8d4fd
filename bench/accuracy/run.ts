// `npm run accuracy -- [--held-out] [FOLDER]`. FOLDER has CLINC150's domains.json, and its utterances as sample.json.
import { parseArgs } from 'node:util';
import { measureCauses } from './causes.ts';
import { measureSameRequest } from './same-request.ts';

const { values, positionals } = parseArgs({ options: { 'held-out': { type: 'boolean' } }, allowPositionals: true });
const split = values['held-out'] ? 'held-out' : 'development';

measureCauses(split);
if (positionals[0]) measureSameRequest(positionals[0], split);
else console.log('\nGive the folder of CLINC150 to measure the same-request match too.');
