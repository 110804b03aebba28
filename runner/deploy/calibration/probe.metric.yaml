# The instance on which metricrig runs the probe itself, to give its own answers beside the platform's.
tables:
  sys_user:
    - {user_name: example.user, middle_name: '', active: true}
properties:
  glide.buildname: null
