// Preloaded by held-memory.ts. In each thread it collects the garbage again and again, and appends the bytes that are left to a file.
import { appendFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { threadId } from 'node:worker_threads';

setFlagsFromString('--expose-gc');
const collect = runInNewContext('gc');

/** Collecting then takes at most a fifth of the time. */
const REST_RATIO = 4;
const LEAST_REST_MS = 100;

function sample() {
  const start = performance.now();
  // Buffers are freed in the background after one collection, and the next waits for that.
  collect();
  collect();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  appendFileSync(process.env.HELD_MEMORY_FILE, `${threadId} ${heapUsed + arrayBuffers}\n`);
  setTimeout(sample, Math.max(LEAST_REST_MS, REST_RATIO * (performance.now() - start))).unref();
}

sample();
