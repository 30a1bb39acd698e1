//! A PDF is read, and a damaged one is refused without ending the import or the server.

use crate::sandbox::{Sandbox, each};

const TEXT: &str = "BT /F 20 Tf 50 700 Td (Queue outage) Tj /F 14 Tf 0 -40 Td (Summary) Tj \
    /F 10 Tf 0 -20 Td (On 2026-03-04 the queue was down, and no job ran for an hour.) Tj \
    /F 14 Tf 0 -40 Td (Root cause) Tj /F 10 Tf 0 -20 Td (The disk was full.) Tj ET";

fn stream(content: &str) -> String {
    format!("<</Length {}>>stream\n{content}\nendstream", content.len())
}

/// One page, which can draw itself again as `/Self`. `more` objects are numbered from 5.
fn pdf(content: &str, font_entries: &str, more: impl IntoIterator<Item = String>) -> String {
    let font = format!("<</Type/Font/Subtype/Type1/BaseFont/Helvetica{font_entries}>>");
    let resources = format!("<</Font<</F{font}>>/XObject<</Self 4 0 R>>>>");
    let objects = [
        "<</Type/Catalog/Pages 2 0 R>>".to_owned(),
        "<</Type/Pages/Kids[3 0 R]/Count 1/MediaBox[0 0 600 800]>>".to_owned(),
        format!("<</Type/Page/Parent 2 0 R/Contents 4 0 R/Resources{resources}>>"),
        stream(content),
    ];
    let (mut body, mut offsets) = ("%PDF-1.4\n".to_owned(), String::new());
    for (number, object) in (1..).zip(objects.into_iter().chain(more)) {
        offsets += &format!("{:010} 00000 n \n", body.len());
        body += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    let size = offsets.lines().count() + 1;
    let trailer = format!("trailer<</Size {size}/Root 1 0 R>>\nstartxref\n{}\n%%EOF", body.len());
    format!("{body}xref\n0 {size}\n0000000000 65535 f \n{offsets}{trailer}")
}

fn with_character_map(map: &str) -> String {
    pdf(TEXT, "/ToUnicode 5 0 R", [stream(map)])
}

#[test]
fn each_damaged_file_is_refused_with_its_cause_and_the_sound_one_is_imported() {
    let length_in_the_next = |next| format!("<</Length {next} 0 R>>stream\nx\nendstream");
    let every_character = "1 beginbfrange <00000000> <7fffffff> <00410041> endbfrange";
    let damaged = [
        ("chain.pdf", pdf(TEXT, "", (6..20_000).map(length_in_the_next)), "nested too deeply"),
        ("font.pdf", pdf("BT /Missing 9 Tf (a) Tj ET", "", []), "damaged"),
        ("form.pdf", pdf("/Self Do", "", []), "nested too deeply"),
        ("map.pdf", with_character_map(&"[".repeat(100_000)), "nested too deeply"),
        ("range.pdf", with_character_map(every_character), "over the limit"),
    ];
    let sandbox = Sandbox::new();
    sandbox.write("pdfs/sound.pdf", pdf(TEXT, "", []));
    for (name, content, _) in &damaged {
        sandbox.write(&format!("pdfs/{name}"), content);
    }
    let ran = sandbox.run(&["import", "pdfs"]);

    assert_eq!(ran.code, 1, "{ran:?}");
    for (name, _, cause) in damaged {
        assert!(ran.err.lines().any(|line| line.contains(name) && line.contains(cause)), "{ran:?}");
    }
    assert_eq!(each(&sandbox.export().into(), "root_cause"), ["The disk was full."]);
}

#[test]
fn a_server_outlives_the_upload_of_a_damaged_file() {
    let sandbox = Sandbox::new();
    let server = sandbox.serve();
    let upload = server.client().upload(&[("a.pdf", &with_character_map(&"[".repeat(100_000)))]);

    let report = server.client().report_of(&upload);
    assert!(each(&report["problems"], "cause")[0].contains("nested too deeply"), "{report}");
}
