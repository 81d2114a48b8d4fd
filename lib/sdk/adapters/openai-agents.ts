import { AsyncLocalStorage } from 'node:async_hooks';
import {
  type Agent,
  type AgentInputItem,
  type CallModelInputFilter,
  type FunctionTool,
  getHandoff,
  type Handoff,
  type NonStreamRunOptions,
  type RunConfig,
  Runner,
  RunResult,
  RunState,
  type StreamedRunResult,
  type StreamRunOptions,
  type Tool,
  type ToolInputParameters,
} from '@openai/agents';
import type { Task } from '../task.ts';
import { occurrenceKeys, receiveOnce } from './conversation/inbox.ts';
import { handoffEnvelope } from './conversation/peer-turn.ts';
import { watchServer } from './openai-agents/failures.ts';
import { History, handoffKey } from './openai-agents/history.ts';
import { admitTool, agentsBehind, guardTool } from './openai-agents/tools.ts';
import type { AdapterOptions } from './tool-call/options.ts';

export { sendMessage, writePlan } from './openai-agents/tools.ts';
export type { Delegate } from './tool-call/options.ts';

// biome-ignore lint/suspicious/noExplicitAny: the SDK's own bound for an agent of any context and output.
type AnyAgent = Agent<any, any>;
type AnyHandoff = Exclude<AnyAgent['handoffs'][number], AnyAgent>;
type ToolConfig = Parameters<AnyAgent['asTool']>[0];

const nestedFilter = new AsyncLocalStorage<CallModelInputFilter>();

/** Each agent's id in the task is its `name`. */
export type RunnerOptions = Omit<AdapterOptions, 'agent'>;

/** A `Runner` that guards the agent that it is given, and every agent that a handoff can reach. It changes none of them. */
export class GuardedRunner extends Runner {
  readonly #task: Task;
  readonly #options: RunnerOptions;
  readonly #history: History;
  /** Each agent's guarded copy. A copy is its own. */
  readonly #copies: WeakMap<AnyAgent, AnyAgent> = new WeakMap();
  readonly #handoffKeys: (content: unknown) => string = occurrenceKeys();
  /** Runs whose last items, which no model was given, may come back as another run's input. */
  readonly #unread: { newItems: RunResult<unknown, AnyAgent>['newItems'] }[] = [];

  constructor(task: Task, options: RunnerOptions = {}, config: Partial<RunConfig> = {}) {
    super(config);
    this.#task = task;
    this.#options = options;
    this.#history = new History(task);
  }

