//! Entities on a circle, with a line between those that are named together.

use std::f64::consts::TAU;

use maud::{Markup, html};
use precedent_agent::memories::{Pair, Tally};
use precedent_core::phrase::counted;

const RADIUS: f64 = 130.0;
const LABEL_RADIUS: f64 = 146.0;
const MAX_LABEL_CHARS: usize = 15;

pub fn entities(entities: &[Tally], pairs: &[Pair], link: impl Fn(&str) -> String) -> Markup {
    // Half a step off the top keeps labels from meeting where the circle runs level.
    let point = |place: usize, radius: f64| {
        let (sine, cosine) = (TAU * (place as f64 + 0.5) / entities.len() as f64).sin_cos();
        ((radius * sine).round(), (-radius * cosine).round())
    };
    let place_of = |name: &String| {
        entities.iter().position(|it| it.name.to_lowercase() == name.to_lowercase())
    };
    let size = |facts: usize| 1.0 + (facts as f64).ln().min(5.0);
    html! {
        svg.graph viewBox="-260 -170 520 340" role="group" aria-label="Entities and their links" {
            @for Pair { names, facts } in pairs {
                @if let [Some(from), Some(to)] = names.each_ref().map(place_of) {
                    @let ((x1, y1), (x2, y2)) = (point(from, RADIUS), point(to, RADIUS));
                    path d=(format!("M{x1} {y1} Q0 0 {x2} {y2}")) stroke-width=(size(*facts)) {
                        title { (names.join(" and ")) ": " (counted(*facts, "fact")) }
                    }
                }
            }
            @for (place, Tally { name, facts, .. }) in entities.iter().enumerate() {
                @let ((x, y), (label_x, label_y)) = (point(place, RADIUS), point(place, LABEL_RADIUS));
                a href=(link(name)) {
                    title { (name) ": " (counted(*facts, "fact")) }
                    circle cx=(x) cy=(y) r=(4.0 + size(*facts)) {}
                    text x=(label_x) y=(label_y) text-anchor=(if x < 0.0 { "end" } else { "start" }) {
                        (name.chars().take(MAX_LABEL_CHARS).collect::<String>())
                        @if name.chars().count() > MAX_LABEL_CHARS { "…" }
                    }
                }
            }
        }
    }
}
