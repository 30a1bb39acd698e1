//! What speaks for and against two steps being the same, and how much.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sign {
    /// Where the sum starts.
    Prior,
    /// The cosine of the two steps' embeddings.
    Closeness,

    /// Both say only "set", "add" or "deploy".
    VagueVerbs,
    /// Stopping a job is usually cancelling it.
    LikeVerbs,
    /// Reloading is near to restarting.
    NearVerbs,
    /// One verb is vague, and could come to the other.
    LooseVerb,
    UnknownVerb,
    /// A command whose verb is unknown is seldom slang for a known one.
    UnknownCommand,
    /// One tool is called with subcommands that are not the same verb.
    OtherSubcommand,
    /// One verb is vague, and does not usually come to the other.
    UnlikelyVerb,
    UnrelatedVerbs,
    /// One's verb is among the other's words: "shrink it with a *defrag*".
    EvokedVerb,
    /// They set different values, and nothing says in which direction.
    OtherValue,

    /// They share something that the symptoms do not already name.
    SharedNews,
    /// An address, an id or a version.
    SharedLabel,
    /// One's target is in the other's reason.
    SharedAside,
    /// The proposal has another name for a part: "the log shipper" for Fluentd.
    Alias,
    /// Each has words of its own that the symptoms do not place, and these may mean one thing.
    Described,
    /// A long proposal that holds much of the target: an odd word in it tells little.
    Wordy,
    /// As `Wordy`, for a command.
    LongCommand,

    /// Each says something that the other does not.
    Mismatch,
    /// Two names differ in one part: `orders-db` and `users-db`.
    SiblingNames,
    /// Each has a name that the other does not.
    OtherName,
    /// The earlier step acts on what the symptoms speak of, and the proposal on a new name.
    OtherAddressee,
    /// The earlier step names the troubled service, and the proposal something new.
    OtherService,
    /// Nothing that the proposal acts on is in the earlier step.
    OtherObject,
    /// One acts on the place where the other acts: the host, and a service on it.
    Displaced,
    OtherVersion,
    /// One names something that is neither in the other nor in the symptoms.
    Foreign,
    /// The proposal acts on a known part of a system that nobody has mentioned.
    ForeignPart,

    /// One raises the memory, and the other the timeout.
    OtherSetting,
    ExtraSetting,
    /// One adds pods, and the other gives them more memory.
    CountOrSize,

    /// With the same verb, a new word stands in the place of another.
    Substitution,
    /// With the same verb, the proposal adds a word that the symptoms do not place.
    Addition,
    /// One tool is pointed at different namespaces or hosts.
    OtherScope,
    /// One tool is given different values for its options.
    OtherDetail,
}

impl Sign {
    /// Fitted by logistic regression on model-labelled pairs. `UnrelatedVerbs`, `CountOrSize` and
    /// `Displaced` are then made stricter, so that a long shared target cannot outweigh them.
    pub fn weight(self) -> f32 {
        match self {
            Self::Prior => 0.4,
            Self::Closeness => 2.8,
            Self::VagueVerbs => -0.2,
            Self::LikeVerbs => -0.8,
            Self::NearVerbs => -2.9,
            Self::LooseVerb => -1.3,
            Self::UnknownVerb => -1.8,
            Self::UnknownCommand => -1.7,
            Self::OtherSubcommand => -3.9,
            Self::UnlikelyVerb => -3.4,
            Self::UnrelatedVerbs => -5.3,
            Self::EvokedVerb => 0.8,
            Self::OtherValue => -3.8,
            Self::SharedNews => 0.3,
            Self::SharedLabel => 1.3,
            Self::SharedAside => 0.6,
            Self::Alias => 1.0,
            Self::Described => 0.7,
            Self::Wordy => 3.7,
            Self::LongCommand => 2.3,
            Self::Mismatch => -0.9,
            Self::SiblingNames => -2.1,
            Self::OtherName => -0.8,
            Self::OtherAddressee => -1.8,
            Self::OtherService => -1.8,
            Self::OtherObject => -0.6,
            Self::Displaced => -2.2,
            Self::OtherVersion => -1.8,
            Self::Foreign => -0.6,
            Self::ForeignPart => -1.2,
            Self::OtherSetting => -3.6,
            Self::ExtraSetting => -0.7,
            Self::CountOrSize => -3.0,
            Self::Substitution => -3.3,
            Self::Addition => -1.4,
            Self::OtherScope => -1.2,
            Self::OtherDetail => -3.8,
        }
    }

    pub fn when(self, holds: bool) -> (Self, f32) {
        (self, f32::from(u8::from(holds)))
    }
}
