name: preflight
description: Find claims in docs that the repository has made false
inputs:
  tool:
    description: preflight or driftsweep
    default: preflight
  args:
    description: More arguments, separated by spaces, such as "--since origin/main"
    default: ""
runs:
  using: composite
  steps:
    - uses: actions/setup-go@v5
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false
    - shell: bash
      env:
        TOOL: ${{ inputs.tool }}
        ARGS: ${{ inputs.args }}
      run: |
        go -C "$GITHUB_ACTION_PATH" build -buildvcs=false -o "$RUNNER_TEMP/preflight/" "./cmd/$TOOL"
        PATH="$RUNNER_TEMP/preflight:$PATH" bash "$GITHUB_ACTION_PATH/action/run.sh"
