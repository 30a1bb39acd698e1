//! Leaves out a PDF's headers and footers, which would break into its timeline.

use std::collections::HashMap;
use std::ops::Range;

use super::Line;

/// In points. The body of a page usually starts an inch, 72 points, from its edge.
const MARGIN: f64 = 64.0;

pub struct Page {
    /// The heights of its bottom and its top.
    pub extent: Range<f64>,
    pub lines: Vec<Line>,
}

impl Page {
    /// Tells whether a line is in a margin. Only the outermost count, since a body may reach there.
    fn margins(&self) -> impl Fn(&Line) -> bool + use<> {
        let heights = || self.lines.iter().map(|line| line.y);
        let lowest = heights().fold(self.extent.start + MARGIN, f64::min);
        let highest = heights().fold(self.extent.end - MARGIN, f64::max);
        move |line| line.y < lowest + 1.0 || line.y > highest - 1.0
    }
}

/// A line in a margin is left out if it recurs there, or is set smaller than the body.
pub fn body(pages: Vec<Page>, body_size: f64) -> Vec<Line> {
    let mut printings = HashMap::<_, usize>::new();
    for page in &pages {
        let is_in_margin = page.margins();
        for line in page.lines.iter().filter(|line| is_in_margin(line)) {
            *printings.entry(imprint(line)).or_default() += 1;
        }
    }
    let is_running = |line: &Line| printings[&imprint(line)] > 1 || line.size.round() < body_size;
    let body_of = |page: Page| {
        let (is_in_margin, middle) = (page.margins(), page.extent.start.midpoint(page.extent.end));
        let mut lines = page.lines;
        lines.retain(|line| !(is_in_margin(line) && is_running(line)));
        // A footer that is drawn before its page would pass for the title.
        lines.sort_by_key(|line| is_in_margin(line) && line.y < middle);
        lines
    };
    pages.into_iter().flat_map(body_of).collect()
}

/// Its height on the page, and its words without the page's number.
fn imprint(line: &Line) -> (i64, String) {
    (line.y.round() as i64, line.text.replace(char::is_numeric, ""))
}

#[cfg(test)]
mod tests {
    use super::{Line, Page, body};

    fn kept(pages: &[&[(u16, &str)]], body_size: f64) -> Vec<String> {
        let line = |&(y, text): &(u16, &str)| Line {
            text: text.to_owned(),
            size: 10.0,
            y: y.into(),
            end_x: 0.0,
        };
        let page = |all: &&[_]| Page { extent: 0.0..800.0, lines: all.iter().map(line).collect() };
        body(pages.iter().map(page).collect(), body_size).into_iter().map(|it| it.text).collect()
    }

    #[test]
    fn what_recurs_in_the_margins_is_left_out() {
        let first = [(30, "Internal, page 1"), (780, "Acme"), (700, "Outage")];
        let second = [(30, "Internal, page 2"), (780, "Acme"), (700, "End")];
        assert_eq!(kept(&[&first, &second], 10.0), ["Outage", "End"]);
    }

    #[test]
    fn what_recurs_in_the_body_stays() {
        let page = [(700, "Attempt"), (600, "No change")];
        assert_eq!(kept(&[&page, &page], 10.0), ["Attempt", "No change"].repeat(2));
    }

    #[test]
    fn the_footer_of_a_single_page_comes_last_or_if_small_not_at_all() {
        let page = [(30, "Page 1"), (700, "Outage")];
        assert_eq!(kept(&[&page], 10.0), ["Outage", "Page 1"]);
        assert_eq!(kept(&[&page], 11.0), ["Outage"]);
    }
}
