name: asmeant
description: Annotate a pull request with the config that Hermes Agent would not read as it is written

inputs:
  paths:
    description: Files and folders to check, one a line, from the root of the repository. Patterns are not expanded.
    default: .
  hermes-version:
    description: The release of Hermes to judge by, in place of that in asmeant.toml or of each file's _config_version
    default: ""
  strict:
    description: Whether warnings fail the step too (true or false)
    default: "false"
  quiet:
    description: Whether to report only errors (true or false)
    default: "false"
  checkout:
    description: The folder of the repository, if actions/checkout was given a path
    default: .
  binary:
    description: An installed asmeant, as a name on PATH or an absolute path. Without it, one is built and cached.
    default: ""

runs:
  using: composite
  steps:
    # hashFiles sees only the workspace, and the action's ref may be a branch that moves.
    - name: Identify the source of asmeant
      id: source
      if: inputs.binary == ''
      shell: bash
      env:
        SOURCE: ${{ github.action_path }}
      run: |
        cd "$SOURCE"
        hash=$(find . \( -path ./.git -o -path ./target \) -prune -o -type f -exec cksum {} + |
          LC_ALL=C sort | git hash-object --stdin)
        echo "key=asmeant-${ImageOS:-$RUNNER_OS}-$RUNNER_ARCH-$hash" >> "$GITHUB_OUTPUT"

    - name: Restore asmeant
      id: restore
      if: inputs.binary == ''
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/asmeant
        key: ${{ steps.source.outputs.key }}

    - name: Build asmeant
      id: build
      if: inputs.binary == '' && steps.restore.outputs.cache-hit != 'true'
      shell: bash
      env:
        SOURCE: ${{ github.action_path }}
      run: |
        if ! command -v cargo > /dev/null; then
          echo "::error::Building asmeant needs Rust. Install it in an earlier step, or set the input 'binary'."
          exit 2
        fi
        # From here, a rust-toolchain.toml of the repository that is checked has no say.
        cd "$SOURCE"
        cargo install --locked --path . --root "$RUNNER_TEMP/asmeant" --target-dir "$RUNNER_TEMP/asmeant-build"

    # actions/cache alone would save nothing in a job that fails, as one with findings does.
    - name: Save asmeant
      if: steps.build.outcome == 'success'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/asmeant
        key: ${{ steps.source.outputs.key }}

    - name: Check
      id: check
      shell: bash
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_HERMES_VERSION: ${{ inputs.hermes-version }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_QUIET: ${{ inputs.quiet }}
        INPUT_CHECKOUT: ${{ inputs.checkout }}
        INPUT_BINARY: ${{ inputs.binary }}
      run: |
        options=(--format github)
        switch() {
          case $2 in
            true) options+=("--$1") ;;
            false | "") ;;
            *) echo "::error::The input '$1' takes true or false."; exit 2 ;;
          esac
        }
        switch strict "$INPUT_STRICT"
        switch quiet "$INPUT_QUIET"
        if [ -n "$INPUT_HERMES_VERSION" ]; then options+=("--hermes-version=$INPUT_HERMES_VERSION"); fi

        # asmeant prints a path as it was given, and GitHub finds a file by its path from the root of the repository.
        cd -- "${INPUT_CHECKOUT:-.}"
        paths=()
        while read -r path; do
          if [ -z "$path" ]; then continue; fi
          if [ -d "$path" ]; then
            path=$(cd -- "$path" && pwd)
          elif [ -e "$path" ]; then
            path=$(cd -- "$(dirname -- "$path")" && pwd)/$(basename -- "$path")
          fi
          case $path in
            "$PWD" | "$PWD"/*) path=.${path#"$PWD"} ;;
          esac
          paths+=("$path")
        done <<< "$INPUT_PATHS"

        # Without a path, asmeant would check the runner's own Hermes.
        "${INPUT_BINARY:-$RUNNER_TEMP/asmeant/bin/asmeant}" check "${options[@]}" -- "${paths[@]:-.}"
