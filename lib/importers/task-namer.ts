import type { ImportOptions } from '../protocol/imports.ts';
import { digestOf } from './digest.ts';

/** Names the tasks of one file's transcripts, where they name none. */
export class TaskNamer {
  private count = 0;

  constructor(
    private readonly format: string,
    private readonly options: ImportOptions,
  ) {}

  /** The log cannot change, so the same run with another principal or planner has to be another task. */
  name(content: unknown): string {
    const { task, principal, planner } = this.options;
    if (task) return ++this.count === 1 ? task : `${task}-${this.count}`;
    return `${this.format}-${digestOf(principal || planner ? [content, principal, planner] : content)}`;
  }
}
