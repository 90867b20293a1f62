"""The agents that memrepo serves: their hooks, their tools, and installing into them."""
