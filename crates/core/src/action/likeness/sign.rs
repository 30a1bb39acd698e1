//! What speaks for and against two steps being the same, and how much.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sign {
    /// Where the sum starts.
    Prior,
    /// How close the embeddings of their wordings are.
    Closeness,
    /// The proposal's step only puts another into effect.
    FollowsThrough,

    /// The verb that they share is tried on everything.
    RoutineVerb,
    /// Both say only "set", "add" or "deploy".
    VagueVerbs,
    /// Stopping a job is usually cancelling it.
    LikeVerbs,
    /// Reloading is near to restarting.
    NearVerbs,
    /// One verb is vague, and could come to the other.
    LooseVerb,
    UnknownVerb,
    /// One tool is called with subcommands that are not the same verb.
    OtherSubcommand,
    /// One verb is vague, and does not usually come to the other.
    UnlikelyVerb,
    UnrelatedVerbs,
    /// One's verb is among the other's words: "shrink it with a *defrag*".
    EvokedVerb,
    /// With another verb, the proposal names little that the earlier step does not.
    OtherDeed,
    /// With another verb, the proposal repeats the earlier step's target word for word.
    OtherDeedVerbatim,
    /// They set different values, and nothing says in which direction.
    OtherValue,

    /// They share things that the symptoms do not already name.
    SharedNews,
    /// Something is the object of both.
    SharedObject,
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

    /// Each says something that the other does not.
    Mismatch,
    /// As `Mismatch`, where the proposal is a command, which has no words to spare.
    OtherOperand,
    /// The proposal leaves out what the earlier step names.
    LeftOut,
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
    /// One acts on machines, and the other on what runs on them.
    OtherKind,
    OtherVersion,
    /// One names something that is neither in the other nor in the symptoms.
    Foreign,
    /// The proposal acts on a known part of a system that nobody has mentioned.
    ForeignPart,

    /// One raises the memory, and the other the timeout.
    OtherSetting,
    ExtraSetting,
    /// One raises the pool, and the other the pool's timeout.
    SettingOfSetting,
    /// One adds pods, and the other gives them more memory.
    CountOrSize,

    /// With the same verb, each says something that the other does not.
    ParallelMismatch,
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
    /// Fitted by logistic regression on model-labelled pairs, in which a false match costs more
    /// than a miss. `Described` is held down, so that a shared verb alone makes no repeat.
    /// `FollowsThrough`, `Displaced`, `OtherKind`, `OtherVersion`, `CountOrSize`,
    /// `SettingOfSetting` and `OtherScope` are in too few pairs to fit, and are set beforehand.
    pub fn weight(self) -> f32 {
        match self {
            Self::Prior => 0.5,
            Self::Closeness => 3.8,
            Self::FollowsThrough => -1.0,
            Self::RoutineVerb => -0.7,
            Self::VagueVerbs => 0.8,
            Self::LikeVerbs => -0.4,
            Self::NearVerbs => -2.1,
            Self::LooseVerb => -0.5,
            Self::UnknownVerb => -0.8,
            Self::OtherSubcommand => -3.0,
            Self::UnlikelyVerb => -2.0,
            Self::UnrelatedVerbs => -3.6,
            Self::EvokedVerb => 1.1,
            Self::OtherDeed => -1.5,
            Self::OtherDeedVerbatim => -1.1,
            Self::OtherValue => -2.5,
            Self::SharedNews => 1.4,
            Self::SharedObject => 0.3,
            Self::SharedLabel => 0.9,
            Self::SharedAside => 0.7,
            Self::Alias => 0.8,
            Self::Described => 0.4,
            Self::Wordy => 2.3,
            Self::Mismatch => -0.7,
            Self::OtherOperand => -0.5,
            Self::LeftOut => -0.7,
            Self::SiblingNames => -1.8,
            Self::OtherName => -0.6,
            Self::OtherAddressee => -1.5,
            Self::OtherService => -2.1,
            Self::OtherObject => -0.4,
            Self::Displaced => -2.2,
            Self::OtherKind => -3.0,
            Self::OtherVersion => -1.8,
            Self::Foreign => -0.5,
            Self::ForeignPart => -1.0,
            Self::OtherSetting => -2.8,
            Self::ExtraSetting => -0.6,
            Self::SettingOfSetting => -4.5,
            Self::CountOrSize => -2.5,
            Self::ParallelMismatch => -2.1,
            Self::Substitution => -1.5,
            Self::Addition => -1.3,
            Self::OtherScope => -1.2,
            Self::OtherDetail => -3.3,
        }
    }

    pub fn when(self, holds: bool) -> (Self, f32) {
        (self, f32::from(u8::from(holds)))
    }
}
