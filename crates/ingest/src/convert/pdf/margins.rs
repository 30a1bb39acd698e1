//! Leaves out a PDF's running headers and footers, which would break into its timeline.

use std::collections::HashMap;

use super::Line;

/// Its height on the page, and its words without the page's number.
type Imprint = (i64, String);

pub fn without_running_lines(pages: Vec<Vec<Line>>) -> Vec<Line> {
    let mut printings = HashMap::<Imprint, usize>::new();
    for page in &pages {
        let edges = edges(page);
        for line in page.iter().filter(|line| edges.contains(&height(line))) {
            *printings.entry(imprint(line)).or_default() += 1;
        }
    }
    let is_running = |line: &Line| printings.get(&imprint(line)).is_some_and(|count| *count > 1);
    pages.into_iter().flat_map(footer_last).filter(|line| !is_running(line)).collect()
}

/// A footer that is drawn before its page would pass for the title.
fn footer_last(mut page: Vec<Line>) -> Vec<Line> {
    let [bottom, _] = edges(&page);
    page.sort_by_key(|line| height(line) == bottom);
    page
}

/// The heights of the lowest line and of the highest.
fn edges(page: &[Line]) -> [i64; 2] {
    let heights = || page.iter().map(height);
    [heights().min(), heights().max()].map(Option::unwrap_or_default)
}

fn height(line: &Line) -> i64 {
    line.y.round() as i64
}

fn imprint(line: &Line) -> Imprint {
    (height(line), line.text.replace(char::is_numeric, ""))
}

#[cfg(test)]
mod tests {
    use super::{Line, without_running_lines};

    fn kept(pages: &[&[(u16, &str)]]) -> Vec<String> {
        let line = |&(y, text): &(u16, &str)| Line {
            text: text.to_owned(),
            size: 10.0,
            y: y.into(),
            end_x: 0.0,
        };
        let pages = pages.iter().map(|page| page.iter().map(line).collect()).collect();
        without_running_lines(pages).into_iter().map(|line| line.text).collect()
    }

    #[test]
    fn what_recurs_at_the_edge_of_each_page_is_left_out() {
        let first = [(30, "Internal, page 1"), (780, "Acme"), (700, "Outage"), (600, "No change")];
        let second = [(30, "Internal, page 2"), (780, "Acme"), (600, "No change"), (90, "End")];
        assert_eq!(kept(&[&first, &second]), ["Outage", "No change", "No change", "End"]);
    }

    #[test]
    fn the_footer_of_a_single_page_comes_last() {
        assert_eq!(kept(&[&[(30, "Page 1"), (700, "Outage")]]), ["Outage", "Page 1"]);
    }
}
