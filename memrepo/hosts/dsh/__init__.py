"""DeepSeek Harness: the Python child that the plugin forwards to."""
