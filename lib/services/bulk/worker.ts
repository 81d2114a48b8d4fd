// The bulk thread's entry.
import { type MessagePort, parentPort } from 'node:worker_threads';
import { BulkRecorder, type Notices } from '../record/recorder.ts';
import { borrowPool, type Lender } from './lent-pool.ts';
import { link } from './link.ts';
import { type Performer, performerOf } from './work.ts';

const server = link<Lender & Notices, Performer>(
  parentPort as MessagePort,
  { perform: (...call) => performer.perform(...call) },
  ['release', 'onBacklog', 'onFault'],
);
const performer: Performer = performerOf(new BulkRecorder(borrowPool(server), server));
