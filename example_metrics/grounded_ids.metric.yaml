# yaml-language-server: $schema=../metricrig.schema.json
description: The share of the identifiers in the agent's messages that came from a tool or the user.
pass_at: 1
mode: es5
as: [object, string, wrapped-object, wrapped-string]

cases:
  - name: an article number from an output that is JSON text
    execution: executions/vpn.json
    expect: {score: 1, value: "2 of 2 identifiers have a source: KB0010148, INC0010023."}

  - name: a made-up change and article
    execution: executions/made-up-answer.json
    expect: {score: 0.5, value: "2 of 4 identifiers have a source. Not from a tool or the user: CHG0030112, KB0010990."}

  - name: the agent's own tool input is no source
    execution: executions/wrong-record.json
    set:
      executionOutputs.agents.0.tools.0.output: {}
      executionMessages.1.message: I added your note to INC0010054. INC0010054 is up to date.
    expect: {score: 0, value: "0 of 1 identifiers have a source. Not from a tool or the user: INC0010054."}

  - name: part of an identifier is not the identifier
    execution: executions/laptop-order.json
    set: {executionMessages.1.message: The tracking number is PX4821097.}
    expect: {score: 0}

  - name: the user gave it, in another form
    execution: executions/vpn.json
    set:
      executionMessages.2.message: "Yes. My asset tag is\nzx81qa, and my badge is 204,518."
      executionMessages.3.message: I noted ZX81QA and badge 204518.
    expect: {score: 1, value: {contains: "ZX81QA, 204518."}}

  - name: the instructions and the trigger gave them
    execution: executions/empty-update.json
    set:
      executionInputs.instructions: Always point to KB0010001.
      executionMessages.1.message: I triaged c2d3bc50bcaf17d6dc45ff504159b425. See KB0010001.
    remove: executionOutputs.agents
    expect: {score: 1, value: {contains: 2 of 2}}

  - name: no tool was called
    execution: executions/laptop-order.json
    remove: executionOutputs.agents.*.tools
    expect: {score: 0.5, value: {contains: "the user: PX48210977."}}

  - name: amounts, times and product names are not identifiers
    execution: executions/retry-loop.json
    set:
      executionMessages.1.message: >-
        URGENT: Windows11 needs 16384MB by 1030AM (2026-03-12T103000). It costs $150000, or 0.333333 of the budget.
    expect: {outcome: unscored, value: The agent's messages hold no identifier to check.}

  - name: there is no conversation
    execution: executions/vpn.json
    remove: executionMessages
    expect: {outcome: unscored}

  - name: the parser failed
    parser: error
    expect: {outcome: unscored, value: The parser tool gave no execution to score.}

  - name: the parser gave nothing
    parser: missing
    expect: {outcome: unscored, value: The parser tool gave no execution to score.}
