// Placing and lifting legal holds, on the record.
import type { Hold, HoldInput } from '../../protocol/erasure.ts';
import { HearsayError } from '../../protocol/errors.ts';
import { addHold, removeHold } from '../../store/erasure/holds.ts';
import { recordAdministration } from '../../store/settings.ts';
import { inTransaction, type Sql } from '../../store/sql.ts';
import type { Caller } from '../caller.ts';
import type { Services } from '../services.ts';
import { checkTaskExists } from './erase.ts';

function record(sql: Sql, { project, actor }: Caller, action: string, { task = '', reason }: HoldInput): Promise<void> {
  return recordAdministration(sql, project.id, actor, { kind: 'hold', name: task, value: { action, reason } });
}

export function placeHold({ database }: Services, caller: Caller, input: HoldInput): Promise<Hold> {
  return inTransaction(database.pool, async (sql) => {
    // A misspelt id would otherwise leave the real task unprotected.
    if (input.task !== undefined) await checkTaskExists(sql, caller.project.id, input.task);
    await record(sql, caller, 'placed', input);
    const hold = await addHold(sql, caller.project.id, caller.actor, input);
    if (!hold) throw new HearsayError('wrong_state', 'That hold is in place already.');
    return hold;
  });
}

/** Returns the hold as it stood. */
export function liftHold({ database }: Services, caller: Caller, input: HoldInput): Promise<Hold> {
  return inTransaction(database.pool, async (sql) => {
    await record(sql, caller, 'lifted', input);
    const hold = await removeHold(sql, caller.project.id, input.task);
    if (!hold) throw new HearsayError('wrong_state', 'There is no such hold.');
    return hold;
  });
}
