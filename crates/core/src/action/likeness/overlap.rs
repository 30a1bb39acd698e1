//! How far two steps act on the same thing.

use super::Backdrop;
use super::side::{Side, Standing};
use super::sign::Sign;
use crate::action::Vocabulary;
use crate::action::step::Step;
use crate::action::target::{Class, Label, Role, Term};
use crate::action::vocabulary::file::NounClass;
use crate::action::vocabulary::verbs::{CHANGE, LOWER, RAISE};

/// Sharing more terms than this is no more convincing.
const PLENTY_SHARED: f32 = 2.0;
/// This many unexplained ordinary words are certainly a description.
const FULL_DESCRIPTION: usize = 4;

pub struct Overlap<'a> {
    steps: [&'a Step; 2],
    sides: [Side<'a>; 2],
    vocabulary: &'a Vocabulary,
}

impl<'a> Overlap<'a> {
    pub fn new(a: &'a Step, b: &'a Step, backdrop: &Backdrop<'a>) -> Self {
        let sides = [Side::new(a, b, backdrop), Side::new(b, a, backdrop)];
        Self { steps: [a, b], sides, vocabulary: backdrop.vocabulary }
    }

    /// None if the targets contradict each other.
    pub fn signs(&self) -> Option<impl Iterator<Item = (Sign, f32)> + use<>> {
        let contradicts = self.names_rivals()
            || self.either(goes_the_other_way)
            || self.either_way(|a, b| self.rules_out(a, b));
        (!contradicts).then(|| self.signs_for().into_iter().chain(self.signs_against()))
    }

    fn signs_for(&self) -> [(Sign, f32); 9] {
        let has = |side: &Side<'_>, that: fn(&Standing<'_>) -> bool| side.all().any(that);
        let described = |side: &Side<'_>| {
            let words = side.odd().filter(|odd| odd.term.class == Class::Word && !odd.is_in_scene);
            words.count().min(FULL_DESCRIPTION) as f32 / FULL_DESCRIPTION as f32
        };
        let is_both_object = |s: &Standing<'_>| s.echoes.contains(&Role::Object) && !s.is_loose;
        [
            (Sign::Cover, self.most(Side::cover)),
            (Sign::Shared, (self.least(Side::shared_weight) / PLENTY_SHARED).min(1.0)),
            Sign::SharedObject.when(self.both(|side| side.objects().any(is_both_object))),
            Sign::SharedNews.when(
                self.both(|side| has(side, |s| s.tells_apart() && !s.is_odd() && !s.is_in_scene)),
            ),
            Sign::SharedLabel.when(self.either(|side| {
                has(side, |s| s.is_shared() && matches!(s.term.class, Class::Label(_)))
            })),
            Sign::SharedAside.when(
                self.either(|side| has(side, |s| s.tells_apart() && s.echoes == [Role::Aside])),
            ),
            Sign::Contained.when(
                self.either(|side| side.odd().next().is_none() && has(side, |s| s.tells_apart())),
            ),
            Sign::Bare.when(self.either(|side| !has(side, |s| s.tells_apart()))),
            (Sign::Described, self.most(described)),
        ]
    }

    fn signs_against(&self) -> [(Sign, f32); 20] {
        let in_each = |sort: fn(&Standing<'_>) -> bool| self.least(|side| side.oddness(sort));
        let in_one = |sort: fn(&Standing<'_>) -> bool| self.most(|side| side.oddness(sort));
        let is_lone_setting = |s: &Standing<'_>| s.is(NounClass::Setting) && !s.is_shared();
        let shares_a_setting =
            self.either(|side| side.objects().any(|s| s.is(NounClass::Setting) && s.is_shared()));
        let has_other_kind = |side: &Side<'_>| {
            side.kinds().next().is_some() && !side.kinds().any(Standing::is_shared)
        };
        let are_strangers = |side: &Side<'_>| side.has_only_objects(|s| s.is_odd());
        let is_a_place = |side: &Side<'_>| {
            side.has_only_objects(|s| {
                s.echoes.contains(&Role::Place) && !s.echoes.contains(&Role::Object)
            })
        };
        let shares_a_place = |side: &Side<'_>| {
            side.all().any(|s| {
                matches!(s.term.role, Role::Place | Role::Destination)
                    && s.tells_apart()
                    && !s.is_odd()
            })
        };
        [
            (Sign::SiblingNames, in_each(|s| s.is_in_shared_name)),
            (Sign::Substitution, in_each(|s| s.is_in_shared_phrase)),
            Sign::LoneDifference.when(self.differs_in_one_slot()),
            Sign::RivalThings.when(self.names_rival_things()),
            Sign::OtherScope
                .when(self.gives_one_tool(|s| matches!(s.term.role, Role::Aside | Role::Place))),
            Sign::OtherDetail.when(
                self.gives_one_tool(|s| s.term.role == Role::Detail && s.term.class != Class::Word),
            ),
            Sign::OtherOperand.when(self.gives_one_tool(|s| s.term.role == Role::Object)),
            (Sign::OtherSetting, if shares_a_setting { 0.0 } else { in_each(is_lone_setting) }),
            (Sign::ExtraSetting, in_one(is_lone_setting)),
            Sign::CountOrSize.when(self.is_count_against_size()),
            Sign::UnnamedPart.when(self.either_way(|a, b| self.brings_in_a_part(a, b))),
            Sign::OtherOfKind.when(self.both(names_one_of_a_kind)),
            Sign::OtherRole.when(self.either_way(names_another_role)),
            Sign::OtherAddressee.when(self.addresses_another()),
            (Sign::OtherThing, in_each(|s| s.is(NounClass::Thing) && !s.is_shared())),
            Sign::OtherKind.when(self.both(has_other_kind)),
            (Sign::Foreign, in_one(is_foreign)),
            (Sign::OffTopic, self.off_topic()),
            Sign::Displaced.when(self.either(is_a_place) && self.either(are_strangers)),
            Sign::OnlyPlace.when(self.both(are_strangers) && self.either(shares_a_place)),
        ]
    }

    /// The same sentence, but for one name.
    fn differs_in_one_slot(&self) -> bool {
        let [a, b] = self.sides.each_ref().map(Side::differences);
        let is_one_slot = matches!((&a[..], &b[..]), ([a], [b]) if a.role == b.role);
        let [a, b] = self.steps;
        is_one_slot && a.spelling == b.spelling && a.tool == b.tool
    }

    /// One changes how many pods there are, and the other what each of them gets.
    fn is_count_against_size(&self) -> bool {
        let is_count = |s: &Standing<'_>| self.vocabulary.nouns().is_counted(&s.term.meanings);
        let is_many = |s: &Standing<'_>| {
            let is_central = !matches!(s.term.role, Role::Aside | Role::Detail);
            is_central && is_count(s) && (s.term.is_setting() || s.term.text.ends_with('s'))
        };
        let counts = |side: &Side<'_>| {
            side.all().any(is_many) && side.all().filter(|s| s.term.is_setting()).all(is_count)
        };
        let is_size = |s: &Standing<'_>| s.term.is_setting() && !s.is_shared() && !is_count(s);
        let adjusts = |step: &&Step| step.verb.has(RAISE) || step.verb.has(LOWER);
        self.steps.iter().any(adjusts)
            && self.either_way(|a, b| counts(a) && b.objects().any(is_size))
    }

    /// "The pods" are those of the troubled service, and not of a part that nobody has mentioned.
    fn brings_in_a_part(&self, vague: &Side<'_>, named: &Side<'_>) -> bool {
        let is_counted = |s: &Standing<'_>| self.vocabulary.nouns().is_counted(&s.term.meanings);
        vague.has_only_kinds()
            && vague.kinds().all(is_counted)
            && named.has_only_objects(|s| s.is(NounClass::Thing) && is_foreign(s) && s.is_odd())
    }

    /// A command spells its target out, and that is not the one which the symptoms name.
    fn addresses_another(&self) -> bool {
        let is_meant = |s: &Standing<'_>| s.is_in_scene && !matches!(s.term.class, Class::Known(_));
        let names_only_others = |side: &Side<'_>| {
            let mut names = side.objects().filter(|s| s.term.class == Class::Name).peekable();
            names.peek().is_some() && names.all(|s| !s.is_in_scene && s.is_odd())
        };
        [(0, 1), (1, 0)].into_iter().any(|(command, other)| {
            self.steps[command].tool.is_some()
                && names_only_others(&self.sides[command])
                && self.sides[other].oddness(is_meant) > 0.0
        })
    }

    /// "The application" could be nearly anything, but it is not the database.
    fn rules_out(&self, vague: &Side<'_>, named: &Side<'_>) -> bool {
        let nouns = self.vocabulary.nouns();
        let is_ruled_out = |s: &Standing<'_>| {
            vague.kinds().any(|kind| {
                !kind.is_shared() && nouns.are_opposite(&kind.term.meanings, &s.term.meanings)
            })
        };
        vague.has_only_kinds() && named.has_only_objects(is_ruled_out)
    }

    /// Postgres and MySQL are both databases, and so cannot be each other.
    fn names_rival_things(&self) -> bool {
        let [a, b] = self.sides.each_ref().map(|side| side.odd().map(|odd| &odd.term.meanings));
        a.clone().any(|a| b.clone().any(|b| self.vocabulary.nouns().are_siblings(a, b)))
    }

    /// Whether both call one tool in one way, each with an argument of this sort of its own.
    fn gives_one_tool(&self, is_of_sort: fn(&Standing<'_>) -> bool) -> bool {
        let [a, b] = self.steps;
        let is_one_call = a.tool.is_some() && a.tool == b.tool && a.spelling == b.spelling;
        is_one_call && self.both(|side| side.all().any(|s| s.is_odd() && is_of_sort(s)))
    }

    fn off_topic(&self) -> f32 {
        let [a, b] = &self.sides;
        let leaves = |a: &Side<'_>, b: &Side<'_>| {
            a.oddness(|s| s.is_in_scene && s.is_name()).min(b.oddness(is_foreign))
        };
        leaves(a, b).max(leaves(b, a))
    }

    /// They name two things that cannot be one: two addresses, `web1` and `web2`, reads and writes.
    fn names_rivals(&self) -> bool {
        let are_rivals = |a: &Standing<'_>, b: &Standing<'_>| {
            let is_unique = matches!(a.term.class, Class::Label(Label::Address | Label::Number));
            is_unique && a.term.class == b.term.class
                || a.series().is_some() && a.series() == b.series()
                || self.are_opposite(a.term, b.term)
        };
        let [a, b] = self
            .sides
            .each_ref()
            .map(|side| side.all().filter(|s| !s.is_shared() && s.term.role != Role::Aside));
        a.clone().any(|a| b.clone().any(|b| are_rivals(a, b)))
    }

    /// "Away from the primary" is "to the standby", so only like is compared with like.
    fn are_opposite(&self, a: &Term, b: &Term) -> bool {
        let both_set = self.steps.iter().all(|step| step.verb.has(CHANGE));
        let is_goal_alone = |a: &Term, b: &Term| {
            let is_goal = matches!(b.role, Role::Destination | Role::Detail)
                || both_set && b.role == Role::Object;
            a.role == Role::Destination && !is_goal
        };
        let is_a_side = |term: &Term| term.class == Class::Known(NounClass::Side);
        let are_comparable = if a.is_kind() && b.is_kind() {
            a.role == Role::Object && b.role == Role::Object
        } else if a.is_kind() && !is_a_side(b) || b.is_kind() && !is_a_side(a) {
            false
        } else {
            let swaps = self.steps.iter().any(|step| self.vocabulary.verbs().swaps(&step.verb));
            !swaps && !is_goal_alone(a, b) && !is_goal_alone(b, a)
        };
        are_comparable && self.vocabulary.nouns().are_opposite(&a.meanings, &b.meanings)
    }

    fn both(&self, holds: impl Fn(&Side<'a>) -> bool) -> bool {
        self.sides.iter().all(holds)
    }

    fn either(&self, holds: impl Fn(&Side<'a>) -> bool) -> bool {
        self.sides.iter().any(holds)
    }

    fn either_way(&self, holds: impl Fn(&Side<'a>, &Side<'a>) -> bool) -> bool {
        let [a, b] = &self.sides;
        holds(a, b) || holds(b, a)
    }

    fn least(&self, measure: impl Fn(&Side<'a>) -> f32) -> f32 {
        measure(&self.sides[0]).min(measure(&self.sides[1]))
    }

    fn most(&self, measure: impl Fn(&Side<'a>) -> f32) -> f32 {
        measure(&self.sides[0]).max(measure(&self.sides[1]))
    }
}

fn is_foreign(standing: &Standing<'_>) -> bool {
    standing.is_name() && !standing.is_in_scene && !standing.is_in_shared_name
}

/// It says which pods, and the other step has the pods but not that.
fn names_one_of_a_kind(side: &Side<'_>) -> bool {
    side.kinds().any(Standing::is_shared)
        && side.has_only_objects(|s| s.is_odd())
        && side.objects().any(Standing::is_name)
}

/// `cart-api` and `cart-db` differ, though "api" alone tells nothing apart.
fn names_another_role(first: &Side<'_>, second: &Side<'_>) -> bool {
    first.kinds().any(|s| s.is_in_shared_name && !s.is_shared())
        && second.objects().any(|s| s.is_in_shared_name && s.is_odd() && s.is(NounClass::Thing))
}

/// It leaves the place that the other step goes to.
fn goes_the_other_way(side: &Side<'_>) -> bool {
    let is_their_goal = |role: Role| {
        let mut terms = side.all().filter(|s| s.term.role == role && s.term.is_specific());
        terms.any(|s| s.is_shared() && s.echoes.iter().all(|&echo| echo == Role::Destination))
    };
    is_their_goal(Role::Origin) && !is_their_goal(Role::Destination)
}
