- id: preflight
  name: preflight
  description: Find counts and versions in docs that the commit leaves stale.
  entry: preflight --staged
  language: golang
  # Adding or deleting any file can make an untouched doc stale.
  always_run: true
  pass_filenames: false
