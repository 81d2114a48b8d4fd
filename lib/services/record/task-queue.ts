/** Has work on a task take turns within this process, so that it does not race itself for the task's next version. */
export class TaskQueue {
  private readonly tails: Map<string, Promise<unknown>> = new Map();

  /** Joins the queue of every task at once, so that two batches cannot each wait for the other. */
  async run<Result>(projectId: number, tasks: string[], work: () => Promise<Result>): Promise<Result> {
    const keys = tasks.map((task) => `${projectId}:${task}`);
    const ahead = keys.flatMap((key) => this.tails.get(key) ?? []);
    const turn = ahead.length === 0 ? work() : Promise.allSettled(ahead).then(work);
    for (const key of keys) this.tails.set(key, turn);
    try {
      return await turn;
    } finally {
      for (const key of keys) if (this.tails.get(key) === turn) this.tails.delete(key);
    }
  }
}
