//! Turns one section into the events that it tells, in order: deeds, and news of the system.

use jiff::Timestamp;

use super::context::Context;
use super::deed::Deed;
use super::frame::Frame;
use super::gauge::Gauges;
use super::grammar::GRAMMAR;
use super::mention::{self, Mention};
use super::report::{self, News, Report};
use super::verbs::Kind;
use crate::document::sections::Role;
use crate::document::sentence::Sentence;

/// A sentence as short as this does no more than give the state of things.
const STATUS_WORDS: usize = 9;
/// How many steps, and how much news, may lie between a recovery and a figure that it explains.
const LOOK_BACK: usize = 16;

/// One sentence of an account, with its place in it.
#[derive(Debug, Clone, Copy)]
pub struct Line<'a> {
    pub sentence: &'a Sentence<'a>,
    /// Counts sentences.
    pub number: usize,
    /// Counts a timeline's entries, or a narrative's paragraphs.
    pub entry: usize,
    pub at: Option<Timestamp>,
    pub is_log: bool,
    pub is_heading: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// It was written after the end, so the last thing that it tells of was enough.
    Postmortem,
    /// It was written as things went, among steps to reproduce and reassurances.
    Tracker,
}

#[derive(Debug)]
pub struct Account<'a> {
    pub role: Role,
    pub origin: Origin,
    /// What was reported before anybody did anything.
    pub opening: Vec<Told<'a>>,
    pub steps: Vec<Step<'a>>,
}

/// Deeds done together, and all the news until the next deed.
#[derive(Debug)]
pub struct Step<'a> {
    pub line: Line<'a>,
    pub deeds: Vec<Deed<'a>>,
    pub news: Vec<Told<'a>>,
}

#[derive(Debug, Clone, Copy)]
pub struct Told<'a> {
    pub news: News,
    pub line: Line<'a>,
}

impl<'a> Account<'a> {
    /// The `backdrop` is what the document says elsewhere of the things that these lines mention.
    pub fn read(
        origin: Origin,
        role: Role,
        lines: impl IntoIterator<Item = Line<'a>>,
        backdrop: &[&'a Sentence<'a>],
    ) -> Self {
        let mut account = Self { role, origin, opening: Vec::new(), steps: Vec::new() };
        let mut context = Context::new(backdrop);
        let mut gauges = Gauges::default();
        let mut planning = None;
        for line in lines {
            if role != Role::Timeline && GRAMMAR.prevention.is_in(line.sentence.all()) {
                planning = Some(line.entry);
            }
            if planning != Some(line.entry) {
                account.add_line(line, &mut context);
                account.add_figures(line, &mut gauges);
            }
        }
        account
    }

