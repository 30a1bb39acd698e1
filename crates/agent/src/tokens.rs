//! Access tokens: making, listing, revoking and recognising them.

use precedent_core::digest::digest;
use precedent_core::token::{Rights, Token};
use precedent_memory::store::tokens;
use serde::Serialize;

use crate::error::require_field;
use crate::{Agent, Error, Result};

const MAX_NAME_CHARS: usize = 64;

/// A new token. Only a digest of `secret` is kept, so this is the one time that it is seen.
#[derive(Serialize)]
pub struct Issued {
    #[serde(rename = "token")]
    pub secret: String,
    #[serde(flatten)]
    pub token: Token,
}

impl Agent {
    pub fn create_token(&self, name: &str, rights: Rights) -> Result<Issued> {
        let name = name.trim();
        require_field("name", name)?;
        if name.chars().count() > MAX_NAME_CHARS || name.contains(char::is_control) {
            let problem = format!("it must be one line of at most {MAX_NAME_CHARS} characters");
            return Err(Error::invalid("name", problem));
        }
        if let Some(customer) = &rights.customer {
            require_field("customer", customer)?;
        }
        // With 256 random bits there is nothing to guess, so a fast digest is enough.
        let secret = format!("pcd_{}", hex::encode(rand::random::<[u8; 32]>()));
        let token =
            Token { name: name.to_owned(), rights, created_at: self.now(), revoked_at: None };
        if !self.memory.store().write(|db| tokens::add(db, &token, &digest(&[&secret])))? {
            return Err(Error::invalid("name", format!("a token called {name} is in use")));
        }
        Ok(Issued { secret, token })
    }

    /// Every token, the revoked ones too, oldest first.
    pub fn tokens(&self) -> Result<Vec<Token>> {
        Ok(self.memory.store().read(tokens::all)?)
    }

    pub fn revoke_token(&self, name: &str) -> Result<()> {
        let revoked = self.memory.store().write(|db| tokens::revoke(db, name, self.now()))?;
        if revoked { Ok(()) } else { Err(Error::NotFound(format!("token {name} in use"))) }
    }

    /// The token that has this secret, unless it was revoked.
    pub fn recognise_token(&self, secret: &str) -> Result<Option<Token>> {
        Ok(self.memory.store().read(|db| tokens::in_use(db, &digest(&[secret])))?)
    }

    /// Revoked tokens count: revoking the last one must not throw a server open.
    pub fn has_tokens(&self) -> Result<bool> {
        Ok(self.memory.store().read(tokens::any)?)
    }
}
