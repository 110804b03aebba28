description: The share of tool calls that worked.
pass_at: 0.9
mode: es5
as: [object, string, wrapped-object, wrapped-string]

cases:
  - name: every call worked
    execution: executions/vpn.json
    expect: {score: 1, value: 0 of 3 tool calls failed.}
