// What a metric script receives. An editor reads this file to complete `payload.`; the platform doesn't need it.

/** What the parser tool made of one agent run. */
interface Payload {
  /** The set-up. */
  executionInputs: ExecutionInputs;
  /** What happened. */
  executionOutputs: ExecutionOutputs;
  /** The conversation that the user saw. */
  executionMessages: ExecutionMessage[];
  executionPlanDetails: ExecutionPlanDetails;
}

interface ExecutionInputs {
  agenticWorkflow: string;
  description: string;
  instructions: string;
  /** What the user asked for. */
  utterance: string;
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
  executionMode: 'Autonomous' | 'Supervised';
  /** By input name. */
  inputs: Record<string, any>;
}

interface ExecutionOutputs {
  /** Each time that an agent ran, in order. */
  agents: AgentRun[];
}

interface AgentRun {
  name: string;
  subTask: Record<string, any>;
  /** The calls that it made, in order. Text shown to the user is a call of `FALLBACK`. */
  tools: ToolCall[];
}

interface ToolCall {
  name: string;
  inputs: Record<string, any>;
  /** Sometimes an object, and sometimes a string that may hold JSON. */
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
  relatedTask: string;
  relatedTaskTable: string;
  context: Record<string, any> | null;
  builtInTools: Array<{ name: string } | string>;
}

/** `executionplansysid`, and the inputs that the metric declares. */
declare var currentInputs: { executionplansysid: string; [input: string]: any };

/** Holds the parser's output, `{status, payload}`, as an object or as JSON text. */
declare var context: { 'AgenticExecutionParserTool.output'?: any; getValue(key: string): any };

/** In a message, `{0}` to `{4}` stand for the values that follow. */
declare var gs: Record<'info' | 'warn' | 'error' | 'debug', (message: any, ...values: any[]) => void> & Record<string, any>;
