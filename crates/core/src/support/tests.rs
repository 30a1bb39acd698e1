use jiff::Timestamp;

use super::guide::GUIDE;
use super::*;

/// A customer who writes once a day.
#[derive(Default)]
struct Chat {
    casebook: Casebook,
    knowledge: Knowledge,
    day: i64,
}

impl Chat {
    fn after(messages: &[&str]) -> Self {
        let mut chat = Self::default();
        for message in messages {
            chat.say(message);
        }
        chat
    }

    fn say(&mut self, message: &str) -> String {
        self.day += 1;
        let news = self.casebook.hear(message, Timestamp::from_second(self.day * 86_400).ok());
        let reply = self.casebook.reply(news, &self.knowledge);
        self.casebook.note(&reply);
        reply.text
    }

    fn open(&self) -> Vec<String> {
        self.casebook.open_matters().map(Matter::name).collect()
    }
}

const LATE: &str = "My order #5120 hasn't arrived";

#[test]
fn every_topic_names_known_steps_and_each_step_matches_its_own_advice() {
    for id in GUIDE.topics.iter().flat_map(|topic| &topic.steps) {
        let step = GUIDE.steps.iter().find(|step| step.id == *id).unwrap();
        assert!(clause::Clause::whole(&step.advice).has(&step.cues), "{id}");
    }
}

#[test]
fn trouble_is_heard_in_many_wordings() {
    for message in [
        LATE,
        "order 5120 still hasnt shown up",
        "Where is order #5120?",
        "I placed order no. 5120 two weeks ago and I never got it.",
        "The tracking says delivered, but I haven’t received order #5120",
    ] {
        assert_eq!(Chat::after(&[message]).open(), ["the delivery of order #5120"], "{message}");
    }
    for calm in ["Hi!", "No problem, thanks", "I can't wait to get order #5120", "My name is Ines"]
    {
        assert_eq!(Chat::after(&[calm]).open(), [""; 0], "{calm}");
    }
}

#[test]
fn good_news_settles_a_matter() {
    for news in [
        "It arrived yesterday, thanks!",
        "Order #5120 finally came",
        "never mind",
        "I got the parcel",
        "That's sorted now",
        "The problem with order 5120 is resolved",
    ] {
        let mut chat = Chat::after(&[LATE, news]);
        assert!(!chat.say("Hello again").contains("5120"), "{news}");
    }
    assert_eq!(Chat::after(&[LATE, "Hi", "Yes, thanks"]).open(), [""; 0]);
}

#[test]
fn hopes_questions_and_other_news_settle_nothing() {
    for message in [
        "I hope it gets sorted",
        "Has it arrived?",
        "It says it was delivered",
        "Order #77 arrived",
        "My wifi is working again",
        "My sister arrived from Leeds today",
        "Got it, thanks",
        "It isn't resolved",
    ] {
        assert_eq!(Chat::after(&[LATE, message]).open().len(), 1, "{message}");
    }
}

#[test]
fn matters_are_settled_one_by_one() {
    let mut chat = Chat::after(&["Orders #11 and #12 are late", "I can't log in", "#11 came"]);
    assert_eq!(chat.open(), ["the trouble with signing in", "the delivery of #12"]);
    chat.say("#12 arrived, but it's broken");
    assert_eq!(chat.open(), ["the problem with the item in #12", "the trouble with signing in"]);
}

#[test]
fn the_order_number_is_asked_for_only_until_it_is_known() {
    let mut chat = Chat::default();
    assert!(chat.say("My parcel is late").ends_with("What is the order number?"));
    for message in ["It's 88213", "My parcel is still missing"] {
        let reply = chat.say(message);
        assert!(reply.contains("#88213") && !reply.contains("number"), "{reply}");
    }
    assert!(Chat::after(&["I placed order A-204"]).say("My parcel is late").contains("#A-204"));
}

#[test]
fn what_failed_is_never_offered_again() {
    let mut chat = Chat::default();
    let first = chat.say("My wifi keeps dropping. I already rebooted the router.");
    assert!(first.contains("cable"), "{first}");
    assert!(chat.say("That didn't help").contains("another device"));
    assert!(chat.say("I tried that too").contains("needs a person"));
    chat.say("It works now");
    assert!(chat.say("The app crashes").contains("updating"));
}

#[test]
fn help_that_repeats_a_failure_is_passed_over() {
    let mut chat = Chat::default();
    chat.knowledge.articles =
        ["Clean the lint filter.", "Straighten the vent hose."].map(String::from).into();
    assert!(chat.say("My dryer is slow. I tried cleaning the filter.").contains("vent hose"));
    assert!(chat.say("No luck").contains("needs a person"));
}

#[test]
fn a_rewording_may_change_only_the_tone() {
    let mut chat = Chat::default();
    let draft = chat.say(LATE);
    let kind = "I'm so sorry that order #5120 is late. Please have a look at the tracking link.";
    assert!(chat.casebook.allows(&draft, kind));
    for addition in [
        "I've chased the warehouse.",
        "A refund has been issued.",
        "It should arrive in 2 days.",
        "What is your address?",
        "Please send me your order number.",
        "Also ask the courier.",
    ] {
        assert!(!chat.casebook.allows(&draft, &format!("{kind} {addition}")), "{addition}");
    }
    assert!(!chat.casebook.allows(&draft, "Sorry! Please check the tracking link."));
}
