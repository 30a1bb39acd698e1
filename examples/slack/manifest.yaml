# Replace precedent.example.com with the address of your server. See docs/slack.md.
display_information:
  name: Precedent
  description: What worked, what failed and what made things worse last time
features:
  bot_user:
    display_name: Precedent
  slash_commands:
    - command: /precedent
      url: https://precedent.example.com/hooks/slack/commands
      description: Ask about an incident, check an action, or record how it ended
      usage_hint: ask SYMPTOMS | check ACTION | record ID OUTCOME ACTION
      should_escape: false
oauth_config:
  scopes:
    bot:
      - commands
      - incoming-webhook
settings:
  interactivity:
    is_enabled: true
    request_url: https://precedent.example.com/hooks/slack/actions
  org_deploy_enabled: false
  socket_mode_enabled: false
  token_rotation_enabled: false
