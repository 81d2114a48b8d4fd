// A log is a capture of the console, so whatever else Python printed sits inside the entry that it interrupted.

const PYTHON_WARNING = /^\S+\.py:\d+: \w*Warning: .*(?:\n {2}[^\s"].*)?(?:\n|$)/gm;
const MODEL_WARNING =
  /^\S+\.py:\d+: UserWarning: Resolved model mismatch: \S+ != \S+ Model mapping may be incorrect\.(?:\n|$)/gm;
/** The line of source that Python quotes under that warning. Some logs have lost the warning and kept the line. */
const MODEL_CALL = /^ {2}\w*response = await [\w.]*client\.create\((?:messages\))?(?:\n|$)/gm;

const CRASH = '\nError processing publish message\n';
const FINAL_ANSWER = '\nFINAL ANSWER:';
const RUN_COMPLETE = /^(?:SCENARIO\.PY|RUN\.SH) COMPLETE !#!#$/gm;

/** Drops only the model client's own warning: any other may be part of what a worker reported. */
export function cleanWorkerText(content: string): string {
  return content.replace(MODEL_WARNING, '').replace(MODEL_CALL, '').trim();
}

export function cleanOrchestratorText(content: string): string {
  return content.replace(PYTHON_WARNING, '').replace(MODEL_CALL, '').replace(RUN_COMPLETE, '').trim();
}

/**
 * When a run ends on a worker's turn, the orchestrator's crash and final answer are printed into the worker's entry.
 * This parts them, so that the worker is not credited with either.
 */
export function splitEnding(content: string): { reply: string; ending?: string } {
  if (content.search(RUN_COMPLETE) === -1) return { reply: content };
  const start = [content.lastIndexOf(CRASH), content.lastIndexOf(FINAL_ANSWER)].find((index) => index !== -1);
  if (start === undefined) return { reply: content };
  const ending = cleanOrchestratorText(content.slice(start)).replace(
    /^Traceback \(most recent call last\):\n(?: .*\n)*/gm,
    '',
  );
  return { reply: content.slice(0, start), ending };
}
