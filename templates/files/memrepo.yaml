# This git repository is a memrepo: long-term memory for coding agents.
format: {{ format }}
