# For `dsh plugin add`. With no `python` in its config, the plugin looks for the `memrepo` command.
- insert:
    - id: memrepo
      name: dsh-memrepo
