/** What a project's endpoints subscribed to at each settings version, so that no replay alerts on what came before them. */
export class Subscriptions {
  private readonly byEndpoint: Map<string, string[]> = new Map();
  private readonly history: { version: number; topics: ReadonlySet<string> }[] = [];

  /** Takes the changes in order. A removed endpoint has no topics. */
  change(version: number, endpoint: string, topics: string[]): void {
    this.byEndpoint.set(endpoint, topics);
    this.history.push({ version, topics: new Set([...this.byEndpoint.values()].flat()) });
  }

  /** Undefined if there were none. */
  topicsAt(version: number): ReadonlySet<string> | undefined {
    const topics = this.history.findLast((entry) => entry.version <= version)?.topics;
    return topics?.size ? topics : undefined;
  }
}
