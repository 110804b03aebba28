- id: metricrig-lint
  name: metricrig lint
  description: Find what ServiceNow would refuse, or run differently, in metric scripts and script includes.
  entry: metricrig lint
  language: python
  files: \.js$
  verbose: true # Warnings don't fail the hook, and would otherwise go unseen.
