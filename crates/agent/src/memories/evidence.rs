//! Tells the memories that answer a question from those that are merely the nearest.

use precedent_core::memories::Period;
use precedent_ingest::facts::gist;
use precedent_memory::Topic;
use precedent_memory::memories::{Cues, View};
use precedent_memory::terms::Terms;
use precedent_memory::vector::Vector;

use super::{Memories, Recall, Recalled};
use crate::Result;

/// How many of the best memories are weighed.
const WEIGHED: usize = 12;
/// The cosine that is enough alone. Each share of the question's terms lowers it.
const CLOSE: f32 = 0.4;
const ALL_TERMS: f32 = 0.3;
const RELATED: f32 = 0.25;

/// Each list is best first.
#[derive(Default)]
pub(crate) struct Evidence {
    pub answers: Vec<Recalled>,
    /// About the same person or subject, but no sure answer.
    pub related: Vec<Recalled>,
}

/// What is asked, once the names and times are taken out.
struct Gist {
    terms: Terms,
    vector: Vector,
}

impl Memories<'_> {
    pub(crate) fn evidence(&self, view: &View, question: &Recall) -> Result<Evidence> {
        let mut found = self.recall_in(view, question)?;
        let cues = question.cues(self.agent.now());
        found.retain(|memory| memory.is_lesson() || is_about(memory, &cues));
        found.truncate(WEIGHED);

        let asked = gist(&cues.text, &cues.names);
        let terms = Terms::of(&asked);
        if terms.length() == 0 || found.is_empty() {
            found.retain(|_| !cues.names.is_empty() || !cues.periods.is_empty());
            return Ok(Evidence { answers: found, related: Vec::new() });
        }
        let embedder = self.agent.memory.embedder();
        let asked = Gist { terms, vector: embedder.embed(&asked, Topic::General)? };
        let said: Vec<_> = found.iter().map(|memory| gist(&memory.text, &cues.names)).collect();
        let texts: Vec<_> = said.iter().map(String::as_str).collect();
        let vectors = embedder.embed_all(&texts, Topic::General)?;
        let mut evidence = Evidence::default();
        for (memory, said) in found.into_iter().zip(vectors) {
            if memory.is_lesson() || asked.is_met_by(&memory, &said) {
                evidence.answers.push(memory);
            } else if !cues.names.is_empty() || asked.vector.cosine(&said) >= RELATED {
                evidence.related.push(memory);
            }
        }
        Ok(evidence)
    }
}

/// Whether it names somebody whom the question names, at the time that the question names.
fn is_about(memory: &Recalled, cues: &Cues) -> bool {
    let named = Terms::of(&[&*memory.text, &memory.entities.join(" ")].join(" "));
    let is_named = |name: &String| Terms::of(name).iter().any(|(term, _)| named.count(term) > 0);
    let occurred = memory.occurred_start.zip(memory.occurred_end);
    let is_then = |period: &Period| {
        occurred.is_some_and(|(start, last)| Period::through(start, last).overlaps(*period))
            || memory.mentioned_at.is_some_and(|said| period.contains(said))
    };
    (cues.names.is_empty() || cues.names.iter().any(is_named))
        && (cues.periods.is_empty() || cues.periods.iter().any(is_then))
}

impl Gist {
    fn is_met_by(&self, memory: &Recalled, said: &Vector) -> bool {
        let own = Terms::of(&[&*memory.text, &memory.relations.join(" ")].join(" "));
        let shared = self.terms.iter().filter(|(term, _)| own.count(*term) > 0).count();
        let share = shared as f32 / self.terms.iter().len() as f32;
        share >= 1.0 || self.vector.cosine(said) >= CLOSE - ALL_TERMS * share * share
    }
}
