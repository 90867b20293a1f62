# The templates are in English. These are the wordings that they name by a key.
"trust: user": You stated, added or approved this.
"trust: imported": It was live in the store that it was imported from.
"trust: observed": A command showed this.
"trust: inferred": Nobody stated this, and no command showed it.
"setting: enabled": Memory is on
"setting: idle_debounce": Seconds that a session is idle before it is read
"setting: consolidation_cooldown": Seconds between consolidations
"setting: sessions_per_run": Sessions read in one background run
"setting: max_session_age_days": Skip sessions older than this many days
"setting: approval_fallback": When an agent wants to store a rule and nobody can be asked
"setting: max_unused_days": Retire an extracted fact after this many unused days (0 is never)
"setting: daily_token_budget": Tokens a day for background work
"setting: max_summary_chars": Characters in the summary
"setting: recall_max": Memories recalled at one step
"setting: recall_chars": Characters recalled at one step
"setting: inject_summary": A summary at the start
"setting: recall_triggers": Recall at tool calls and failures
"setting: recall_prompts": Recall at prompts
"setting: inject_subagents": Subagents get memory too
"setting: rule_channel_max": Extra rules beside a prompt (0 is off)
"setting: cold_start_max": Memories offered while there are few (0 is off)
"setting: extract_provider": The host's provider
"setting: extract_model": Model
"setting: extract_effort": Reasoning effort
"setting: extract_max_tokens": Output limit, in tokens
"setting: base_url": An OpenAI-compatible address, used instead of the host's model
"setting: model": Its model
"setting: api_key": Its key
"setting: background_sync": Sync in the background
