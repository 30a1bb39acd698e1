//! Finds the entries that have a term.
//!
//! A command searches once or twice, and a scan of every entry's terms serves it best. An inverted
//! index is built only when enough searches have come to pay for it.

use std::borrow::Cow;
use std::sync::OnceLock;

use foldhash::HashMap;

use super::lists::Lists;
use crate::store::packing::{PackedTerm, unpack_term};
use crate::terms::Term;

#[derive(Clone, Copy)]
pub(super) struct Posting {
    pub place: u32,
    pub count: u16,
}

type Inverted = HashMap<Term, Vec<Posting>>;

#[derive(Default)]
pub(super) struct Keywords {
    terms: Lists<PackedTerm>,
    inverted: OnceLock<Inverted>,
}

impl Keywords {
    pub fn push(&mut self, place: usize, terms: &[PackedTerm]) {
        self.terms.push(terms);
        if let Some(inverted) = self.inverted.get_mut() {
            post(inverted, place, terms, |_| true);
        }
    }

    pub fn invert(&self) {
        self.inverted.get_or_init(|| self.scan(|_| true));
    }

    /// For each of `wanted`, the entries that have it.
    pub fn postings(&self, wanted: &[Term]) -> Vec<Cow<'_, [Posting]>> {
        if let Some(inverted) = self.inverted.get() {
            let of = |term| inverted.get(term).map(Vec::as_slice).unwrap_or_default().into();
            return wanted.iter().map(of).collect();
        }
        // Terms are hashes, so their last bits rule out nearly all that are not wanted.
        let mut may_be_wanted = vec![false; 1 << u16::BITS];
        let last_bits = |term: Term| usize::from(term as u16);
        wanted.iter().for_each(|term| may_be_wanted[last_bits(*term)] = true);
        let found = self.scan(|term| may_be_wanted[last_bits(term)]);
        wanted.iter().map(|term| found.get(term).cloned().unwrap_or_default().into()).collect()
    }

    fn scan(&self, is_kept: impl Fn(Term) -> bool) -> Inverted {
        let mut inverted = Inverted::default();
        for (place, terms) in self.terms.iter().enumerate() {
            post(&mut inverted, place, terms, &is_kept);
        }
        inverted
    }
}

fn post(
    inverted: &mut Inverted,
    place: usize,
    terms: &[PackedTerm],
    is_kept: impl Fn(Term) -> bool,
) {
    for (term, count) in terms.iter().map(unpack_term).filter(|(term, _)| is_kept(*term)) {
        inverted.entry(term).or_default().push(Posting { place: place as u32, count });
    }
}
