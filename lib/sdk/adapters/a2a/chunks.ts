import { type StreamResponse, type TaskArtifactUpdateEvent, TaskState } from '@a2a-js/sdk';

const IN_PROGRESS = [TaskState.TASK_STATE_SUBMITTED, TaskState.TASK_STATE_WORKING];
const MOST_HELD_CHARACTERS = 16 * 1024 * 1024;

/** Joins a stream's chunks into whole artifacts: a claim may come with the last, and each chunk would count as a message. */
export class Chunks {
  readonly #held: Map<string, TaskArtifactUpdateEvent> = new Map();
  #characters = 0;

  get isFull(): boolean {
    return this.#characters > MOST_HELD_CHARACTERS;
  }

  /** The events that are whole once `event` has come. */
  add(event: StreamResponse): StreamResponse[] {
    const { payload } = event;
    if (payload?.$case === 'statusUpdate' && !IN_PROGRESS.some((state) => state === payload.value.status?.state))
      return [...this.release(), event];
    if (payload?.$case !== 'artifactUpdate' || !payload.value.artifact) return [event];

    const { artifact, append, lastChunk } = payload.value;
    this.#characters += JSON.stringify(payload.value).length;
    const earlier = append ? this.#held.get(artifact.artifactId)?.artifact : undefined;
    const whole = earlier ?? { ...artifact, parts: [] };
    whole.metadata = { ...whole.metadata, ...artifact.metadata };
    for (const part of artifact.parts) {
      const last = earlier && part === artifact.parts[0] ? whole.parts.at(-1) : undefined;
      if (last?.content?.$case === 'text' && part.content?.$case === 'text')
        last.content = { $case: 'text', value: last.content.value + part.content.value };
      else whole.parts.push({ ...part });
    }
    this.#held.set(artifact.artifactId, { ...payload.value, artifact: whole });
    return lastChunk ? this.release([artifact.artifactId]) : [];
  }

  release(ids: string[] = [...this.#held.keys()]): StreamResponse[] {
    return ids.map((id) => {
      const value = this.#held.get(id) as TaskArtifactUpdateEvent;
      this.#held.delete(id);
      return { payload: { $case: 'artifactUpdate', value } };
    });
  }
}
