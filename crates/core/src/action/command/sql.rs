//! SQL statements, read with the shapes of the tool `sql`.

use super::Surroundings;
use super::arguments::Arguments;
use super::meaning::{self, Meaning};
use crate::action::Vocabulary;
use crate::action::vocabulary::tools::SQL;

const OPENINGS: &str = "alter analyze begin call checkpoint cluster commit create dbcc delete \
    describe drop exec explain flush grant insert kill optimize purge refresh reindex repair reset revoke select \
    set show start stop truncate update vacuum with";
/// Pairs of words that no English sentence opens with.
const LOWER_CASE_OPENINGS: [&str; 6] =
    ["alter table", "alter system", "delete from", "insert into", "select ", "set global"];
/// With one of these anywhere, a query is more than a query.
const WRITES: &str = "insert update delete merge into truncate drop alter create call";
/// What may come before a bracket in a query that only reads. Any other function may write.
const HARMLESS_BRACKETS: &str = "select from where and or not in as on by over exists any all join \
    using filter values explain having union count sum avg min max now age coalesce round left \
    length lower upper cast extract date_trunc substring version current_setting pg_size_pretty \
    pg_relation_size pg_total_relation_size pg_database_size pg_blocking_pids pg_is_in_recovery \
    pg_current_wal_lsn pg_wal_lsn_diff pg_last_xact_replay_timestamp";

fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed.eq_ignore_ascii_case(word))
}

/// "Delete the old rows" opens as SQL does, so it takes capitals or a semicolon as well.
pub fn is_statement(text: &str) -> bool {
    let text = text.trim();
    let first = text.split([' ', '\n', ';', '(']).next().unwrap_or_default();
    let is_marked = first.chars().all(|c| c.is_ascii_uppercase())
        || text.ends_with(';') && !text.contains(" -")
        || LOWER_CASE_OPENINGS.iter().any(|opening| text.starts_with(opening));
    is_among(OPENINGS, first) && is_marked
}

pub fn statements(text: &str) -> impl Iterator<Item = &str> {
    text.split(';').map(str::trim).filter(|statement| !statement.is_empty())
}

pub fn meaning(vocabulary: &Vocabulary, statement: &str, around: &Surroundings) -> Meaning {
    let tokens = statement.split(|c: char| c.is_whitespace() || "(),'\"`=".contains(c));
    let tokens =
        tokens.map(|token| token.trim_start_matches('-')).filter(|token| !token.is_empty());
    let argv: Vec<String> = [SQL].into_iter().chain(tokens).map(str::to_lowercase).collect();
    let tool = vocabulary.tools().get(SQL);
    let arguments = Arguments::split(vocabulary, tool, &argv);
    match meaning::of(vocabulary, tool, &arguments, around) {
        Meaning::Reads if may_write(statement, &argv) => Meaning::Unclear,
        meaning => meaning,
    }
}

fn may_write(statement: &str, words: &[String]) -> bool {
    let before_brackets = statement.rsplit('(').skip(1);
    let mut functions = before_brackets.filter_map(|before| {
        before.trim_end().rsplit(|c: char| !c.is_alphanumeric() && !"_\"`".contains(c)).next()
    });
    let shows = words.get(1).is_some_and(|first| first == "show");
    !shows && words.iter().any(|word| is_among(WRITES, word))
        || functions.any(|name| !name.is_empty() && !is_among(HARMLESS_BRACKETS, name))
}
