"""The operations, each written once. The CLI, agent tools, hooks and the page all call these."""
