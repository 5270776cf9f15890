- id: preflight
  name: preflight
  description: Find the claims and references in docs that the commit leaves stale.
  entry: preflight --staged
  language: golang
  # Adding or deleting any file can make an untouched doc stale.
  always_run: true
  pass_filenames: false
- id: driftsweep
  name: driftsweep
  description: Name the specs, docs and queries that this branch's migrations made stale.
  # Advisory: findings are shown, and the commit goes through.
  entry: driftsweep --staged --fail-on never
  language: golang
  always_run: true
  pass_filenames: false
  verbose: true