    pub fn news(&self) -> impl Iterator<Item = &Told<'a>> {
        self.opening.iter().chain(self.steps.iter().flat_map(|step| &step.news))
    }

    fn add_line(&mut self, line: Line<'a>, context: &mut Context<'_, 'a>) {
        context.hear(line);
        let mut mentions = mention::find(line.sentence, line.is_log);
        let mut reports = report::find(line.sentence);
        mentions.retain(|mention| !reports.iter().any(|it| self.is_only_news(mention, it)));
        mentions.retain(|mention| !self.only_refers_back(mention, line));
        reports.retain(|report| !mentions.iter().any(|mention| is_part_of(report, mention)));
        let mut reports = reports.into_iter().peekable();
        for mention in mentions {
            let earlier: Vec<_> =
                std::iter::from_fn(|| reports.next_if(|r| r.words.start < mention.words.start))
                    .collect();
            let is_result = mention.is_credited || is_told_result_first(line.sentence, &mention);
            let (results, earlier): (Vec<_>, Vec<_>) = earlier.into_iter().partition(|r| {
                is_result && (r.news.is_good() || r.news.is_bad() && !mention.is_credited)
            });
            self.add_news(earlier, line);
            self.add_deed(context.deed(mention, line));
            self.add_news(results, line);
        }
        self.add_news(reports, line);
    }

    /// "Service restored" has a verb of change, but is news. So is "the rollback failed", once the
    /// rollback is known.
    fn is_only_news(&self, mention: &Mention, report: &Report) -> bool {
        let latest = self.steps.last().and_then(|step| step.deeds.last());
        let is_new_deed = mention.frame == Frame::Noun
            && latest.is_none_or(|deed| deed.mention.verb.family != mention.verb.family);
        let is_only_verb =
            report.words.end == mention.verb_at + 1 || report.words.start == mention.verb_at;
        report.words.contains(&mention.verb_at)
            && (report.news.is_good() || report.news.is_bad() && is_only_verb && !is_new_deed)
    }

    /// "We rolled it back. The rollback finished, but …" tells of one deed.
    fn only_refers_back(&self, mention: &Mention, line: Line<'a>) -> bool {
        let is_latest = |deed: &Deed<'_>| {
            deed.mention.verb.family == mention.verb.family && deed.line.number + 1 == line.number
        };
        let is_unnamed = mention.frame == Frame::Noun
            && mention.target.is_empty()
            && line.sentence.before(mention.verb_at).ends_with(" the ");
        is_unnamed
            && !line.is_log
            && self.steps.last().is_some_and(|it| it.deeds.iter().any(is_latest))
    }

    fn add_news(&mut self, reports: impl IntoIterator<Item = Report>, line: Line<'a>) {
        let weighed = reports.into_iter().filter_map(|report| self.weigh(&report, line));
        let news: Vec<_> = weighed.map(|news| Told { news, line }).collect();
        self.steps.last_mut().map_or(&mut self.opening, |step| &mut step.news).extend(news);
    }

    /// Figures are heard after a deed, where their line has no such news in words. Once all is
    /// well, a figure that stays the same is no trouble.
    fn add_figures(&mut self, line: Line<'a>, gauges: &mut Gauges) {
        let Some(news) = gauges.read(line.sentence) else { return };
        let Some(step) = self.steps.last().filter(|step| step.line.number < line.number) else {
            return;
        };
        let told = self.steps.iter().rev().take(LOOK_BACK).flat_map(|step| step.news.iter().rev());
        let latest = told.take(LOOK_BACK).find(|told| told.news.is_outcome());
        let is_well = latest.is_some_and(|told| told.news.is_recovery());
        let mut in_words = step.news.iter().rev().take_while(|it| it.line.number == line.number);
        if !is_well && !in_words.any(|told| told.news.is_outcome()) {
            self.add_news([Report { news, words: 0..0 }], line);
        }
    }

    /// Some reports mean that the trouble goes on only where they come right after a fix.
    fn weigh(&self, report: &Report, line: Line<'a>) -> Option<News> {
        let follows = |sentences: usize, is_such: &dyn Fn(&Deed<'_>) -> bool| {
            self.steps.last().is_some_and(|step| {
                line.number <= step.line.number + sentences && step.deeds.iter().any(is_such)
            })
        };
        let is_try = |deed: &Deed<'_>| deed.acts_at_once() || deed.is_tentative();
        let is_remedy = |deed: &Deed<'_>| deed.is_plainly_a_fix() && deed.kind() != Kind::Vague;
        let is_subject = |deed: &Deed<'_>| deed.is_subject_of(report.words.start);
        let is_status = line.sentence.len() <= STATUS_WORDS;
        match report.news {
            News::Setback if follows(1, &is_try) => Some(News::Persists),
            News::Setback => Some(News::Trouble),
            News::Shortfall if follows(0, &is_remedy) => Some(News::Persists),
            News::Lingering if is_status && follows(1, &is_remedy) => Some(News::Persists),
            News::Negation | News::Trouble if follows(0, &is_subject) => Some(News::NoEffect),
            News::Shortfall | News::Lingering | News::Negation | News::Reassurance => None,
            news => Some(news),
        }
    }

    fn add_deed(&mut self, deed: Deed<'a>) {
        let line = deed.line;
        let is_undecided = |step: &Step<'_>| !step.news.iter().any(|t| t.news.is_outcome());
        // The text below a heading tells its deed in full.
        let is_above = |other: Line<'_>| other.is_heading && other.entry + 1 == line.entry;
        self.steps.pop_if(|step| is_above(step.line) && !line.is_heading && is_undecided(step));
        let is_bare_command = deed.mention.verb.name.is_empty() && deed.mention.command().is_some();
        match self.steps.last_mut() {
            // The entry has said in words what its command does.
            Some(step) if is_bare_command && step.line.entry == line.entry => {
                step.add_command(&deed)
            }
            Some(step) if step.line.number == line.number && is_undecided(step) => step.add(deed),
            _ => self.steps.push(Step { line, deeds: vec![deed], news: Vec::new() }),
        }
    }
}

