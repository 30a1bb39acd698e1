//! How far two steps act on the same thing.

use super::Backdrop;
use crate::action::step::Step;
use crate::action::target::{Class, Label, Role, Term};
use crate::action::vocabulary::file::NounClass;
use crate::action::vocabulary::nouns::Nouns;

pub struct Overlap<'a> {
    sides: [Side<'a>; 2],
    nouns: &'a Nouns,
    commands: bool,
}

/// One step's terms, each with what the other step makes of it.
struct Side<'a>(Vec<Standing<'a>>);

struct Standing<'a> {
    term: &'a Term,
    /// The roles in which the other step has it.
    echoes: Vec<Role>,
    /// The other step has another part of the same name.
    is_partly_shared: bool,
    is_in_scene: bool,
}

impl<'a> Overlap<'a> {
    pub fn new(a: &'a Step, b: &'a Step, backdrop: &Backdrop<'a>) -> Self {
        let sides = [Side::new(a, b, backdrop), Side::new(b, a, backdrop)];
        Self { sides, nouns: backdrop.vocabulary.nouns(), commands: a.is_command && b.is_command }
    }

    /// The steps name two things that cannot be one, or go opposite ways between two.
    pub fn contradicts(&self) -> bool {
        let [a, b] = &self.sides;
        let rivals = |a: &Term, b: &Term| {
            self.nouns.are_opposite(&a.meanings, &b.meanings)
                && (a.role == Role::Destination) == (b.role == Role::Destination)
                || a.series().is_some() && a.series() == b.series()
                || a.class == b.class
                    && matches!(a.class, Class::Label(Label::Address | Label::Number))
        };
        let has_rivals = a.unshared().any(|a| b.unshared().any(|b| rivals(a.term, b.term)));
        has_rivals || a.leaves_where_other_goes() || b.leaves_where_other_goes()
    }

    pub fn signs(&self) -> Vec<(&'static str, f32, f32)> {
        let f = |holds: bool| f32::from(u8::from(holds));
        let both = |measure: &dyn Fn(&Side<'_>) -> f32| {
            let [a, b] = self.sides.each_ref().map(measure);
            (a.min(b), a.max(b))
        };
        let is_entity = |s: &Standing<'_>| {
            !matches!(
                s.term.class,
                Class::Known(NounClass::Kind | NounClass::Setting | NounClass::Side)
            )
        };
        let is_named = |s: &Standing<'_>| is_entity(s) && s.term.class != Class::Word;
        let is_setting = |s: &Standing<'_>| s.term.class == Class::Known(NounClass::Setting);
        let is_kind = |s: &Standing<'_>| s.term.class == Class::Known(NounClass::Kind);
        let is_thing = |s: &Standing<'_>| s.term.class == Class::Known(NounClass::Thing);
        let cover = both(&|side| side.cover());
        let shared = both(&|side| {
            side.0.iter().filter(|s| s.is_shared()).map(Standing::weight).sum::<f32>().min(2.0)
                / 2.0
        });
        let odd = both(&|side| side.strongest(|s| is_entity(s) && !s.is_partly_shared));
        let named = both(&|side| side.strongest(|s| is_named(s) && !s.is_partly_shared));
        let things = both(&|side| side.strongest(|s| is_thing(s)));
        let foreign =
            both(&|side| side.strongest(|s| is_entity(s) && !s.is_partly_shared && !s.is_in_scene));
        let foreign_named =
            both(&|side| side.strongest(|s| is_named(s) && !s.is_partly_shared && !s.is_in_scene));
        let siblings = both(&|side| side.strongest(|s| s.is_partly_shared && !is_kind(s)));
        let settings = both(&|side| side.strongest(is_setting));
        let shared_setting = both(&|side| {
            f(side.0.iter().any(|s| is_setting(s) && s.is_shared() && s.weight() > 0.0))
        });
        let kinds = both(&|side| {
            f(side.strongest(is_kind) > 0.0 && !side.0.iter().any(|s| is_kind(s) && s.is_shared()))
        });
        let bare = both(&|side| f(!side.0.iter().any(|s| s.term.is_specific())));
        let strangers = both(&|side| {
            f(side.objects().next().is_some() && side.objects().all(|s| !s.is_shared()))
        });
        let displaced = both(&|side| {
            f(side.objects().next().is_some()
                && side.objects().all(|s| s.is_shared() && !s.echoes.contains(&Role::Object)))
        });
        let exact = both(&|side| f(side.0.iter().all(|s| s.is_shared() || !s.term.is_specific())));
        let any = both(&|side| side.strongest(|s| !is_kind(s)));
        let destinations =
            both(&|side| side.strongest(|s| s.term.role == Role::Destination && !is_kind(s)));
        let close = f(cover.0 >= 0.5);
        vec![
            ("cover_min", 1.0, cover.0),
            ("cover_max", 1.5, cover.1),
            ("shared", 1.0, shared.0),
            ("odd_min", -1.0, odd.0),
            ("odd_max", 0.0, odd.1),
            ("named_min", -2.0, named.0),
            ("named_max", 0.0, named.1),
            ("things_min", -1.0, things.0),
            ("foreign_min", 0.0, foreign.0),
            ("foreign_max", -0.5, foreign.1),
            ("foreign_named_max", -0.5, foreign_named.1),
            ("siblings", -3.0, siblings.0),
            ("settings_min", -3.0, settings.0 * (1.0 - shared_setting.1)),
            ("settings_both", 0.0, settings.0 * shared_setting.1),
            ("settings_max", -1.0, settings.1),
            ("kinds", -1.0, kinds.0),
            ("bare", 1.0, bare.1),
            ("bare_foreign", -1.0, bare.1 * foreign.1),
            ("strangers_min", -0.5, strangers.0),
            ("strangers_max", 0.0, strangers.1),
            ("displaced", -1.0, displaced.1 * strangers.1),
            ("exact_min", 0.0, exact.0),
            ("exact_max", 0.0, exact.1),
            ("minimal_pair", -1.0, close * any.0),
            ("command_pair", -2.0, f(self.commands) * both(&|side| side.strongest(|_| true)).0),
            ("destinations", 0.0, destinations.0),
        ]
    }
}

