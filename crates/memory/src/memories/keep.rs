//! Writes facts. Embedding comes first, outside the transaction, so that no writer waits for it.

use jiff::{SignedDuration, Timestamp};
use precedent_core::memories::{Fact, FactKey, Origin, Place, Statement};

use crate::embed::without_noise;
use crate::entry::{Kind, Passage};
use crate::reindex::Indexed;
use crate::store::{Connection, documents, facts};
use crate::terms::Terms;
use crate::vector::Vector;
use crate::{Bank, Memory, Result};

/// After a longer silence, a new conversation begins.
const LONGEST_PAUSE: SignedDuration = SignedDuration::from_mins(30);

/// A text, with what was read from it.
#[derive(Debug, Clone)]
pub struct Draft {
    pub text: String,
    pub origin: Origin,
    pub statements: Vec<Statement>,
}

/// A draft that is ready to be kept.
pub struct Embedded {
    draft: Draft,
    passages: Vec<Passage>,
}

/// A changed fact that is ready to be kept.
pub struct Rewritten(Fact, Passage);

impl Memory {
    pub fn embed_drafts(&self, bank: &Bank, drafts: Vec<Draft>) -> Result<Vec<Embedded>> {
        let all = drafts
            .iter()
            .flat_map(|draft| draft.statements.iter().map(|statement| (statement, &draft.origin)));
        let mut passages = self.passages(bank, &all.collect::<Vec<_>>())?.into_iter();
        let embedded = |draft: Draft| Embedded {
            passages: passages.by_ref().take(draft.statements.len()).collect(),
            draft,
        };
        Ok(drafts.into_iter().map(embedded).collect())
    }

    pub fn embed_changed(&self, bank: &Bank, facts: Vec<Fact>) -> Result<Vec<Rewritten>> {
        let all: Vec<_> = facts.iter().map(|fact| (&fact.statement, &fact.origin)).collect();
        let passages = self.passages(bank, &all)?;
        Ok(facts
            .into_iter()
            .zip(passages)
            .map(|(fact, passage)| Rewritten(fact, passage))
            .collect())
    }

    /// The speaker is left out of the vector, where a name would drown a short remark.
    fn passages(&self, bank: &Bank, facts: &[(&Statement, &Origin)]) -> Result<Vec<Passage>> {
        let texts: Vec<_> = facts.iter().map(|(said, _)| without_noise(said.words())).collect();
        let texts: Vec<_> = texts.iter().map(String::as_str).collect();
        let vectors = self.embedder_for(bank, Kind::Memories)?.embed_all(&texts)?;
        let paired = facts.iter().zip(vectors);
        Ok(paired.map(|((said, origin), vector)| passage(said, origin, Some(vector))).collect())
    }
}

fn passage(statement: &Statement, origin: &Origin, vector: Option<Vector>) -> Passage {
    Passage { role: 0, terms: keywords(statement, origin), vector }
}

/// A fact is found by its own words, and by what its text leaves unsaid: "moved to" is "lives in".
fn keywords(statement: &Statement, origin: &Origin) -> Terms {
    let relations = statement.claims.iter().map(|claim| &claim.relation);
    let others = statement.entities.iter().chain(relations).chain(&origin.context);
    let unsaid = others.filter(|words| !statement.text.contains(*words)).map(String::as_str);
    Terms::of(&unsaid.chain([&*statement.text]).collect::<Vec<_>>().join("\n"))
}

impl Embedded {
    pub fn origin(&self) -> &Origin {
        &self.draft.origin
    }

    /// Adds it to the end of its document, and returns the keys of its facts.
    pub fn keep(self, db: &dyn Connection, bank: &Bank, now: Timestamp) -> Result<Vec<FactKey>> {
        let Draft { text, origin, statements } = self.draft;
        let document = documents::append(db, bank, &origin, &text, now)?;
        let is_spoken = statements.first().is_some_and(|first| first.speaker.is_some());
        let is_threaded = is_spoken || statements.len() > 1;
        let mut last = if is_spoken { turn_before(db, bank, &origin)? } else { None };

        let mut keys = Vec::new();
        for (statement, passage) in statements.into_iter().zip(self.passages) {
            let place = last.map(|last| last.shifted(1));
            let mut fact =
                Fact { key: 0, statement, origin: origin.clone(), place, invalidated: None };
            fact.key = facts::add(db, bank, document, &fact)?;
            facts::index(db, bank, &fact, passage)?;
            last = match place {
                None if is_threaded => Some(facts::start_thread(db, fact.key)?),
                place => place,
            };
            keys.push(fact.key);
        }
        Ok(keys)
    }
}

/// The end of the conversation that a new turn continues, if it continues one.
fn turn_before(db: &dyn Connection, bank: &Bank, origin: &Origin) -> Result<Option<Place>> {
    let is_continued = |last: &Fact| {
        let pause = match (last.origin.mentioned_at, origin.mentioned_at) {
            (Some(then), Some(now)) => now.duration_since(then).abs(),
            (None, None) => SignedDuration::ZERO,
            _ => SignedDuration::MAX,
        };
        last.statement.speaker.is_some()
            && last.origin.tags == origin.tags
            && pause <= LONGEST_PAUSE
    };
    let latest = facts::latest(db, bank, origin.owner.as_ref())?;
    Ok(latest.filter(is_continued).and_then(|last| last.place))
}

impl Rewritten {
    /// A fact that was deleted meanwhile stays deleted.
    pub fn keep(self, db: &dyn Connection, bank: &Bank) -> Result<()> {
        let Self(fact, passage) = self;
        if facts::overwrite(db, bank, &fact)? {
            facts::index(db, bank, &fact, passage)?;
        }
        Ok(())
    }
}

impl Indexed for Fact {
    const KIND: Kind = Kind::Memories;

    fn following(
        db: &dyn Connection,
        bank: &Bank,
        after: FactKey,
        limit: usize,
    ) -> Result<Vec<(FactKey, Self)>> {
        let found = facts::following(db, bank, after, limit)?;
        Ok(found.into_iter().map(|fact| (fact.key, fact)).collect())
    }

    fn texts_to_embed(&self) -> Vec<String> {
        vec![without_noise(self.statement.words())]
    }

    fn index(
        self,
        _: &Memory,
        db: &dyn Connection,
        bank: &Bank,
        mut vectors: Vec<Vector>,
    ) -> Result<()> {
        let passage = passage(&self.statement, &self.origin, vectors.pop());
        Rewritten(self, passage).keep(db, bank)
    }
}
