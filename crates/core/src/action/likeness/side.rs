//! One step's terms, each with what the other step makes of it.

use super::Backdrop;
use crate::action::step::Step;
use crate::action::target::{Class, Role, Term};
use crate::action::vocabulary::file::NounClass;

pub struct Side<'a>(Vec<Standing<'a>>);

pub struct Standing<'a> {
    pub term: &'a Term,
    /// The roles in which the other step has it.
    pub echoes: Vec<Role>,
    /// Its only echo is a wider word that says nothing of it: "redis" and "the DNS cache".
    pub is_loose: bool,
    /// The other step has another part of the same name.
    pub is_in_shared_name: bool,
    /// The other step has another word of the same phrase, verbatim.
    pub is_in_shared_phrase: bool,
    pub is_in_scene: bool,
}

impl<'a> Side<'a> {
    pub fn new(own: &'a Step, other: &Step, backdrop: &Backdrop<'_>) -> Self {
        let standing = |term| Standing::new(term, own, other, backdrop);
        let mut standings: Vec<Standing<'a>> = own.terms.iter().map(standing).collect();
        let shared = standings.iter().filter(|standing| !standing.is_odd());
        let shared: Vec<&Term> = shared.map(|standing| standing.term).collect();
        for standing in &mut standings {
            let Term { name, phrase, .. } = *standing.term;
            standing.is_in_shared_name =
                shared.iter().any(|term| term.name == name && term.is_specific());
            let is_verbatim =
                |term: &Term| other.terms.iter().any(|theirs| theirs.stems == term.stems);
            standing.is_in_shared_phrase =
                shared.iter().any(|term| term.phrase == phrase && is_verbatim(term));
        }
        Self(standings)
    }

    pub fn all(&self) -> impl Iterator<Item = &Standing<'a>> + Clone {
        self.0.iter()
    }

    /// What it names that the other step does not.
    pub fn odd(&self) -> impl Iterator<Item = &Standing<'a>> + Clone {
        self.all().filter(|standing| standing.is_odd() && standing.tells_apart())
    }

    /// The first term of each name that sets it apart.
    pub fn differences(&self) -> Vec<&'a Term> {
        let mut terms: Vec<&Term> =
            self.odd().map(|odd| odd.term).filter(|term| term.role != Role::Detail).collect();
        terms.dedup_by_key(|term| term.name);
        terms
    }

    pub fn objects(&self) -> impl Iterator<Item = &Standing<'a>> + Clone {
        self.all().filter(|standing| standing.term.role == Role::Object && standing.tells_apart())
    }

    /// Its objects that say only what sort of thing is meant.
    pub fn kinds(&self) -> impl Iterator<Item = &Standing<'a>> {
        self.all().filter(|standing| standing.term.is_kind() && standing.term.role == Role::Object)
    }

    /// It acts on "the pods" or "the flag", and does not say which.
    pub fn has_only_kinds(&self) -> bool {
        self.kinds().next().is_some() && !self.all().any(Standing::tells_apart)
    }

    /// Whether it has objects, and all of them are so.
    pub fn has_only_objects(&self, that: impl Fn(&Standing<'_>) -> bool) -> bool {
        self.objects().next().is_some() && self.objects().all(that)
    }

    /// How central its most central odd term of some sort is.
    pub fn oddness(&self, is_of_sort: impl Fn(&Standing<'_>) -> bool) -> f32 {
        self.odd().filter(|odd| is_of_sort(odd)).map(Standing::centrality).fold(0.0, f32::max)
    }

    pub fn shared_weight(&self) -> f32 {
        self.all().filter(|standing| standing.is_shared()).map(Standing::weight).sum()
    }

    /// The share of this target that the other has too.
    pub fn cover(&self) -> f32 {
        self.shared_weight() / self.all().map(Standing::weight).sum::<f32>().max(f32::EPSILON)
    }
}

impl<'a> Standing<'a> {
    fn new(term: &'a Term, own: &Step, other: &Step, backdrop: &Backdrop<'_>) -> Self {
        let nouns = backdrop.vocabulary.nouns();
        let mut matching: Vec<&Term> =
            other.terms.iter().filter(|t| t.matches(term, nouns)).collect();
        let is_wider = |theirs: &&Term| {
            !theirs.equals(term) && (theirs.is_kind() || own.terms.iter().any(|t| t.equals(theirs)))
        };
        let is_loose = !term.is_kind() && !matching.is_empty() && matching.iter().all(is_wider);
        if matching.is_empty() {
            let is_spare = |theirs: &&Term| !own.terms.iter().any(|t| t.matches(theirs, nouns));
            let spare = other.terms.iter().filter(is_spare);
            matching.extend(spare.filter(|theirs| backdrop.introduces_as(term, theirs)));
        }
        let as_verb = other.spelling.as_ref().filter(|stem| term.stems.contains(stem));
        let roles = matching.iter().map(|theirs| theirs.role);
        Self {
            term,
            echoes: roles.chain(as_verb.map(|_| Role::Object)).collect(),
            is_loose,
            is_in_shared_name: false,
            is_in_shared_phrase: false,
            is_in_scene: backdrop.mentions(term),
        }
    }

    pub fn is_shared(&self) -> bool {
        !self.echoes.is_empty()
    }

    pub fn is_odd(&self) -> bool {
        !self.is_shared() || self.is_loose
    }

    /// A side such as "primary" tells two things apart only from its opposite.
    pub fn tells_apart(&self) -> bool {
        self.term.is_specific() && !self.is(NounClass::Side)
    }

    pub fn is(&self, class: NounClass) -> bool {
        self.term.class == Class::Known(class)
    }

    /// It is a name, by its spelling or because the symptoms use the same word.
    pub fn is_name(&self) -> bool {
        !self.is(NounClass::Setting) && (self.term.class != Class::Word || self.is_in_scene)
    }

    /// What its numbered siblings share: the "web" of `web12`, or nothing for the 12 of `web-12`.
    pub fn series(&self) -> Option<&str> {
        let Term { text, class, role, .. } = self.term;
        let series = text.trim_end_matches(|c: char| c.is_ascii_digit());
        let has_stem = !series.is_empty() || self.is_in_shared_phrase && *role != Role::Detail;
        (*class == Class::Name && series.len() < text.len() && has_stem).then_some(series)
    }

    fn centrality(&self) -> f32 {
        match self.term.role {
            Role::Object => 1.0,
            Role::Place | Role::Origin | Role::Destination => 0.7,
            Role::Detail => 0.3,
            Role::Aside => 0.0,
        }
    }

    fn weight(&self) -> f32 {
        let specificity = match self.term.class {
            Class::Known(NounClass::Kind) => 0.3,
            Class::Known(NounClass::Side) | Class::Word => 0.7,
            _ => 1.0,
        };
        specificity * self.centrality()
    }
}
