description: The agent worked on the record that it was asked about.
pass_at: 1
mode: es5
inputs:
  expected_record:
    description: Numbers, sys_ids or other ids, separated by commas. By default, the record numbers in the request.
as: [object, string, wrapped-object, wrapped-string]

cases:
  - name: right record
    execution: executions/vpn.json
    expect: {score: 1, value: Get incident was given INC0010023.}

  - name: wrong record
    execution: executions/wrong-record.json
    expect:
      score: 0
      value: Get incident was given INC0010054, which neither the user nor a tool had named. Expected INC0010045.

  - name: the parser failed
    parser: error
    expect: {outcome: unscored, value: The parser tool gave no execution to score.}

  - name: the parser gave nothing
    parser: missing
    expect: {outcome: unscored}
