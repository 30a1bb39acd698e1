//! `token create`, `token list` and `token revoke`.

use anyhow::Result;
use precedent_core::token::{self, Banks, Rights, Scope};
use precedent_core::{BankName, Reporter};
use serde_json::json;

use crate::context::Context;
use crate::render::{self, Tone};

#[derive(clap::Subcommand)]
pub enum Token {
    /// Make a token, and show it this once
    Create(Create),
    /// List tokens, without their secrets
    List,
    /// Stop a token from working, at once
    Revoke {
        /// The token's name
        name: String,
    },
}

#[derive(clap::Args)]
pub struct Create {
    /// Who or what will use it; writes are logged under this name
    name: String,

    /// read, write (which includes read) or admin (which can also erase)
    #[arg(long, default_value = "read")]
    scope: Scope,

    /// The banks that it opens [default: the bank in use]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    banks: Vec<BankName>,

    /// Open every bank, those made later too
    #[arg(long, conflicts_with = "banks")]
    all_banks: bool,

    /// It is for a program: its outcomes are unconfirmed, and it cannot review or override
    #[arg(long)]
    agent: bool,

    /// Bind it to one customer's conversations; it opens nothing else
    #[arg(long, value_name = "ID")]
    customer: Option<String>,
}

impl Token {
    pub fn run(self, context: &Context) -> Result<()> {
        match self {
            Self::Create(command) => command.run(context),
            Self::List => list(context),
            Self::Revoke { name } => {
                context.agent.revoke_token(&name)?;
                context.show(&json!({ "revoked": name }), |screen, _| {
                    screen.say(0, Tone::Strong, &format!("Revoked {name}."));
                })
            }
        }
    }
}

impl Create {
    fn run(self, context: &Context) -> Result<()> {
        let banks = if self.all_banks {
            Banks::All
        } else if self.banks.is_empty() {
            Banks::Only(vec![context.bank.clone()])
        } else {
            Banks::Only(self.banks)
        };
        let speaks_for = if self.agent { Reporter::Agent } else { Reporter::Person };
        let rights = Rights { banks, scope: self.scope, speaks_for, customer: self.customer };
        let issued = context.agent.create_token(&self.name, rights)?;
        render::note(&format!(
            "{}: {}. Keep it now: it is not shown again. Servers on this database need a token \
             from now on, on loopback too.",
            issued.token.name,
            describe(&issued.token),
        ));
        context.print(&issued, &issued.secret)
    }
}

fn list(context: &Context) -> Result<()> {
    let tokens = context.agent.tokens()?;
    context.show(&json!({ "tokens": tokens }), |screen, _| {
        if tokens.is_empty() {
            screen.say(0, Tone::Faint, "There are no tokens.");
        }
        for token in &tokens {
            screen.say(0, Tone::Strong, &token.name);
            screen.say(2, Tone::Faint, &describe(token));
        }
    })
}

fn describe(token: &token::Token) -> String {
    let Rights { banks, scope, speaks_for, customer } = &token.rights;
    let banks = match banks {
        Banks::All => "every bank".to_owned(),
        Banks::Only(banks) => banks.iter().map(BankName::as_str).collect::<Vec<_>>().join(", "),
    };
    let mut parts = vec![format!("{} in {banks}", scope.as_str())];
    parts.extend((*speaks_for == Reporter::Agent).then(|| "for an agent".to_owned()));
    parts.extend(customer.as_ref().map(|customer| format!("only for the customer {customer}")));
    parts.extend(token.revoked_at.map(|at| format!("revoked on {}", at.strftime("%F"))));
    parts.join("; ")
}
