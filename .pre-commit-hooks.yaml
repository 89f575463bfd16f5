# Serial, so that one run sees all the files. Verbose, since pre-commit hides the warnings of a hook that passes.
- id: rolec-check
  name: rolec check
  description: Check agent role files, each among its siblings.
  entry: rolec check
  language: rust
  files: (?i)(^|/)(agents|roles)/.*\.md$
  require_serial: true
  verbose: true
- id: rolec-fix
  name: rolec fix
  description: Apply the safe fixes to agent role files, then check them.
  entry: rolec check --fix
  language: rust
  files: (?i)(^|/)(agents|roles)/.*\.md$
  require_serial: true
  verbose: true
