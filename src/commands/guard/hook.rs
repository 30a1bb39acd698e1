//! What coding agents send to a pre-execution hook, and the answers that each understands.

use anyhow::{Context, Result, bail};
use precedent_agent::guard::Decision;
use serde::Deserialize;
use serde_json::{Value, json};

/// A tool with one of these in its name runs commands, so a call with none was misread.
const SHELL_TOOLS: [&str; 3] = ["bash", "shell", "terminal"];

#[derive(Deserialize)]
struct Payload {
    hook_event_name: Option<String>,
    tool_name: Option<String>,
    #[serde(default)]
    tool_input: Value,
    /// Where Cursor puts it.
    #[serde(default)]
    command: Value,
    /// Only Codex sends it.
    turn_id: Option<Value>,
}

pub struct Call {
    pub caller: Caller,
    /// Empty for a tool that runs no command.
    pub command: String,
}

#[derive(Debug, Clone, Copy)]
pub enum Caller {
    ClaudeCode,
    Cursor,
    /// Codex and Gemini CLI. Asked to ask, they may run the command without a word, so they warn.
    CannotAsk,
}

impl Call {
    pub fn read(input: &[u8]) -> Result<Self> {
        let payload: Payload =
            serde_json::from_slice(input).context("standard input is not a hook's JSON")?;
        let caller = match payload.hook_event_name.as_deref() {
            Some("beforeShellExecution") => Caller::Cursor,
            Some("PreToolUse") | None if payload.turn_id.is_none() => Caller::ClaudeCode,
            _ => Caller::CannotAsk,
        };
        let runs_no_command = payload.tool_name.is_some_and(|tool| {
            !SHELL_TOOLS.iter().any(|shell| tool.to_lowercase().contains(shell))
        });
        let command = match payload.tool_input.get("command").unwrap_or(&payload.command) {
            Value::String(command) => command.clone(),
            words @ Value::Array(_) => script(&Vec::<String>::deserialize(words)?)?,
            Value::Null if runs_no_command => String::new(),
            _ => bail!("the hook's JSON has no text in tool_input.command"),
        };
        Ok(Self { caller, command })
    }
}

/// One word is a whole command line. Several are a program and its arguments.
pub fn script(words: &[String]) -> Result<String> {
    match words {
        [line] => Ok(line.clone()),
        _ => Ok(shlex::try_join(words.iter().map(String::as_str))?),
    }
}

impl Caller {
    /// No reply says "allow": that would skip the permission prompt that the agent has of its own.
    pub fn reply(self, decision: &Decision) -> Option<Value> {
        let said = |reason: &str| format!("Precedent: {reason}");
        let pre_tool_use = |mut fields: Value| {
            fields["hookEventName"] = json!("PreToolUse");
            fields
        };
        Some(match (self, decision) {
            (_, Decision::Block(_)) | (Self::ClaudeCode | Self::CannotAsk, Decision::Pass) => {
                return None;
            }
            (Self::ClaudeCode, Decision::Warn(reason)) => json!({
                "systemMessage": said(reason),
                "hookSpecificOutput": pre_tool_use(json!({"additionalContext": said(reason)})),
            }),
            (Self::ClaudeCode, Decision::Ask(reason)) => json!({
                "hookSpecificOutput": pre_tool_use(json!({
                    "permissionDecision": "ask",
                    "permissionDecisionReason": said(reason),
                })),
            }),
            (Self::CannotAsk, Decision::Warn(reason) | Decision::Ask(reason)) => {
                json!({"systemMessage": said(reason)})
            }
            (Self::Cursor, Decision::Pass) => json!({}),
            (Self::Cursor, Decision::Warn(reason) | Decision::Ask(reason)) => json!({
                "permission": "ask", "user_message": said(reason), "agent_message": said(reason),
            }),
        })
    }
}