impl<'a> Side<'a> {
    fn new(own: &'a Step, other: &Step, backdrop: &Backdrop<'_>) -> Self {
        let nouns = backdrop.vocabulary.nouns();
        let echoes = |term: &Term| -> Vec<Role> {
            let as_verb = other.spelling.as_ref().filter(|stem| term.stems.contains(stem));
            let matching = other.terms.iter().filter(|theirs| theirs.matches(term, nouns));
            matching.map(|theirs| theirs.role).chain(as_verb.map(|_| Role::Object)).collect()
        };
        let echoes: Vec<Vec<Role>> = own.terms.iter().map(echoes).collect();
        let shared = own
            .terms
            .iter()
            .zip(&echoes)
            .filter(|(term, echoes)| term.is_specific() && !echoes.is_empty());
        let shared_names: Vec<usize> = shared.map(|(term, _)| term.name).collect();
        let standing = |(term, echoes): (&'a Term, Vec<Role>)| Standing {
            term,
            is_partly_shared: shared_names.contains(&term.name),
            is_in_scene: echoes.is_empty() && backdrop.mentions(term),
            echoes,
        };
        Self(own.terms.iter().zip(echoes).map(standing).collect())
    }

    fn unshared(&self) -> impl Iterator<Item = &Standing<'a>> {
        self.0.iter().filter(|standing| !standing.is_shared() && standing.term.role != Role::Aside)
    }

    fn objects(&self) -> impl Iterator<Item = &Standing<'a>> {
        self.0
            .iter()
            .filter(|standing| standing.term.role == Role::Object && standing.term.is_specific())
    }

    /// The share of this target that the other has too.
    fn cover(&self) -> f32 {
        let total: f32 = self.0.iter().map(Standing::weight).sum();
        let shared: f32 = self.0.iter().filter(|s| s.is_shared()).map(Standing::weight).sum();
        if total > 0.0 { shared / total } else { 0.0 }
    }

    /// How central the most central unshared term of some sort is.
    fn strongest(&self, is_of_sort: impl Fn(&Standing<'_>) -> bool) -> f32 {
        self.unshared().filter(|s| is_of_sort(s)).map(Standing::centrality).fold(0.0, f32::max)
    }

    fn leaves_where_other_goes(&self) -> bool {
        let only_in = |standing: &Standing<'_>, role| {
            standing.is_shared() && standing.echoes.iter().all(|&echo| echo == role)
        };
        let mut origins =
            self.0.iter().filter(|s| s.term.role == Role::Origin && s.term.is_specific());
        let mut destinations = self.0.iter().filter(|s| s.term.role == Role::Destination);
        origins.any(|s| only_in(s, Role::Destination))
            && !destinations.any(|s| s.term.is_specific() && only_in(s, Role::Destination))
    }
}

impl Standing<'_> {
    fn is_shared(&self) -> bool {
        !self.echoes.is_empty()
    }

    fn centrality(&self) -> f32 {
        match self.term.role {
            Role::Object => 1.0,
            Role::Place | Role::Origin | Role::Destination => 0.6,
            Role::Detail => 0.35,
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
