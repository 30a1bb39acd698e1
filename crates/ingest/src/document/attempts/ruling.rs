//! An outcome, with the rule that gave it and the sentence that shows it.

use precedent_core::Outcome;

use super::account::{Line, Told};

#[derive(Debug, Clone, Copy)]
pub struct Ruling<'a> {
    pub reason: Reason,
    pub witness: Option<Line<'a>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reason {
    SaidToWork,
    SaidToHelp,
    SaidToFail,
    SaidToWorsen,
    /// The next news was of recovery.
    Recovered,
    /// Recovery followed, and then the trouble came back.
    Relapsed,
    /// The next news was that the trouble went on.
    WentOn,
    /// The trouble outlasted it, and responders tried something else.
    Superseded,
    /// It is called a fix, and no more trouble followed, though other steps did.
    PartOfFix,
    /// It is the last thing tried in an incident that ended.
    LastTried,
    /// It stands where a document tells its fix, as under "Resolution".
    ListedAsFix,
    /// It stands under a heading such as "What did not work".
    ListedAsFailure,
    NoSign,
}

/// How far a ruling can be trusted, least first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grounds {
    None,
    /// Where the deed stands among the others.
    Position,
    /// The next news of the system.
    Sequence,
    /// The document says so.
    Stated,
}

impl<'a> Ruling<'a> {
    pub fn shown_by(reason: Reason, told: Option<&Told<'a>>) -> Self {
        Self { reason, witness: told.map(|told| told.line) }
    }

    pub fn unshown(reason: Reason) -> Self {
        Self { reason, witness: None }
    }

    pub fn outcome(self) -> Outcome {
        self.meaning().0
    }

    pub fn grounds(self) -> Grounds {
        self.meaning().1
    }

    pub fn contradicts(self, other: Self) -> bool {
        let (this, other) = (self.outcome(), other.outcome());
        this.is_good() && other.is_bad() || this.is_bad() && other.is_good()
    }

    fn meaning(self) -> (Outcome, Grounds) {
        match self.reason {
            Reason::SaidToWork => (Outcome::Worked, Grounds::Stated),
            Reason::SaidToHelp => (Outcome::Helped, Grounds::Stated),
            Reason::SaidToFail | Reason::ListedAsFailure => (Outcome::Failed, Grounds::Stated),
            Reason::SaidToWorsen => (Outcome::Worsened, Grounds::Stated),
            Reason::Recovered => (Outcome::Worked, Grounds::Sequence),
            Reason::Relapsed => (Outcome::Helped, Grounds::Sequence),
            Reason::WentOn => (Outcome::Failed, Grounds::Sequence),
            Reason::Superseded => (Outcome::Failed, Grounds::Position),
            Reason::PartOfFix => (Outcome::Helped, Grounds::Position),
            Reason::LastTried | Reason::ListedAsFix => (Outcome::Worked, Grounds::Position),
            Reason::NoSign => (Outcome::Unknown, Grounds::None),
        }
    }
}
