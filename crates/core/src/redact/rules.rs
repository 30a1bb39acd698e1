//! The shapes of secrets, each beside examples that a test runs.

use super::value::Value;

pub struct Rule {
    /// Lower-case literals, one of which is in every match.
    pub hints: &'static [&'static str],
    /// The secret is the first group that took part, or else the whole match.
    pub pattern: &'static str,
    pub value: Value,
    /// `«` and `»` enclose the secret. `¦` is dropped: it keeps scanners off these made-up keys.
    #[cfg_attr(not(test), expect(dead_code, reason = "only the tests run the examples"))]
    pub examples: &'static [&'static str],
}

/// Parts that patterns share, expanded in this order.
pub const FRAGMENTS: &[(&str, &str)] = &[
    ("<password>", r"(?i:pass(?:word|wd|phrase)|pwd|(?:\b|_)pass|requirepass)"),
    (
        "<token>",
        r"(?i:token|secret|credentials?|secret_key_base|(?:api|app|access|account|secret|private|signing|encryption|routing|integration|license|master|client)[ _.-]?key(?:-data)?)",
    ),
    // The end of a name that is quoted, or bold in Markdown.
    ("<close>", r#"(?:\\?["']|\*\*)?[ \t]*"#),
    ("<value>", r#"(?:<quoted>|["'`]?<bare>)"#),
    ("<quoted>", r#"(?:"((?:[^"\\\n]|\\.)*)"|\\"([^"\n]*?)\\"|'([^'\n]*)')"#),
    // Runs to the next parameter, a quote, or the punctuation before a space.
    ("<bare>", r#"([^\s"'`=][^\s"'`]*?)(?:[&;,][\w.-]+=|\\?["'`]|[,;.)}\]]*(?:\s|$))"#),
    ("<arguments>", r"(?:[ \t]+[^\s|;&]+){0,12}?[ \t]+"),
];

const PASSWORD: &[&str] = &["pass", "pwd"];
const TOKEN: &[&str] = &["token", "secret", "credential", "key"];
const EITHER: &[&str] = &["pass", "pwd", "token", "secret", "credential", "key"];

pub const RULES: &[Rule] = &[
    // URLs and connection strings.
    Rule {
        hints: &["@"],
        pattern: r#"://[^\s/:@\["']*:([^\s/"']+|\d*[^\s\d/@:"'][^\s@:"']*)@"#,
        value: Value::Any,
        examples: &[
            "postgres://app:«hunter2»@db:5432/orders",
            "redis://:«p@ss:w0rd»@cache",
            "amqp://app:«ab/cd+ef»@queue/main",
        ],
    },
    Rule {
        hints: &["@tcp(", "@unix("],
        pattern: r#"\w:([^\s:"']+)@(?:tcp|unix)\("#,
        value: Value::Any,
        examples: &["app:«hunter2»@tcp(db:3306)/orders"],
    },
    Rule {
        hints: &["sig=", "signature="],
        pattern: r"(?i)[?&;](?:sig|(?:x-amz-|x-goog-)?signature)=([\w%+/=-]{16,})",
        value: Value::Any,
        examples: &["https://example.com/dump?sv=2&sig=«q8Zr%2BvN1x7TkLm40aB%3D»&se=1"],
    },
    // Assignments.
    Rule {
        hints: PASSWORD,
        pattern: r"<password><close>(?:(?:=>|:=|= )[ \t]*<quoted>|:[ \t]*<quoted>|=<value>)",
        value: Value::Any,
        examples: &[
            "PGPASSWORD=«hunter» psql",
            "Server=db;Pwd=«a&b!c»;Database=orders",
            r#"{"password": "«two \" words»", "user": "app"}"#,
            r#"body="{\"db_pass\":\"«hunter»\"}""#,
            "?password=«größe»&user=app",
        ],
    },
    Rule {
        hints: PASSWORD,
        pattern: r#"(?m)<password><close>(?::|= )[ \t]*([^\s"'`]+?)[,;)}]?[ \t\r]*(?:$| #)"#,
        value: Value::Any,
        examples: &["  password: «swordfish»", "db.passwd = «swordfish» # old"],
    },
    Rule {
        hints: TOKEN,
        pattern: r"<token><close>(?:(?:=>|:=|= |:)[ \t]*<quoted>|=<value>)",
        value: Value::Long,
        examples: &[
            "AWS_SECRET_ACCESS_KEY=«/k3Jd+exampleEXAMPLE/0aZ»",
            "client_secret = '«plain words»'",
            "GET /v1/items?api_key=«abcdefgh»&page=2",
        ],
    },
    Rule {
        hints: EITHER,
        pattern: r"(?:<password>|<token>|[A-Z]_KEY)<close>(?:[:=](?:\*\*)?[ \t]*| (?:is|was|to) )<value>",
        value: Value::Random,
        examples: &[
            "X-Api-Key: «9f8e7d6c5b4a» was refused",
            "MAILER_KEY=«9f8e7d6c5b4a» SORT_KEY=created_at",
            "the password is «hunter2».",
            "**Token:** `«a1b2c3d4»`",
        ],
    },
    Rule {
        hints: &["value:"],
        pattern: r"name: \w*(?:<password>|<token>)\s+value:[ \t]*<value>",
        value: Value::Any,
        examples: &["- name: DB_PASSWORD\n  value: «swordfish»"],
    },
    Rule {
        hints: &["</"],
        pattern: r"<\w*(?:<password>|<token>)>([^<\s]+)</",
        value: Value::Any,
        examples: &["<dbPassword>«swordfish»</dbPassword>"],
    },
    // Commands.
    Rule {
        hints: &["--", "requirepass", "secret_access_key"],
        pattern: r"(?:--[\w-]*(?:<password>|<token>)|requirepass|set aws_secret_access_key) +<value>",
        value: Value::Any,
        examples: &["kubectl --token «abcdef» get pods", "backup --db-password '«two words»'"],
    },
    Rule {
        hints: &["mysql", "mariadb"],
        pattern: r"\b(?:mysql|mariadb)[\w-]*<arguments>-p<value>",
        value: Value::Any,
        examples: &["mysqldump -u root -p«hunter» orders"],
    },
    Rule {
        hints: &["sshpass", "login", "mongo", "redis-cli"],
        pattern: r"\b(?:(?:(?:docker|podman|registry|az|oc) login|mongo(?:sh|dump|restore)?)<arguments>-p|sshpass +-p|redis-cli<arguments>-a) *<value>",
        value: Value::Any,
        examples: &[
            "sshpass -p «hunter» ssh -p 22 db",
            "docker login -u ci -p «hunter» example.com",
            "redis-cli -h cache -a «hunter» flushall",
        ],
    },
    Rule {
        hints: &["curl"],
        pattern: r#"\bcurl<arguments>(?:-u *|--user[ =])["']?[^\s:]*:<bare>"#,
        value: Value::Any,
        examples: &["curl -s -u admin:«hunter» https://example.com"],
    },
    Rule {
        hints: &["password '", "by '"],
        pattern: r"(?i)\b(?:password|identified (?:with \w+ )?by) '([^'\n]+)'",
        value: Value::Any,
        examples: &["ALTER ROLE app PASSWORD '«hunter»';", "CREATE USER a IDENTIFIED BY '«x y»'"],
    },
    // Headers.
    Rule {
        hints: &["authorization"],
        pattern: r#"(?i)authorization<close>[:=][ \t\["'\\]*(?:bearer|basic|token|apikey|geniekey|negotiate) +([\w.~+/=-]{8,})(?:[^\w.~+/=-]|$)"#,
        value: Value::Any,
        examples: &[
            "Authorization: Basic «YXBwOmh¦hbnRlcg==»",
            "authorization=GenieKey «abcdefgh»",
        ],
    },
    Rule {
        hints: &["bearer ", "authorization"],
        pattern: r#"(?i)(?:\bbearer +|authorization<close>:[ \t"']*)([\w.~+/=-]{12,})"#,
        value: Value::Random,
        examples: &["sent Bearer «mF9xB5f4.1JqM0» twice", "Authorization: «9f8e7d6c5b4a3210»"],
    },
    Rule {
        hints: &["cookie:"],
        pattern: r#"(?i)\bcookie: *([\w.-]+=[^\s;"']+(?:; *[\w.-]+=[^\s;"']+)*)"#,
        value: Value::Random,
        examples: &["Cookie: «theme=dark; session=8c1e9d4a4c6b»"],
    },
    Rule {
        hints: &["\"auth\""],
        pattern: r#""auth": *"([A-Za-z0-9+/=]{12,})""#,
        value: Value::Any,
        examples: &[r#"{"auths": {"example.com": {"auth": "«YXBwOmh¦hbnRlcg==»"}}}"#],
    },
    // Tokens that say what they are.
    Rule {
        hints: &["eyj"],
        pattern: r"eyJ[\w-]{8,}\.[\w-]{8,}\.[\w.-]*[\w-]",
        value: Value::Any,
        examples: &["jwt «eyJ¦hbGciOiJIUzI1NiJ9.eyJzdWIiOiJhIn0.c2lnbmVk»."],
    },
    Rule {
        hints: &["akia", "asia", "aiza", "ya29.", "gocspx-", "ltai", "_v1_"],
        pattern: r"(?:AKIA|ASIA)[A-Z0-9]{16,}|AIza[\w-]{35,}|(?:ya29\.|GOCSPX-)[\w-]{20,}|LTAI\w{12,}|do[opr]_v1_\w{40,}",
        value: Value::Any,
        examples: &["key «AKIA¦EXAMPLEEXAMPLE00» is off", "«ya29.¦exampleEXAMPLEexample00»"],
    },
    Rule {
        hints: &[
            "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "_pat_", "glpat-", "glrt-", "npm_", "pypi-",
        ],
        pattern: r"(?:gh[pousr]|npm)_[A-Za-z0-9]{30,}|(?:github_pat_|dckr_pat_|glpat-|glrt-|pypi-AgE)[\w-]{20,}",
        value: Value::Any,
        examples: &["https://«ghp_¦exampleEXAMPLEexampleEXAMPLEexample0»@example.com/app.git"],
    },
    Rule {
        hints: &["xox", "xapp-", "_live_", "_test_", "whsec_", "sg.", "hvs.", "glsa_", "atatt"],
        pattern: r"(?:xox[abeprs]-|xapp-|\b[sr]k_(?:live|test)_|whsec_|\bhvs\.|glsa_|ATATT)[\w+/=-]{16,}|\bSG\.[\w-]{20,}\.[\w-]{20,}",
        value: Value::Random,
        examples: &["«xoxb-¦1234-5678-example0EXAMPLE»", "«whsec_¦example0EXAMPLE0example»"],
    },
    Rule {
        hints: &["sk-", "gsk_", "hf_"],
        pattern: r"\b(?:sk-(?:(?:proj|ant|svcacct|or)-[\w-]{20,}|[A-Za-z0-9]{30,})|(?:gsk|hf)_[A-Za-z0-9]{30,})",
        value: Value::Any,
        examples: &["Incorrect key provided, «sk-proj-¦example0EXAMPLE0example0»"],
    },
    // Webhooks, whose address is their secret.
    Rule {
        hints: &[
            "hooks.slack.com",
            "/api/webhooks/",
            "webhook.office.com",
            "/integration/",
            "/bot",
        ],
        pattern: r"(?:hooks\.slack\.com/\w+|discord(?:app)?\.com/api/webhooks|webhook\.office\.com/\w+|events\.(?:eu\.)?pagerduty\.com/integration)/([\w/@-]{16,})|telegram\.org/bot(\d+:[\w-]+)",
        value: Value::Any,
        examples: &["https://hooks.slack.com/services/«T000/¦B000/exampleEXAMPLE» gave 404"],
    },
    // A payment card. One long number in ten passes the checksum, so the text must speak of one.
    Rule {
        hints: &["card", "visa", "amex", "charge", "payment", "refund"],
        pattern: r"\b[2-6]\d{3}(?:(?:[ -]?\d{4}){3}|[ -]?\d{6}[ -]?\d{5})\b",
        value: Value::Card,
        examples: &["my card is «4111 ¦1111 1111 1111», order 4111 1111 1111 1112"],
    },
    // A private key, whole or cut off.
    Rule {
        hints: &["private key"],
        pattern: r"-----BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----(?:(?:-?-?[^-])*-----END [A-Z0-9 ]*-----|(?:(?:[\s>]|\\[nr])*[A-Za-z0-9+/=]{20,})+)",
        value: Value::Any,
        examples: &[
            "«-----BEGIN RSA ¦PRIVATE KEY-----\nProc-Type: 4\n\nZXhhbXBsZQ==\n-----END RSA PRIVATE KEY-----»",
            "«-----BEGIN ¦PRIVATE KEY-----\nZXhhbXBsZWV4YW1wbGVleGFtcGxl» --- cut here",
        ],
    },
];
