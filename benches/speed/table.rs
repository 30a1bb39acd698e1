//! Takes the measurements, and lays them out as Markdown.

use std::fmt;
use std::time::Instant;

use anyhow::{Context, Result};

#[derive(Default)]
pub struct Table {
    columns: Vec<String>,
    rows: Vec<(String, Vec<String>)>,
}

impl Table {
    pub fn column(&mut self, heading: &str) {
        self.columns.push(heading.to_owned());
    }

    /// The median of `runs` runs, each given its number.
    pub fn time<T>(
        &mut self,
        name: &str,
        runs: usize,
        mut work: impl FnMut(usize) -> Result<T>,
    ) -> Result<()> {
        let mut times = Vec::new();
        for run in 0..runs {
            let start = Instant::now();
            work(run).with_context(|| name.to_owned())?;
            times.push(start.elapsed());
        }
        times.sort();
        self.put(name, format!("{:.1?}", times[runs / 2]));
        Ok(())
    }

    /// Absent where the system does not report it.
    pub fn memory(&mut self, name: &str, kilobytes: Option<u64>) {
        self.put(
            name,
            kilobytes.map_or("unknown".to_owned(), |size| format!("{} MB", size / 1024)),
        );
    }

    fn put(&mut self, name: &str, figure: String) {
        eprintln!("{} {name}: {figure}", self.columns.last().map_or("", String::as_str));
        match self.rows.iter_mut().find(|(known, _)| known == name) {
            Some((_, figures)) => figures.push(figure),
            None => self.rows.push((name.to_owned(), vec![figure])),
        }
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.rows.is_empty() {
            writeln!(f, "\n| | {} |", self.columns.join(" | "))?;
            writeln!(f, "|---|{}", "--:|".repeat(self.columns.len()))?;
        }
        self.rows.iter().try_for_each(|(name, row)| writeln!(f, "| {name} | {} |", row.join(" | ")))
    }
}
