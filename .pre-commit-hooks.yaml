- id: asmeant
  name: asmeant
  description: Report agent config that would not be read as it is written
  entry: asmeant check
  language: python
  types: [yaml]
  require_serial: true

- id: asmeant-fix
  name: asmeant fix
  description: Apply the safe fixes, and report what remains
  entry: asmeant fix
  language: python
  types: [yaml]
  require_serial: true
