name: talosdiag
description: Diagnoses the Talos Linux output and support bundles in an issue, and keeps one comment up to date
branding:
  icon: activity
  color: orange

inputs:
  token:
    description: A token with `issues:write`. It goes only to the API.
    default: ${{ github.token }}
  binary:
    description: The path of a talosdiag binary. Without it, the Action builds its own source.
  labels:
    description: Whether to label the issue with the areas of its open causes.
    default: "false"
  label-prefix:
    description: What stands before the area in a label.
    default: area/
  artifact:
    description: Whether to upload the HTML reports.
    default: "true"
  retention-days:
    description: How long the artifact is kept.
    default: "14"
  redact:
    description: How much to mask, `standard` or `strict`.
    default: standard
  signatures:
    description: A folder of more signatures.
  ignore:
    description: Signature ids to leave out, apart by commas or spaces.
  identity:
    description: An age or SSH private key without a passphrase, from a secret, for encrypted bundles.
  publish-decrypted:
    description: Where results from encrypted bundles may go, any of `comment`, `artifact` and `labels`.
  max-attachments:
    description: How many attachments of one issue are fetched.
    default: "10"
  max-megabytes:
    description: The size limit of one attachment, in MiB.
    default: "25"
  timeout-seconds:
    description: The time limit of each download, and of each run of the binary.
    default: "60"

outputs:
  status:
    description: The verdict that leads the comment, `problems`, `inconclusive` or `healthy`. Empty if there is none.
    value: ${{ steps.analyse.outputs.status }}
  comment-url:
    description: The comment's address. Empty if there is none.
    value: ${{ steps.reply.outputs.comment-url }}
  decrypted:
    description: A folder on the runner with the masked reports on encrypted bundles. Empty if none was opened.
    value: ${{ steps.analyse.outputs.decrypted }}

# No expression stands in a script, and no text of an issue passes through an expression.
runs:
  using: composite
  steps:
    - uses: actions/setup-node@v6
      with:
        node-version: 24
        package-manager-cache: false

    - name: Install the toolkit
      shell: bash
      working-directory: ${{ github.action_path }}/action
      run: npm ci --omit=dev --ignore-scripts --no-audit --no-fund

    - name: Look at the event
      id: plan
      shell: bash
      run: node "$GITHUB_ACTION_PATH/action/main.js" plan
      env:
        INPUT_BINARY: ${{ inputs.binary }}

    - id: cache
      if: steps.plan.outputs.cache-key != ''
      uses: actions/cache/restore@v5
      with:
        key: ${{ steps.plan.outputs.cache-key }}
        path: ${{ steps.plan.outputs.root }}

    - name: Build talosdiag
      if: steps.plan.outputs.cache-key != '' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      working-directory: ${{ github.action_path }}
      run: |
        rustup toolchain install "$RUST" --profile minimal --no-self-update
        cargo "+$RUST" install --locked --force --path . --root "$ROOT"
      env:
        RUST: ${{ steps.plan.outputs.rust }}
        ROOT: ${{ steps.plan.outputs.root }}

    # GitHub lets a run that an issue started read the cache, but not write it.
    - if: steps.plan.outputs.cache-key != '' && steps.cache.outputs.cache-hit != 'true' && steps.plan.outputs.task == 'build'
      uses: actions/cache/save@v5
      with:
        key: ${{ steps.plan.outputs.cache-key }}
        path: ${{ steps.plan.outputs.root }}

    - name: Analyse the issue
      id: analyse
      if: steps.plan.outputs.task == 'answer'
      shell: bash
      run: node "$GITHUB_ACTION_PATH/action/main.js" analyse
      env:
        INPUT_TOKEN: ${{ inputs.token }}
        INPUT_BINARY: ${{ steps.plan.outputs.binary }}
        INPUT_LABELS: ${{ inputs.labels }}
        INPUT_LABEL_PREFIX: ${{ inputs.label-prefix }}
        INPUT_ARTIFACT: ${{ inputs.artifact }}
        INPUT_REDACT: ${{ inputs.redact }}
        INPUT_SIGNATURES: ${{ inputs.signatures }}
        INPUT_IGNORE: ${{ inputs.ignore }}
        INPUT_IDENTITY: ${{ inputs.identity }}
        INPUT_PUBLISH_DECRYPTED: ${{ inputs.publish-decrypted }}
        INPUT_MAX_ATTACHMENTS: ${{ inputs.max-attachments }}
        INPUT_MAX_MEGABYTES: ${{ inputs.max-megabytes }}
        INPUT_TIMEOUT_SECONDS: ${{ inputs.timeout-seconds }}

    # A full artifact store must not cost the comment.
    - id: upload
      if: steps.analyse.outputs.pages != ''
      continue-on-error: true
      uses: actions/upload-artifact@v7
      with:
        name: talosdiag-report
        path: ${{ steps.analyse.outputs.pages }}
        retention-days: ${{ inputs.retention-days }}
        overwrite: true

    - name: Reply
      id: reply
      if: steps.analyse.outputs.answer != ''
      shell: bash
      run: node "$GITHUB_ACTION_PATH/action/main.js" reply
      env:
        INPUT_TOKEN: ${{ inputs.token }}
        INPUT_ANSWER: ${{ steps.analyse.outputs.answer }}
        INPUT_ARTIFACT_URL: ${{ steps.upload.outputs.artifact-url }}
