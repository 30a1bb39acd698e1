use super::*;
use crate::act::Service;

fn parse(text: &str) -> Result<Playbook, String> {
    Playbook::parse(text, Path::new("/")).map_err(|error| error.message().to_owned())
}

#[test]
fn a_mistake_is_named() {
    let action = "{ name = 'Restart', command = ['true'] }";
    for (body, complaint) in [
        ("probe = {}", "either a command or a url"),
        ("probe = { url = 'localhost:80' }", "starts with http"),
        ("probe = { command = [] }", "starts with a program"),
        ("probe = { command = 'curl localhost' }", "expected a sequence"),
        ("probe = { command = ['true'], settle = 5 }", "with its unit"),
        ("probe = { command = ['true'], settle = '-5s' }", "with its unit"),
        ("probe = { command = ['true'], timeout = '0s' }", "no time to answer"),
        ("actions = [{ name = ' ', command = ['true'] }]", "empty name"),
        ("actions = [{ name = 'a', command = ['true'], unatended = true }]", "unatended"),
        (&format!("actions = [{action}, {action}]"), "two actions are named"),
    ] {
        let error = parse(&format!("[services.web]\n{body}")).unwrap_err();
        assert!(error.contains(complaint), "{body}: {error}");
    }
}

#[test]
fn a_service_needs_naming_only_among_several() {
    assert_eq!(parse("[services.web]").unwrap().service(None).unwrap().name(), "web");

    let two = parse("[services.web]\n[services.queue]").unwrap();
    assert_eq!(two.service(Some("Web")).unwrap().name(), "web");
    assert!(two.service(None).unwrap_err().to_string().contains("queue, web"));
    assert!(two.service(Some("mail")).unwrap_err().to_string().contains("not mail"));
}

#[test]
fn a_key_that_cannot_be_read_is_left_out_with_its_cause() {
    let playbook = parse(
        "[services.web.environment]
         version = { command = ['printf', ' 1.2\\n beta\\n'] }
         config = { command = ['printf', 'abc'], hash = true }
         broken = { command = ['false'] }
         long = { command = ['seq', '500'] }
         slow = { command = ['sleep', '60'], timeout = '50ms' }",
    );
    let Fingerprint { environment, unread } =
        playbook.unwrap().service(None).unwrap().fingerprint();

    assert_eq!(environment.into_values().collect::<Vec<_>>(), ["ba7816bf8f01", "1.2 beta"]);
    let causes: Vec<_> = unread.iter().map(|(key, cause)| format!("{key}: {cause}")).collect();
    assert_eq!(
        causes,
        [
            "broken: its command exited with 1",
            "long: it is over 200 characters; set hash = true",
            "slow: its command ran out of time and was stopped",
        ]
    );
}
