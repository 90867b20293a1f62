"""DeepSeek Harness: installing the plugin, and the Python child that the plugin forwards to."""
