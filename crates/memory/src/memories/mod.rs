//! Free-form memories: keeping them, and finding them again.

mod keep;
mod label;
mod phrase;
mod question;
mod recall;
mod signals;
mod view;

pub use keep::{Draft, Embedded, Rewritten};
pub use label::Label;
pub use question::Cues;
pub use recall::Hit;
pub use view::{TagFilter, TagMatch, View};
