//! Notices a command that would use Precedent's own command line as if a person had typed it.
//!
//! It reads words, not shell structure, so no wrapper (`sudo`, `sh -c`, `python -c`) hides one.

/// Commands that write in a person's name, or that start a server on which anybody is one.
const DEEDS: [&str; 11] = [
    "override", "review", "edit", "forget", "resolve", "import", "token", "record", "serve",
    "demo", "restore",
];
const FLAGS_WITH_A_VALUE: [&str; 2] = ["--bank", "--db"];

/// The subcommand that only a person may run. It is `…` if it is only known when it runs.
pub fn deed_of_a_person(command: &str) -> Option<&'static str> {
    let bare = command
        .replace("\\\n", "")
        .replace('`', " $ ")
        .replace(['\'', '"', '\\'], "")
        .to_lowercase();
    let calls: Vec<Vec<&str>> = bare.split([';', '&', '|', '\n']).map(words).collect();
    if !calls.iter().flatten().any(|word| is_precedent(word)) {
        return None;
    }
    calls.iter().find_map(|words| {
        (0..words.len()).find_map(|at| match (words[at], &words[at + 1..]) {
            (program, arguments) if is_precedent(program) => {
                let is_fed = words[..at].contains(&"xargs");
                deed(arguments).or_else(|| is_unknown(arguments, is_fed).then_some("…"))
            }
            (variable, arguments) if variable.starts_with('$') => deed(arguments),
            _ => None,
        })
    })
}

fn words(call: &str) -> Vec<&str> {
    let words = call.split(|c: char| c.is_whitespace() || "()[],".contains(c));
    words.filter(|word| !word.is_empty()).collect()
}

fn is_precedent(word: &str) -> bool {
    let name = word.rsplit(['/', '=']).next().unwrap_or(word);
    name.trim_end_matches(".exe") == "precedent"
}

/// A quoted value can hold spaces, so after a flag that takes one, any word may be the subcommand.
fn deed(arguments: &[&str]) -> Option<&'static str> {
    let named = |word: &&str| DEEDS.into_iter().find(|deed| deed == word);
    let first = arguments.iter().position(|word| !is_aside(word))?;
    let takes_value = |word: &&str| FLAGS_WITH_A_VALUE.iter().any(|flag| word.starts_with(flag));
    if arguments[..first].iter().any(takes_value) {
        without_values(arguments).take_while(|word| !is_question(word)).find_map(named)
    } else {
        named(&arguments[first])
    }
}

fn is_unknown(arguments: &[&str], is_fed: bool) -> bool {
    match without_values(arguments).find(|word| !is_aside(word)) {
        Some(word) => word.starts_with(['$', '{']),
        None => is_fed,
    }
}

fn without_values<'a>(arguments: &'a [&'a str]) -> impl Iterator<Item = &'a &'a str> {
    let is_value = |at: usize| at > 0 && FLAGS_WITH_A_VALUE.contains(&arguments[at - 1]);
    arguments.iter().enumerate().filter(move |(at, _)| !is_value(*at)).map(|(_, word)| word)
}

/// A flag or a redirection.
fn is_aside(word: &str) -> bool {
    word.starts_with('-') || word.contains(['<', '>'])
}

/// What follows one of these is somebody's text, such as "cannot resolve host".
fn is_question(word: &str) -> bool {
    matches!(word, "ask" | "check" | "search" | "open")
}

#[cfg(test)]
mod tests {
    use super::deed_of_a_person;

    #[test]
    fn a_deed_is_found_however_it_is_wrapped() {
        for (command, deed) in [
            ("precedent override inc-1 'restart' --reason sure", "override"),
            ("cd /srv && PRECEDENT_BANK=ops ./bin/precedent --json review", "review"),
            ("sudo -u ops sh -c \"pre'ce'dent --bank 'a b' --db=x.db edit inc-1\"", "edit"),
            ("precedent --bank ask forget inc-1", "forget"),
            ("precedent 2>/dev/null \\\n  resolve inc-1", "resolve"),
            ("echo '{}' | precedent import -", "import"),
            ("echo $(precedent token create me)", "token"),
            ("python -c 'run([\"precedent\", \"record\", \"inc-1\"])'", "record"),
            ("P=precedent; $P override inc-1", "override"),
            ("cargo run --bin precedent -- serve", "serve"),
            ("precedent restore old.db --replace", "restore"),
            ("precedent $VERB inc-1", "…"),
            ("precedent --json --bank ops $VERB inc-1", "…"),
            ("echo resolve inc-1 | xargs precedent", "…"),
        ] {
            assert_eq!(deed_of_a_person(command), Some(deed), "{command}");
        }
    }

    #[test]
    fn asking_is_no_deed() {
        for command in [
            "precedent ask 'cannot resolve host: token expired'",
            "precedent --bank ops check 'edit the record' --incident inc-1",
            "cd ~/src/precedent && gh pr review 7",
            "precedent --bank $TEAM list",
            "$EDITOR record",
        ] {
            assert_eq!(deed_of_a_person(command), None, "{command}");
        }
    }
}