  /** The guarded copy of an agent, for `asTool` and `RunState.fromString`. It throws for a tool that cannot be guarded. */
  guard<Guarded extends AnyAgent>(agent: Guarded): Guarded {
    const known = this.#copies.get(agent);
    if (known) return known as Guarded;
    const options = { ...this.#options, agent: agent.name };
    for (const tool of agent.tools) admitTool(this.#task, options, tool);

    // Not `clone`, which drops the agent's listeners. `tools` stays as it is, since a stored run finds subagents there.
    const copy: AnyAgent = Object.assign(Object.create(Object.getPrototypeOf(agent)), agent);
    copy.mcpServers = agent.mcpServers.map(watchServer);
    copy.getAllTools = async (...args) =>
      (await agent.getAllTools.apply(copy, args)).map((tool) => guardTool(this.#task, options, tool));
    copy.clone = (config) => this.guard(agent.clone(config));
    copy.asTool = ((config: ToolConfig) =>
      this.#asTool(agent.asTool.bind(copy), agent.name, config)) as AnyAgent['asTool'];

    this.#copies.set(agent, copy).set(copy, copy);
    try {
      copy.handoffs = agent.handoffs.map((each) => this.#guardHandoff(agent.name, getHandoff(each)));
    } catch (error) {
      this.#copies.delete(agent);
      throw error;
    }
    return copy as Guarded;
  }

  override run<Start extends AnyAgent, Context = undefined>(
    agent: Start,
    input: string | AgentInputItem[] | RunState<Context, Start>,
    options?: NonStreamRunOptions<Context, Start>,
  ): Promise<RunResult<Context, Start>>;
  override run<Start extends AnyAgent, Context = undefined>(
    agent: Start,
    input: string | AgentInputItem[] | RunState<Context, Start>,
    options?: StreamRunOptions<Context, Start>,
  ): Promise<StreamedRunResult<Context, Start>>;
  override async run(
    agent: AnyAgent,
    input: string | AgentInputItem[] | RunState<unknown, AnyAgent>,
    options: NonStreamRunOptions<unknown, AnyAgent> | StreamRunOptions<unknown, AnyAgent> = {},
  ): Promise<unknown> {
    const guarded = this.guard(agent);
    if (this.#task.guarded && (options.conversationId || options.previousResponseId))
      throw new Error(
        'Hearsay cannot guard a conversation that the provider keeps. Use a session, or pass the history.',
      );
    if (input instanceof RunState) {
      if (this.#copies.get(input.currentAgent) !== input.currentAgent)
        throw new Error(
          'This state holds unguarded agents. Restore it with RunState.fromString(runner.guard(agent), …).',
        );
      this.#unread.push(new RunResult(input));
    }
    for (const { newItems } of this.#unread.splice(0)) this.#history.noteRunItems(newItems);

    const own = options.callModelInputFilter ?? this.config.callModelInputFilter;
    const callModelInputFilter = this.#inputFilter(own, this.#options.principal);
    const result = await super.run(guarded, input, { ...options, callModelInputFilter } as NonStreamRunOptions<
      unknown,
      AnyAgent
    >);
    this.#unread.push(result);
    return result;
  }

  /** A nested run inherits no input filter, and each needs one of its own. */
  #asTool(
    asTool: (config: ToolConfig) => FunctionTool<unknown, ToolInputParameters>,
    agent: string,
    config: ToolConfig,
  ): Tool {
    const own = config.runOptions?.callModelInputFilter ?? config.runConfig?.callModelInputFilter;
    const callModelInputFilter: CallModelInputFilter = (args) =>
      (nestedFilter.getStore() as CallModelInputFilter)(args);
    const tool = asTool({ ...config, runOptions: { ...config.runOptions, callModelInputFilter } });
    const { invoke } = tool;
    tool.invoke = (...args) => nestedFilter.run(this.#inputFilter(own, undefined), invoke, ...args);
    agentsBehind.set(tool, agent);
    return tool;
  }

  /** What a handoff passes is judged before `onHandoff` gets it, since that may put it in the next agent's instructions. */
  #guardHandoff(from: string, original: AnyHandoff): AnyHandoff {
    const { toolName } = original;
    const target = this.guard(original.agent);
    this.#history.noteHandoff(toolName, from);
    const onInvokeHandoff: Handoff['onInvokeHandoff'] = async (context, args) => {
      const key = handoffKey(this.#handoffKeys, from, toolName, args);
      const { allowed } = await receiveOnce(this.#task, { ...handoffEnvelope(args), from, to: target.name, key });
      return allowed ? this.guard(await original.onInvokeHandoff(context, args)) : target;
    };
    return original.clone({ agent: target, agentName: original.agentName, onInvokeHandoff });
  }

  /** The caller's own filter comes second, so that it never holds what was withheld. */
  #inputFilter(own: CallModelInputFilter | undefined, principal: string | undefined): CallModelInputFilter {
    let previous: string | undefined;
    return async (args) => {
      const { modelData, agent } = args;
      if (previous === undefined) this.#history.noteInput(modelData.input, agent.name);
      else this.#history.noteTurn(modelData.input, previous);
      previous = agent.name;
      const seen = { ...modelData, input: await this.#history.view(modelData.input, agent.name, principal) };
      return own ? own({ ...args, modelData: seen }) : seen;
    };
  }
}
