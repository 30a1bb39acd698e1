//! No sequence of operations shows one customer another's data, or changes what they see.

use std::sync::Arc;

use precedent_core::memories::{Customer, Kind};
use precedent_memory::terms::Terms;
use precedent_memory::vector::Vector;
use precedent_memory::{Embedder, Memory, Store};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use tempfile::TempDir;

use super::*;

/// Each customer's id, and a word that only their texts have.
const CUSTOMERS: [(&str, &str); 2] = [("ann", "Aberdeen"), ("ann@b", "Bordeaux")];
/// Both use the same texts, ids and tags, so that anything that can collide does.
const TEXTS: &[&str] = &[
    "I live in {}",
    "Ines moved to North {} last week",
    "Ines: Have you seen {}?\nOmar: Yes, with Acme.",
    "My order #12 from {} hasn't arrived",
    "Acme works at {} Labs",
];
const DOCUMENTS: &[&str] = &["notes", "chat"];

/// Stands in for the model, which would make the test slow and no stricter.
struct Hashing;

impl Embedder for Hashing {
    fn name(&self) -> &str {
        "hashing"
    }

    fn is_ready(&self) -> bool {
        true
    }

    fn embed(&self, text: &str, _: precedent_memory::Topic) -> precedent_memory::Result<Vector> {
        let mut values = [0.1; 16];
        Terms::of(text).iter().for_each(|(term, _)| values[term as usize % 16] += 1.0);
        Ok(Vector::quantize(&values))
    }
}

/// How a write says whose it is.
#[derive(Debug, Clone, Copy)]
enum Via {
    Token,
    Tag,
    Metadata,
    /// The customer's token, with the other customer's tag.
    Forgery,
}

