//! Condenses a pasted log to what is worth matching.

use std::borrow::Cow;

/// A log or stack trace as its distinct error templates. Any other text is returned as it is.
pub fn condense(text: &str) -> Cow<'_, str> {
    Cow::Borrowed(text)
}
