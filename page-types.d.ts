// Don't edit: `python tests/page_types.py` writes this file from the Python types, which explain each field.

export interface About {
  metrics: [string, string][];
  findings: Record<string, string>;
  detailed: number[][];
}
export interface AddedCase {
  line: number;
  copy: string;
  note: string;
}
export interface AuditView {
  executions: number;
  sampled: number;
  passes: number;
  commonest: ListRow;
  missingTable: MissingTableView | null;
  faults: FaultView[];
  guesses: GuessView[];
  unread: [string, string[]][];
  withFailedCalls: number;
  passedWithFailedCalls: string[];
}
export interface Audited {
  progress?: string;
  audit?: AuditView;
}
export interface BatchReply {
  rows: ListRow[];
  done?: boolean;
  stopped?: string;
  usage?: JudgeUsage;
}
export interface CallStep {
  agent: string;
  path: Path | null;
  started?: string | null;
  duration?: string;
  kind: "call";
  name: string;
  inputs: Value;
  output: Value;
  failed: boolean;
}
export interface CaseData {
  data: string;
}
export interface CaseView {
  name: string;
  case: string;
  line: number;
  passed: boolean;
  mismatches: Mismatch[];
  cause: CauseView | null;
  change: [any, any] | null;
}
export interface CauseView {
  message: string;
  file: string | null;
  line: number | null;
}
export interface Cell {
  state: State;
  score: number | null;
  scoreText: string;
  indicators?: IndicatorView[];
  error?: Problem;
  warnings?: Problem[];
  more?: number;
  generated?: Value;
  log?: [string, string][];
  logCount?: number;
  findings?: string[];
  label?: LabelView;
  change?: ChangeView;
  bare?: boolean;
}
export interface ChangeView {
  kind: Movement;
  isFlip: boolean;
  before: Side | null;
  after: Side | null;
  reasonBefore: string;
}
export interface ComparedRun {
  position: number;
  side: "before" | "after";
  id: string;
  request: string;
  results: StoredView[];
  absence: string;
}
export interface Conditions {
  inputs: Record<string, string>;
  form: string;
  parser: string | null;
}
export interface ContrastView {
  side: "false_pass" | "false_fail" | "not-passing";
  these: number;
  others: number;
  traits: TraitView[];
}
export interface Contrasts {
  contrasts: ContrastView[];
  notes: string[];
}
export interface CountedResult {
  score: number;
  passed: boolean | null;
  partial: boolean;
  label: boolean | null;
}
export interface Damaged {
  execution: string;
  vary: string;
}
export interface Deleted {
  removal: Removal;
  notes: string[];
}
export interface Detail {
  position: number;
  results: ResultView[];
  execution: ExecutionView | null;
}
export interface Details {
  warnings: Problem[];
  values: LineValues[];
  unrun: number[][];
}
export interface Draft {
  text: string;
  base: string;
}
export interface EvaluateReply {
  result?: ResultView;
  row?: ListRow | null;
  details?: Details;
}
export interface ExecutionView {
  facts: [string, string][];
  gaps: string[];
  steps: StepView[];
  moreSteps: number;
  isOrderKnown: boolean;
  other: ([string, Path | null, Value])[];
}
export interface FaultView {
  name: string;
  description: string;
  tried: number;
  outcomes: OutcomeView[];
  isNoticed: boolean;
}
export interface FoundFault {
  name: string;
  data: string;
  yaml: string;
  kind: string;
  message: string;
  file: string;
  line: number | null;
}
export interface Generated {
  progress?: string;
  cases?: ProposedCase[];
  findings?: FoundFault[];
}
export interface GivenVerdict {
  execution: string;
  passed: boolean;
  label: boolean | null;
}
export interface GuessView {
  name: string;
  description: string;
  tried: number;
  outcomes: OutcomeView[];
  advice: string;
  file: string | null;
  line: number | null;
}
export interface Half {
  figure: number | null;
  text: string;
  runs: number[];
  more: number;
}
export interface IndicatorView {
  score: number | null;
  text: string;
  name?: string;
  scoreText?: string;
  mark?: string;
  isUnder?: boolean;
  info?: Value;
}
export interface InputView {
  name: string;
  type: string;
  description: string;
  fallback: string | null;
}
export interface JudgeUsage {
  replayed: number;
  asked: number;
  missing: number;
  missing_characters: number;
  prompt_tokens: number;
  completion_tokens: number;
  models: string[];
  refused: number;
}
export interface KeptCase {
  data: string;
  comment: string;
}
export interface KeptDraft {
  tab: string;
  draft: Draft;
  time: string;
}
export interface LabelView {
  word: "pass" | "fail";
  note: string;
}
export interface LabelWritten {
  notes: string[];
}
export interface LabelsReply {
  labels: [string, LabelView][];
  notes: string[];
  isWhole: boolean;
}
export interface LineValues {
  file: string;
  line: number;
  column: number;
  kind: "declaration" | "assignment" | "condition" | "return";
  name: string;
  count: number;
  last: string[];
}
export interface ListRow {
  state: State;
  score: number | null;
  scoreText: string;
  execution: string;
  passed: boolean | null;
  partial: boolean;
  reason: string;
  error: string | null;
  scores: (number | null)[];
}
export interface Listed {
  id: string;
  request: string;
  gist: string;
  calls: number;
  digest: string;
}
export interface Listing {
  version: string;
  executions: Listed[];
  notes: string[];
  errors: string[];
  savedAs?: string;
  added?: string[];
  chosen?: string | null;
}
export interface MessageStep {
  agent: string;
  path: Path | null;
  started?: string | null;
  duration?: string;
  kind: "user" | "agent" | "thought";
  text: string;
  more: number;
  lostCall: string;
}
export interface Mismatch {
  subject: string;
  expected: string;
  actual: string;
}
export interface Missing {
  id: string;
  metric: number;
  change: ChangeView;
}
export interface MissingTableView {
  count: number;
  file: string | null;
  line: number | null;
  message: string;
}
export type Movement = "dropped" | "missing" | "flipped" | "rose" | "changed" | "appeared";
export interface NotRunView {
  case: string | null;
  line: number;
  message: string;
}
export interface OnDisk {
  file: string;
  saved: SavedScript;
  exists: boolean;
  stamps: Stamps;
  drafts: KeptDraft[];
  notes: string[];
}
export interface OutcomeView {
  outcome: "caught" | "missed" | "unscored" | "failed" | "unjudged" | "changed" | "same" | "incomplete";
  count: number;
  execution: string;
  before: string;
  after: string;
}
export interface PackedView {
  text: string;
  includes: string[];
  notes: string[];
  passed: number;
  failed: number;
}
export interface PageMetric {
  metric: string;
  text: string;
  inputs: Record<string, string>;
  form: "object" | "string" | "wrapped-object" | "wrapped-string" | null;
}
export interface PairView {
  id: string;
  metric: string;
  moved: "worse" | "better" | "same" | "unpaired";
  difference: number | null;
  differenceText: string;
  before: Half;
  after: Half;
}
export interface PastRun {
  id: number;
  time: string;
  metric: string;
  execution: string;
  outcome: "scored" | "unscored" | "failed";
  score: number | null;
  passed: boolean | null;
  incomplete: boolean;
  headline: string;
}
export type Path = (string | number | null)[];
export interface Problem {
  code: string;
  severity: "error" | "warning";
  message: string;
  file: string | null;
  line: number | null;
  column: number | null;
  excerpt: [string, string, string] | null;
}
export interface ProposedCase {
  name: string;
  data: string;
  yaml: string;
  comment: string;
  purpose: string;
  goals: string[];
  verdict: Verdict;
  reason: string;
}
export interface Reached {
  executions: string[];
  text: string;
}
export interface RecordingStep {
  done: number;
  total: number | null;
  awaited: number;
  pause: number;
  usage: JudgeUsage;
  failure: string | null;
}
export interface Removal {
  text: string;
  index: number;
  fingerprint: string;
}
export interface ResultView {
  state: State;
  score: number | null;
  scoreText: string;
  indicators?: IndicatorView[];
  error?: Problem;
  warnings?: Problem[];
  more?: number;
  generated?: Value;
  log?: [string, string][];
  logCount?: number;
}
export interface Row {
  position: number;
  id: string;
  request: string;
  tools: string[];
  fields: Record<string, string[]>;
  command: string;
  cells: Cell[];
}
export interface RunSteps {
  position: number;
  execution: ExecutionView;
}
export interface RunTest {
  execution: string;
  result: ResultView;
  duration: string;
  request: Value;
  response: Value;
  tools: [string, Value, Value][];
  notes: string[];
  conditions: Conditions | null;
}
export interface SavedScript {
  text: string;
  version: string;
}
export interface SavedTest {
  test: string;
}
export interface Searched {
  id: string;
  execution: ExecutionView;
  setup: string;
}
export interface SettingsView {
  name: string;
  file: string;
  script: string;
  passAt: number | null;
  hasPassMark: boolean;
  form: "object" | "string" | "wrapped-object" | "wrapped-string";
  inputs: InputView[];
}
export interface Side {
  text: string;
  score: number | null;
  verdict: string;
}
export interface Stamps {
  settings: string;
  labels: string;
  suite: string;
  data: string;
}
export type State = "passing" | "not-passing" | "scored" | "incomplete" | "unscored" | "failed";
export type StepView = MessageStep | CallStep;
export interface StoredView {
  state: State;
  score: number | null;
  scoreText: string;
  metric: string;
  reason: string;
}
export interface SuiteMark {
  line: number;
  message: string;
  goals: string[];
  isBuried: boolean;
}
export interface SuiteView {
  progress?: string;
  tests?: CaseView[];
  notRun?: NotRunView[];
  notes?: string[];
  coverage?: string;
  lines?: number[];
  missed?: SuiteMark[];
  mutants?: number;
  survivors?: SuiteMark[];
}
export interface Totals {
  mean: string;
  passRate: string;
  labelled: number;
  kappa: string;
  strength: string;
  advice: string;
  bestMark: string;
}
export interface TraitRows {
  where: string;
  marks: string;
}
export interface TraitView {
  text: string;
  counts: [string, string, string, string];
  isRarer: boolean;
  where: string;
}
export interface Value {
  json: string;
  more: number;
}
export interface Verdict {
  state: State;
  score: number | null;
  scoreText: string;
}
export interface Api {
  "metrics": [null, any];
  "create": [{name: string, execution?: string | null}, any];
  "describe": [{metric: string}, SettingsView];
  "on-disk": [{metric: string}, OnDisk];
  "save": [{metric: string, text: string, base: string}, any];
  "keep-copy": [{metric: string}, any];
  "draft": [{metric: string, tab: string, draft: Draft | null}, any];
  "executions": [{reload?: boolean, wanted?: string | null}, Listing];
  "data-changed": [{}, boolean];
  "declarations": [{}, string];
  "execution": [{execution: string}, [ExecutionView, string]];
  "made": [{draft: PageMetric, made: SavedTest | CaseData | Damaged}, [ExecutionView, string, string]];
  "samples": [{}, Listing];
  "evaluate": [{draft: PageMetric, execution: string | SavedTest | CaseData | Damaged | null}, EvaluateReply];
  "score-all": [{draft: PageMetric}, BatchReply];
  "reaching": [{draft: PageMetric, line: number, column?: number}, Reached];
  "matching": [{where: string}, string[]];
  "searched": [{}, Searched[]];
  "run-test": [{draft: PageMetric, execution: string | null, parser?: "error" | "missing" | null}, RunTest];
  "try": [{draft: PageMetric, execution: string | SavedTest | CaseData | Damaged, expression: string}, any];
  "history": [{}, [PastRun, string][]];
  "recall": [{metric: string, id: number}, RunTest];
  "labels": [{metric: string}, LabelsReply];
  "label": [{metric: string, execution: string, label: "pass" | "fail" | null, over?: "pass" | "fail" | null, digest?: string, note?: string, seen?: string, only_note?: boolean, key?: string}, LabelWritten];
  "totals": [{metric: string, results: CountedResult[]}, Totals];
  "suite": [{metric: string, text: string, mutate?: boolean}, SuiteView];
  "accept": [{metric: string, test: string, before: any, after: any}, null];
  "add-case": [{draft: PageMetric, execution: string, name: string, expect: "pass" | "fail" | "scored" | "score" | "snapshot", vary?: string | null}, AddedCase];
  "delete-case": [{metric: string, case: string | null, line: number}, Deleted];
  "restore-case": [{metric: string, removal: Removal}, null];
  "pack": [{metric: string, text: string}, PackedView];
  "model": [{}, any];
  "record": [{draft: PageMetric, execution: string | null, max_calls: number}, RecordingStep];
  "generate": [{metric: string, text: string, goals: string[]}, Generated];
  "keep-cases": [{metric: string, text: string, cases: KeptCase[]}, number];
  "audit": [{draft: PageMetric}, Audited];
  "contrasts": [{verdicts: GivenVerdict[], group_by?: string}, Contrasts];
  "payload-code": [{metric: string, before: string, after: string}, string | null];
  "tool-keys": [{}, [string[], string[]][]];
}
