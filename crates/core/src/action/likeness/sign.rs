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
    /// Fitted by logistic regression on model-labelled pairs, in which a false match costs three
    /// times a miss. Every example in the vocabulary must hold, which sets the rarest signs.
    pub fn weight(self) -> f32 {
        match self {
            Self::Prior => 0.2,
            Self::Closeness => 3.0,
            Self::FollowsThrough => -1.1,
            Self::RoutineVerb => -0.4,
            Self::VagueVerbs => 0.9,
            Self::LikeVerbs => -0.2,
            Self::NearVerbs => -2.1,
            Self::LooseVerb => -0.5,
            Self::UnknownVerb => -1.3,
            Self::OtherSubcommand => -3.3,
            Self::UnlikelyVerb => -2.0,
            Self::UnrelatedVerbs => -3.8,
            Self::EvokedVerb => 1.0,
            Self::OtherDeed => -1.6,
            Self::OtherDeedVerbatim => -1.0,
            Self::OtherValue => -3.0,
            Self::SharedNews => 1.0,
            Self::SharedObject => 0.5,
            Self::SharedLabel => 1.0,
            Self::SharedAside => 0.6,
            Self::Alias => 0.8,
            Self::Described => 1.0,
            Self::Wordy => 2.3,
            Self::Mismatch => -0.8,
            Self::OtherOperand => -1.0,
            Self::LeftOut => -0.6,
            Self::SiblingNames => -2.3,
            Self::OtherName => -0.7,
            Self::OtherAddressee => -2.1,
            Self::OtherService => -2.1,
            Self::OtherObject => -0.3,
            Self::Displaced => -1.7,
            Self::OtherKind => -3.0,
            Self::OtherVersion => -2.0,
            Self::Foreign => -0.6,
            Self::ForeignPart => -1.2,
            Self::OtherSetting => -3.1,
            Self::ExtraSetting => -0.5,
            Self::SettingOfSetting => -4.0,
            Self::CountOrSize => -2.3,
            Self::ParallelMismatch => -2.7,
            Self::Substitution => -2.1,
            Self::Addition => -1.9,
            Self::OtherScope => -1.4,
            Self::OtherDetail => -3.6,
        }
    }

    pub fn when(self, holds: bool) -> (Self, f32) {
        (self, f32::from(u8::from(holds)))
    }
}
