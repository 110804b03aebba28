// ---- The payload ----

/** The parser tool's answer. */
interface ParserOutput {
  /** `success` after a good parse. */
  status: string;
  /** Empty after a failed parse. */
  payload: Payload;
  /** Why the parse failed. */
  message?: string;
  /** The answer sometimes arrives still wrapped in this key. To take both: `if (out.output) out = out.output;` */
  output?: ParserOutput;
}

/** What the parser tool made of one agent run. */
interface Payload {
  /** The set-up. */
  executionInputs: ExecutionInputs;
  /** What happened. */
  executionOutputs: ExecutionOutputs;
  /** The conversation that the user saw. */
  executionMessages: ExecutionMessage[];
  /** How the execution was started, and how it ended. */
  executionPlanDetails: ExecutionPlanDetails;
}

interface ExecutionInputs {
  /** The use case's name. */
  agenticWorkflow: string;
  description: string;
  instructions: string;
  /** What the user asked for. */
  utterance: string;
  /** The agents on offer, whether or not they ran. */
  agents: AgentDefinition[];
}

interface AgentDefinition {
  name: string;
  instructions: string;
  /** The tools that it could call. */
  tools: ToolDefinition[];
}

interface ToolDefinition {
  name: string;
  description: string;
  executionMode: 'Autonomous' | 'Supervised' | '';
  /** By input name. */
  inputs: Record<string, any>;
}

interface ExecutionOutputs {
  /** Each time that an agent ran, in order. */
  agents: AgentRun[];
}

interface AgentRun {
  name: string;
  /** What the agent was told to do. */
  subTask: Record<string, any>;
  /** The calls that it made, in order. Text shown to the user is a call of `FALLBACK`. */
  tools: ToolCall[];
}

/** A call of any tool. */
interface AnyCall {
  name: string;
  inputs: Record<string, any>;
  /** Sometimes an object, and sometimes a string that may hold JSON. */
  output: any;
}

/** What an agent said to the user. */
interface FallbackCall {
  name: 'FALLBACK';
  inputs: { mode: 'collect_input_from_user' | 'show_output_to_user'; prompt: string };
  /** The user's answer, or `{}`. */
  output: any;
}

/** Lets a script read any key of a call until it has tested the call's `name`. */
interface UntestedCall {
  name: '';
  inputs: any;
  output: any;
}

interface ExecutionMessage {
  role: 'agent' | 'user';
  message: string;
  order: number | string;
}

interface ExecutionPlanDetails {
  /** Such as `completed` or `terminated`. */
  state: string;
  runType: 'API' | 'Chat' | 'Evaluation' | 'Testing' | 'Trigger' | (string & {});
  conversationId: string;
  /** The sys_id of the record that the agents worked on, or empty. */
  relatedTask: string;
  relatedTaskTable: string;
  context: Record<string, any> | null;
  builtInTools: any[];
}

/** `executionplansysid`, and the inputs that the metric declares. */
declare var currentInputs: CurrentInputs;
interface CurrentInputs {
  /** The sys_id of the execution plan that is being scored. */
  executionplansysid: string;
  [input: string]: any;
}

declare var context: {
  /** An object, or its JSON text. Begin with: `if (typeof out == 'string') out = JSON.parse(out);` */
  'AgenticExecutionParserTool.output': ParserOutput | (string & ParserOutput & HoldsJson<ParserOutput>);
  /** A key of `context`, or an input. */
  getValue(key: string): any;
  getAllValues(): Record<string, any>;
};

// ---- JSON inside text ----

declare const HELD_JSON: unique symbol;
interface HoldsJson<T> {
  [HELD_JSON]: T;
}

/** Text that holds JSON. Its keys can be read only after `JSON.parse`. */
type JsonText<T> = (string & HoldsJson<T>) | (T & HoldsJson<T>);

/** An object on some calls and plain text, such as an error's message, on others. */
type ObjectOrText<T> = T | (string & Partial<T>);

interface JSON {
  parse<T = any>(text: HoldsJson<T>): T & HoldsJson<T>;
}
