//! What speaks for and against two steps being the same, and how much.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sign {
    /// Having the same verb is not enough.
    Doubt,
    /// The cosine of the two steps' embeddings.
    Closeness,

    /// Both say only "set", "add" or "deploy".
    VagueVerbs,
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
    /// They set different values, and nothing says in which direction.
    OtherValue,

    /// How much of one target the other holds.
    Cover,
    /// How much they share.
    Shared,
    SharedObject,
    /// They share something that the symptoms do not already name.
    SharedNews,
    /// An address, an id or a version.
    SharedLabel,
    /// One's target is in the other's reason.
    SharedAside,
    /// One says nothing that the other does not.
    Contained,
    /// One names nothing in particular: "roll it back".
    Bare,
    /// One describes its target in ordinary words, which may be any name's meaning.
    Described,

    /// Two names differ in one part: `orders-db` and `users-db`.
    SiblingNames,
    /// Two phrases differ in one word: "the hub pod" and "the proxy pod".
    Substitution,
    /// They are one sentence, but for one name.
    LoneDifference,
    /// Each names another product of the same sort.
    RivalThings,
    /// One tool is given different operands.
    OtherOperand,
    /// One tool is given different values for its options.
    OtherDetail,
    /// One tool is pointed at different namespaces or hosts.
    OtherScope,
    /// One raises the memory, and the other the timeout.
    OtherSetting,
    ExtraSetting,
    /// One adds pods, and the other gives them more memory.
    CountOrSize,
    /// One says only "the pods", and the other names a part that the symptoms do not.
    UnnamedPart,
    /// One names what the symptoms do, and the other is a command aimed at another name.
    OtherAddressee,
    /// Both act on pods, and each says which.
    OtherOfKind,
    /// Two names give one service different roles: `cart-api` and `cart-db`.
    OtherRole,
    /// Each names a known part of a system that the other does not.
    OtherThing,
    /// One acts on pods, and the other on machines.
    OtherKind,
    /// One names something that is neither in the other nor in the symptoms.
    Foreign,
    /// One acts on what the symptoms speak of, and the other on something else.
    OffTopic,
    /// One acts on the place where the other acts: the host, and a service on it.
    Displaced,
    /// They share a place and no object.
    OnlyPlace,
}

impl Sign {
    /// Most are fitted by logistic regression on labelled pairs, and rounded. A few are estimates.
    pub fn weight(self) -> f32 {
        match self {
            Self::Doubt => -1.0,
            Self::Closeness => 2.2,
            Self::VagueVerbs => -0.6,
            Self::NearVerbs => -2.4,
            Self::LooseVerb => -1.3,
            Self::UnknownVerb => -1.8,
            Self::UnknownCommand => -2.9,
            Self::OtherSubcommand => -3.1,
            Self::UnlikelyVerb => -3.3,
            Self::UnrelatedVerbs => -4.8,
            Self::OtherValue => -1.6,
            Self::Cover => 0.9,
            Self::Shared => 0.2,
            Self::SharedObject => 0.4,
            Self::SharedNews => 0.7,
            Self::SharedLabel => 1.4,
            Self::SharedAside => 0.8,
            Self::Contained => 1.0,
            Self::Bare => 0.8,
            Self::Described => 1.2,
            Self::SiblingNames => -2.9,
            Self::Substitution => -0.4,
            Self::LoneDifference => -4.5,
            Self::RivalThings => -1.9,
            Self::OtherOperand => -4.1,
            Self::OtherDetail => -3.3,
            Self::OtherScope => -1.8,
            Self::OtherSetting => -2.8,
            Self::ExtraSetting => -0.6,
            Self::CountOrSize => -2.5,
            Self::UnnamedPart => -0.6,
            Self::OtherAddressee => -1.0,
            Self::OtherOfKind => -1.2,
            Self::OtherRole => -2.3,
            Self::OtherThing => -0.3,
            Self::OtherKind => -0.8,
            Self::Foreign => -0.6,
            Self::OffTopic => -0.4,
            Self::Displaced => -1.0,
            Self::OnlyPlace => -0.8,
        }
    }

    pub fn when(self, holds: bool) -> (Self, f32) {
        (self, f32::from(u8::from(holds)))
    }
}
