//! Addresses of pages. Each carries its bank, so that it can be pasted to a colleague.

use maud::{Markup, html};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::access::Access;

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

impl<N> Access<N> {
    pub fn link(&self, path: &str) -> String {
        self.link_with(path, &[])
    }

    /// Parameters with an empty value are left out.
    pub fn link_with(&self, path: &str, parameters: &[(&str, &str)]) -> String {
        let mut query = form_urlencoded::Serializer::new(String::new());
        query.extend_pairs(parameters.iter().filter(|(_, value)| !value.is_empty()));
        if self.bank != self.app.settings.bank {
            query.append_pair("bank", self.bank.as_str());
        }
        match query.finish() {
            query if query.is_empty() => path.to_owned(),
            query => format!("{path}?{query}"),
        }
    }

    /// An incident's page, or the one `below` it, such as "/handover".
    pub fn incident_link(&self, id: &str, below: &str) -> String {
        self.link(&format!("/incidents/{}{below}", segment(id)))
    }

    /// Keeps the bank in a form that is sent by GET, which drops its action's query.
    pub fn bank_field(&self) -> Markup {
        html! { input type="hidden" name="bank" value=(self.bank); }
    }
}

/// `text` as one segment of a path.
pub fn segment(text: &str) -> impl std::fmt::Display {
    utf8_percent_encode(text, RESERVED)
}