#[derive(Debug, Clone)]
enum Step {
    Retain { via: Via, text: &'static str, document: &'static str, appends: bool, is_later: bool },
    Work,
    Chat(&'static str),
    Correct(u8),
    Retag(&'static str, Via),
    DeleteDocument(&'static str),
    Cancel,
    Clear,
    Forget,
}

fn step() -> impl Strategy<Value = Step> {
    let via = || select(&[Via::Token, Via::Tag, Via::Metadata, Via::Forgery][..]);
    let retain =
        (via(), select(TEXTS), select(DOCUMENTS), any::<bool>(), prop::bool::weighted(0.2));
    prop_oneof![
        12 => retain.prop_map(|(via, text, document, appends, is_later)| {
            Step::Retain { via, text, document, appends, is_later }
        }),
        2 => select(TEXTS).prop_map(Step::Chat),
        3 => (1..8u8).prop_map(Step::Correct),
        2 => (select(DOCUMENTS), via()).prop_map(|(document, via)| Step::Retag(document, via)),
        1 => select(DOCUMENTS).prop_map(Step::DeleteDocument),
        4 => select(vec![Step::Work, Step::Work, Step::Cancel, Step::Clear, Step::Forget]),
    ]
}

fn customer(who: usize) -> Customer {
    CUSTOMERS[who].0.parse().unwrap()
}

/// Many steps are refused, which is as it should be.
fn perform(agent: &Agent, who: usize, step: &Step) -> Result<()> {
    let (bank, own, word) = (BankName::default(), Reach::Customer(customer(who)), CUSTOMERS[who].1);
    let theirs = agent.memories(&bank, &own);
    let tags = |via| match via {
        Via::Tag => ["help".to_owned(), customer(who).tag()].into(),
        Via::Forgery => [customer(1 - who).tag()].into(),
        Via::Token | Via::Metadata => ["help".to_owned()].into(),
    };
    match *step {
        Step::Retain { via, text, document, appends, is_later } => {
            let named = ("user_id".to_owned(), customer(who).to_string());
            let item = Item {
                content: text.replace("{}", word),
                document: Some(document.to_owned()),
                metadata: matches!(via, Via::Metadata).then_some(named).into_iter().collect(),
                tags: tags(via),
                appends,
                ..Item::default()
            };
            let is_bound = matches!(via, Via::Token | Via::Forgery);
            let writer = if is_bound { theirs } else { agent.memories(&bank, &Reach::Bank) };
            if is_later {
                writer.retain_later(vec![item], Some(document.to_owned())).map(drop)
            } else {
                writer.retain(vec![item]).map(drop)
            }
        }
        Step::Work => agent.run_due_job(&QueuedRetains).map(drop),
        Step::Chat(text) => agent.chat(&bank, &customer(who), &text.replace("{}", word)).map(drop),
        Step::Correct(key) => {
            let text = Some(format!("I live in Upper {word}"));
            theirs.correct(&key.to_string(), Correction { text, ..Correction::default() }).map(drop)
        }
        Step::Retag(document, via) => theirs.retag(document, tags(via)),
        Step::DeleteDocument(document) => theirs.delete_document(document).map(drop),
        Step::Cancel => theirs.cancel_operation(DOCUMENTS[0]),
        Step::Clear => theirs.clear(&Kind::STORED).map(drop),
        Step::Forget => theirs.forget_customer(&customer(who)).map(drop),
    }
}

/// All that a customer's token can read, and all that the team reads under the customer's tag.
fn sight(agent: &Agent, who: usize) -> String {
    let (bank, own) = (BankName::default(), Reach::Customer(customer(who)));
    let (theirs, team) = (agent.memories(&bank, &own), agent.memories(&bank, &Reach::Bank));
    let any_of = |tag| TagFilter::Tags(["help".to_owned(), tag].into(), TagMatch::Any);
    let mut seen = format!(
        "{:?}",
        (
            theirs.totals(),
            theirs.tags("*", Page::ALL),
            theirs.operations(None, Page::ALL),
            agent.conversation(&bank, &customer(who))
        )
    );
    seen.extend((1..8).map(|key| format!("{:?}", theirs.memory(&key.to_string()))));
    seen.extend(DOCUMENTS.iter().map(|id| format!("{:?}", theirs.document(id))));
    for (reader, tags) in
        [(theirs, any_of(customer(1 - who).tag())), (team, any_of(customer(who).tag()))]
    {
        let question =
            Recall { tags: tags.clone(), ..Recall::new("Where did Ines live last week? Acme?") };
        let list = |kind| {
            reader.list(&Browse { kind, tags: tags.clone(), ..Browse::default() }, Page::ALL)
        };
        let documents = reader.documents(&tags, &DocumentSelection::default(), Page::ALL);
        let entities = (reader.entities(&tags, Page::ALL), reader.entity_pairs(&tags, 100));
        let answers = (reader.recall(&question).unwrap(), reader.reflect(&question).unwrap());
        seen += &format!(
            "{:?}",
            (answers, list(None), list(Some(Kind::Observation)), documents, entities)
        );
    }
    seen
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn customers_never_meet(steps in prop::collection::vec((0..2usize, step()), 4..20)) {
        let folder = TempDir::new().unwrap();
        let store = Store::open(folder.path().join("db").to_str().unwrap()).unwrap();
        let agent = Agent::new(Memory::new(store, Arc::new(Hashing)));
        agent.memory.bank_or_create(&BankName::default()).unwrap();
        let mut before = [sight(&agent, 0), sight(&agent, 1)];
        for (who, step) in &steps {
            let outcome = perform(&agent, *who, step);
            prop_assert!(!matches!(outcome, Err(Error::Memory(_))), "{outcome:?}");
            let after = [sight(&agent, 0), sight(&agent, 1)];
            for (reader, seen) in after.iter().enumerate() {
                prop_assert!(!seen.contains(CUSTOMERS[1 - reader].1), "{seen}");
                prop_assert!(!seen.contains("Err(Memory"), "{seen}");
            }
            match step {
                // The job may be either customer's.
                Step::Work => {}
                _ => prop_assert_eq!(&after[1 - who], &before[1 - who]),
            }
            if matches!(step, Step::Chat(_) | Step::Forget) {
                prop_assert_eq!(after[*who].contains(CUSTOMERS[*who].1), matches!(step, Step::Chat(_)));
            }
            before = after;
        }
    }
}
