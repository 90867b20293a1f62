# Written by memrepo, for the pre-commit hook beside it. It needs no network.
repos:
  - repo: local
    hooks:
      - id: memrepo
        name: schema, paths and secrets
        entry: >-
          @PYTHON@ -P -m memrepo commit --check --root .
        language: system
        pass_filenames: false
        always_run: true
