- id: asmeant
  name: asmeant
  description: Report agent config that would not be read as it is written
  entry: asmeant check
  language: python
  files: &files >-
    (?x)(\.ya?ml|(^|/)(config\.yaml\.example|\.env|(SOUL|SKILL|AGENTS|HERMES|\.hermes)\.md
    |memories/(MEMORY|USER)\.md|cron/jobs\.json|shell-hooks-allowlist\.json))$
  # Hermes's own copies of a home, and the YAML that a skill ships.
  exclude: &exclude (^|/)(state-snapshots/|skills/.+/.+\.ya?ml$)
  require_serial: true

- id: asmeant-fix
  name: asmeant fix
  description: Apply the safe fixes, and report what remains
  entry: asmeant fix
  language: python
  files: *files
  exclude: *exclude
  require_serial: true