impl<'a> Step<'a> {
    /// It only takes back a stopgap.
    pub fn stands_down(&self) -> bool {
        self.deeds.iter().all(|deed| deed.mention.verb.stands_down)
    }

    pub fn fell_short(&self) -> bool {
        self.news.iter().any(|told| told.news.is_bad()) || self.deeds.iter().any(Deed::was_thwarted)
    }

    pub fn could_be_the_fix(&self) -> bool {
        self.news.iter().any(|told| told.news.is_good())
            || self.deeds.iter().any(|deed| deed.mention.verb.undoes || deed.is_told_as_the_fix())
    }

    /// Only the command right below a deed is sure to be the one that did it.
    fn add_command(&mut self, command: &Deed<'a>) {
        let is_right_below = command.line.number == self.line.number + 1;
        if let Some(last) = self.deeds.last_mut().filter(|_| is_right_below) {
            let command = command.mention.command().map(str::to_owned);
            last.mention.by_command = last.mention.by_command.take().or(command);
        }
    }

    /// "Disabled it by setting the flag" and "cordoned and drained the node" are one deed each.
    fn add(&mut self, mut deed: Deed<'a>) {
        let Some(last) = self.deeds.last_mut() else { return self.deeds.push(deed) };
        let lead = deed.line.sentence.before_adverbs(deed.mention.verb_at);
        let is_means = deed.line.sentence.before(lead).ends_with(" by ");
        let says_nothing =
            last.target().is_empty() || last.is_vague() && last.kind() == Kind::Delivery;
        let lends_target = says_nothing && deed.kind() != Kind::Delivery;
        let is_distinct =
            !deed.is_vague() && deed.kind() != Kind::Vague && last.overlap(&deed) < 0.5;
        if lends_target || is_means && last.kind() != Kind::Remedy {
            let shares_target = last.target().is_empty()
                && last.mention.words.end + 1 == lead
                && deed.line.sentence.word(lead - 1) != ",";
            deed.begun_with = (shares_target && !is_means && deed.kind() != Kind::Vague)
                .then_some(last.mention.verb);
            *last = deed;
        } else if is_distinct && !is_means {
            self.deeds.push(deed);
        }
    }
}

/// "Deleted the failing pod" has a word of trouble, but is no news.
fn is_part_of(report: &Report, mention: &Mention) -> bool {
    mention.words.start <= report.words.start && report.words.end <= mention.words.end
}

/// "It recovered after we restarted it"
fn is_told_result_first(sentence: &Sentence<'_>, mention: &Mention) -> bool {
    let start = sentence.clause_start(mention.words.start);
    start > 1
        && matches!(sentence.word(start - 1), "after" | "once" | "when" | "despite")
        && sentence.word(start - 2).contains(char::is_alphanumeric)
        && !matches!(sentence.word(start - 2), "but" | "and")
}
