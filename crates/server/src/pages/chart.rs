//! Charts as inline SVG. Each stands beside words that say the same, and is hidden from readers.

use maud::{Markup, html};

/// A bar of toned parts, of which `whole` would fill the width.
pub fn bar(parts: &[(&str, f64)], whole: f64) -> Markup {
    let placed = parts.iter().filter(|(_, size)| *size > 0.0).scan(0.0, |end, (tone, size)| {
        let start = *end;
        *end += size;
        Some((tone, percent(start / whole), percent(size / whole)))
    });
    html! {
        svg.bar aria-hidden="true" {
            rect.track width="100%" height="100%" {}
            @for (tone, start, width) in placed {
                rect.(tone) x=(start) width=(width) height="100%" {}
            }
        }
    }
}

/// Dots along a line, each from 0 at the left to 1 at the right.
pub fn strip(places: impl Iterator<Item = f64>) -> Markup {
    html! {
        svg.strip aria-hidden="true" {
            line x1="0" x2="100%" y1="50%" y2="50%" {}
            @for place in places { circle cx=(percent(place)) cy="50%" r="5" {} }
        }
    }
}

fn percent(share: f64) -> String {
    format!("{:.1}%", share * 100.0)
}
