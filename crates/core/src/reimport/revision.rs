//! Tells an edit of a stored incident from another incident that resembles it.

use super::{overlap, words};
use crate::{Attempt, Field, Incident, service};

/// How much of a text must survive an edit for it to be the same account.
const REVISION_OVERLAP: f32 = 0.6;

impl Incident {
    /// Whether this is an edit of `stored`, given that the two share a clue.
    pub fn is_revision_of(&self, stored: &Self) -> bool {
        let has_own_id = !self.id.is_empty() && self.document().is_none();
        // A bare name, as an upload or a pipe gives, can be any file's.
        let is_same_file = self.source == stored.source
            && self.source.as_ref().is_some_and(|path| path.contains(['/', '\\']));
        self.resembles(stored) && (has_own_id || is_same_file || self.tells_same_story(stored))
    }

    fn resembles(&self, stored: &Self) -> bool {
        let same_title = self.title.is_some() && self.title == stored.title;
        let Some((ours, theirs)) = self.document().zip(stored.text.as_deref()) else {
            let same_complaint = overlap(self.complaint(), stored.complaint()) >= REVISION_OVERLAP;
            return self.services_agree(stored) && (same_title || same_complaint);
        };
        let same_day = self.day().is_some() && self.day() == stored.day();
        let dates_agree = same_day || self.day().is_none() || stored.day().is_none();
        let kept = overlap(ours, theirs);
        // Two accounts on one template overlap too, so more than the text must agree.
        kept >= REVISION_OVERLAP && same_title && dates_agree
            || kept >= f32::midpoint(REVISION_OVERLAP, 1.0) && (same_title || same_day)
    }

    /// One alert can fire twice in a day, and give two accounts with one title on one template.
    /// An edit leaves most parts of an account standing, where another incident replaces them.
    fn tells_same_story(&self, stored: &Self) -> bool {
        let retried = self.share_of_same_attempts(stored);
        if !self.services_agree(stored) || self.is_apart_in_time(stored) || retried == Some(0.0) {
            return false;
        }
        let stands = |field, ours: &Option<String>, theirs: &Option<String>| {
            let (ours, theirs) = ours.as_ref().zip(stored.as_read(field, theirs))?;
            Some(overlap(ours, theirs) >= REVISION_OVERLAP)
        };
        let parts = [
            stands(Field::Symptoms, &self.symptoms, &stored.symptoms),
            stands(Field::RootCause, &self.root_cause, &stored.root_cause),
            retried.map(|share| share == 1.0),
        ];
        let count = |stands| parts.iter().filter(|part| **part == Some(stands)).count();
        count(false) == 0 || count(true) > count(false)
    }

    fn services_agree(&self, stored: &Self) -> bool {
        let services = self.service.as_ref().zip(stored.as_read(Field::Service, &stored.service));
        services.is_none_or(|(ours, theirs)| service::is_same(ours, theirs))
    }

    fn is_apart_in_time(&self, stored: &Self) -> bool {
        let ended_before = |a: &Self, b: &Self| {
            a.resolved_at.zip(b.started_at).is_some_and(|(end, start)| end < start)
        };
        stored.as_read(Field::StartedAt, &stored.started_at).is_some()
            && (ended_before(self, stored) || ended_before(stored, self))
    }

    /// The share of the shorter list of attempts that the other has too, if they can be compared.
    fn share_of_same_attempts(&self, stored: &Self) -> Option<f32> {
        let known = stored.attempts.iter().chain(&stored.dismissed);
        let known: Vec<_> = known.filter(|old| old.author.is_none()).collect();
        let is_known = |new: &&Attempt| {
            let verb = words(&new.action).next();
            let is_retold = |old: &Attempt| old.at == new.at && words(&old.action).next() == verb;
            known.iter().any(|old| old.id == new.id || is_retold(old))
        };
        let fewest = known.len().min(self.attempts.len());
        let shared = self.attempts.iter().filter(is_known).take(fewest).count();
        (fewest > 0 && self.read_by == stored.read_by).then(|| shared as f32 / fewest as f32)
    }

    /// The value of `field`, unless a person has set it and it no longer says what its source did.
    fn as_read<'a, T>(&self, field: Field, value: &'a Option<T>) -> Option<&'a T> {
        value.as_ref().filter(|_| !self.edited.contains(&field))
    }
}

#[cfg(test)]
mod tests {
    use jiff::Timestamp;

    use crate::{Attempt, Field, Incident, Outcome};

    fn at(clock: &str) -> Option<Timestamp> {
        format!("2026-03-04T{clock}Z").parse().ok()
    }

    /// The template is most of the text, so only the parts that were read tell two apart.
    fn account(file: &str, change: impl Fn(&mut Incident)) -> Incident {
        let mut incident = Incident {
            id: file.to_owned(),
            source: Some(format!("/reports/{file}.md")),
            title: Some("Mail is delayed".into()),
            service: Some("mail".into()),
            started_at: at("09:00"),
            resolved_at: at("10:00"),
            symptoms: Some("Messages waited in the outbound queue for an hour".into()),
            root_cause: Some("The relay lost its DNS resolver".into()),
            attempts: vec![
                Attempt::new("Restart the relay", Outcome::Failed),
                Attempt::new("Switch the resolver", Outcome::Worked),
            ],
            text: Some("Fill in each section of this report within two working days".into()),
            ..Incident::default()
        };
        change(&mut incident);
        incident.sanitize();
        incident
    }

    fn is_edit(file: &str, change: impl Fn(&mut Incident)) -> bool {
        account(file, change).is_revision_of(&account("first", |_| ()))
    }

    #[test]
    fn another_file_with_another_story_is_another_incident() {
        let stories: [fn(&mut Incident); 4] = [
            |it| it.service = Some("newsletter".into()),
            |it| (it.started_at, it.resolved_at) = (at("17:00"), at("18:00")),
            |it| it.attempts = vec![Attempt::new("Flush the queue", Outcome::Worked)],
            |it| {
                it.root_cause = Some("A provider throttled us".into());
                it.attempts[1].action = "Use the second provider".into();
            },
        ];
        for (number, story) in stories.into_iter().enumerate() {
            assert!(!is_edit("second", story), "{number}");
            assert!(is_edit("first", story), "{number}");
        }
    }

    #[test]
    fn a_renamed_file_with_one_part_rewritten_or_added_to_is_an_edit() {
        assert!(is_edit("final", |it| it.root_cause = Some("A firewall rule".into())));
        assert!(is_edit("final", |it| it.attempts[1].action = "Replace the resolver".into()));
        assert!(is_edit("final", |it| {
            it.started_at = at("08:30");
            it.attempts.insert(0, Attempt::new("Flush the queue", Outcome::Failed));
        }));
    }

    #[test]
    fn what_a_person_corrected_does_not_make_the_source_another_incident() {
        let record = |it: &mut Incident| it.text = None;
        let mut stored = account("MAIL-7", record);
        stored.service = Some("relay".into());
        assert!(!account("MAIL-7", record).is_revision_of(&stored));
        stored.edited.insert(Field::Service);
        assert!(account("MAIL-7", record).is_revision_of(&stored));
    }
}
