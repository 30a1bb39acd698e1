//! When two names are of one service: "Checkout API" is `checkout-api`.

/// What is left of a name without its letter case, spaces and punctuation.
pub fn key(name: &str) -> String {
    name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "")
}

pub fn is_same(name: &str, other: &str) -> bool {
    name == other || key(name) == key(other)
}
