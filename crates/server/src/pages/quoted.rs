//! A document with the words that each attempt was read from marked.

use std::ops::Range;

use maud::{Markup, html};
use precedent_core::Attempt;

use super::link::segment;

/// More would make the page slow on a phone.
const SHOWN_BYTES: usize = 256 * 1024;

pub fn anchor(attempt: &Attempt) -> String {
    format!("quote-{}", segment(&attempt.id))
}

pub fn marked(whole: &str, attempts: &[Attempt]) -> Markup {
    let text = &whole[..whole.floor_char_boundary(SHOWN_BYTES)];
    let document = words(text);
    let mut quotes: Vec<_> = attempts
        .iter()
        .flat_map(|attempt| {
            let places = places_of(attempt.quote.as_deref().unwrap_or_default(), &document);
            places.into_iter().zip(0..).map(|(place, n)| (place, (n == 0).then(|| anchor(attempt))))
        })
        .collect();
    quotes.sort_by_key(|(place, _)| place.start);
    let mut shown = 0;
    let mut up_to = |end: usize| {
        let start = shown;
        shown = end.max(start);
        &text[start..shown]
    };
    html! {
        @for (place, anchor) in quotes {
            (up_to(place.start))
            mark id=[anchor] { (up_to(place.end)) }
        }
        (up_to(text.len()))
        @if text.len() < whole.len() { p.muted { "The rest is too long to show. The API has it." } }
    }
}

/// A quote can leave words out, so each of its pieces is looked for after the one before.
fn places_of(quote: &str, mut rest: &[(usize, &str)]) -> Vec<Range<usize>> {
    let find_next = |piece| {
        let place = place_of(piece, rest)?;
        rest = &rest[rest.partition_point(|(offset, _)| *offset < place.end)..];
        Some(place)
    };
    quote.split('…').filter_map(find_next).collect()
}

/// Compares words alone, since a quote has lost the document's markup and line ends.
fn place_of(quote: &str, document: &[(usize, &str)]) -> Option<Range<usize>> {
    let quote = words(quote);
    let is_quote = |run: &&[(usize, &str)]| run.iter().zip(&quote).all(|(a, b)| a.1 == b.1);
    let run = document.windows(quote.len().max(1)).find(is_quote).filter(|_| !quote.is_empty())?;
    let ((start, _), (last, word)) = (run.first()?, run.last()?);
    Some(*start..last + word.len())
}

/// Each word with its offset.
fn words(text: &str) -> Vec<(usize, &str)> {
    let is_gap = |c: char| !c.is_alphanumeric();
    let pieces = text.split_inclusive(is_gap).scan(0, |offset, piece| {
        let start = *offset;
        *offset += piece.len();
        Some((start, piece.trim_end_matches(is_gap)))
    });
    pieces.filter(|(_, word)| !word.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use precedent_core::Outcome;

    use super::*;

    #[test]
    fn quotes_are_marked_across_markup_and_may_overlap() {
        let quoting = |id: &str, quote: &str| Attempt {
            id: id.to_owned(),
            quote: Some(quote.to_owned()),
            ..Attempt::new("restart", Outcome::Failed)
        };
        let attempts =
            [quoting("a", "We restarted it."), quoting("b", "it … twice"), quoting("c", "…")];
        assert_eq!(
            marked("<é> We *restarted*\nit, twice.", &attempts).into_string(),
            "&lt;é&gt; <mark id=\"quote-a\">We *restarted*\nit</mark>\
             <mark id=\"quote-b\"></mark>, <mark>twice</mark>."
        );
    }
}
