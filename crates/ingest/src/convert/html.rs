//! HTML, as Confluence and wikis export it, without the site around the page.

use std::collections::HashMap;

use htmd::element_handler::{HandlerResult, Handlers};
use htmd::node::Node;
use htmd::options::{BulletListMarker, NestingDepthLimit, Options};
use htmd::{Element, HtmlToMarkdown};

use super::{ConvertError, heading, table};

const DEEPEST_ELEMENT: usize = 150;
const MOST_UNCLOSED_TAGS: usize = 2000;
const NEVER_CLOSED: &str = "area base br circle col dd dt hr img input li line link meta option p path rect source tbody \
    td th thead tr use wbr";

const FURNITURE_TAGS: [&str; 11] = [
    "head", "script", "style", "noscript", "template", "nav", "footer", "button", "select", "svg",
    "img",
];
/// The ids and classes of Confluence's and MediaWiki's menus.
const FURNITURE_NAMES: &str = "breadcrumb-section breadcrumbs footer page-metadata toc toc-macro \
    pageSectionHeader greybox mw-editsection mw-navigation mw-jump-link catlinks printfooter \
    siteSub sidebar navbox";

pub fn to_markdown(html: &str) -> Result<String, ConvertError> {
    if is_deeply_unclosed(html) {
        return Err(ConvertError::TooDeep);
    }
    let converter = HtmlToMarkdown::builder()
        .options(Options {
            bullet_list_marker: BulletListMarker::Dash,
            ul_bullet_spacing: 1,
            ol_number_spacing: 1,
            bare_pre_as_code_block: true,
            nesting_depth_limit: NestingDepthLimit::Error(DEEPEST_ELEMENT),
            ..Options::default()
        })
        .skip_tags(FURNITURE_TAGS.to_vec())
        .add_handler(vec!["div", "span", "ul", "ol", "aside"], unless_furniture)
        .add_handler(vec!["a"], link_text)
        .add_handler(vec!["time"], time)
        .add_handler(vec!["table"], any_table)
        .build();
    let tree = converter.html_to_tree(html).map_err(|e| ConvertError::corrupt("HTML", e))?;
    let body = converter.convert(&tree).map_err(|_| ConvertError::TooDeep)?;
    Ok(match page_title(&tree.root()).filter(|_| !body.starts_with("# ")) {
        Some(title) => format!("{}\n\n{body}", heading(1, &title)),
        None => body,
    })
}

/// The parser takes quadratic time over open tags, so their number is bounded before it starts.
fn is_deeply_unclosed(html: &str) -> bool {
    let mut open = HashMap::<&str, usize>::new();
    let mut depth = 0;
    html.split('<').skip(1).any(|tag| {
        let (is_closing, tag) = tag.strip_prefix('/').map_or((false, tag), |tag| (true, tag));
        let name = tag.split([' ', '\n', '\t', '/', '>']).next().unwrap_or_default();
        let is_element = name.starts_with(|c: char| c.is_ascii_alphabetic());
        if is_element && !NEVER_CLOSED.split(' ').any(|void| void.eq_ignore_ascii_case(name)) {
            let count = open.entry(name).or_default();
            if is_closing && *count > 0 {
                (*count, depth) = (*count - 1, depth - 1);
            } else if !is_closing {
                (*count, depth) = (*count + 1, depth + 1);
            }
        }
        depth > MOST_UNCLOSED_TAGS
    })
}

fn page_title(root: &Node<'_>) -> Option<String> {
    let head = root.find(|node| node.tag_name() == Some("head"))?;
    let title = head.find(|node| node.tag_name() == Some("title"))?.first_child()?;
    title.text().map(|text| text.to_string()).filter(|text| !text.trim().is_empty())
}

fn is_furniture(node: &Node<'_>) -> bool {
    let is_listed = |name: &str| FURNITURE_NAMES.split(' ').any(|listed| listed == name);
    let mut attributes = ["id", "class"].into_iter().filter_map(|name| node.attr(name));
    attributes.any(|names| names.split_whitespace().any(is_listed))
}

fn unless_furniture(handlers: &dyn Handlers, element: &Element) -> Option<HandlerResult> {
    if is_furniture(element.node) { None } else { handlers.fallback(element) }
}

fn link_text(handlers: &dyn Handlers, element: &Element) -> Option<HandlerResult> {
    (!is_furniture(element.node)).then(|| handlers.walk_children(element.node, element.context))
}

/// Confluence leaves a date's element empty, and has a script fill it in.
fn time(handlers: &dyn Handlers, element: &Element) -> Option<HandlerResult> {
    match element.node.attr("datetime").filter(|_| element.node.children().is_empty()) {
        Some(datetime) => Some(datetime.to_string().into()),
        None => Some(handlers.walk_children(element.node, element.context)),
    }
}

/// The library drops the rows of a table with no header, and timelines often have none.
fn any_table(handlers: &dyn Handlers, element: &Element) -> Option<HandlerResult> {
    let mut rows = Vec::new();
    collect_rows(element.node, &mut rows, &|cell| {
        handlers.walk_children_content(cell, element.context).trim().to_owned()
    });
    let has_sections = |cell: &String| cell.contains("\n#") || cell.contains("| --- |");
    let is_layout = rows.iter().flatten().any(has_sections) || rows.iter().all(|r| r.len() == 1);
    let markdown = if is_layout { rows.concat().join("\n\n") } else { table(&rows) };
    Some(format!("\n\n{}\n\n", markdown.trim_end()).into())
}

fn collect_rows(node: &Node<'_>, rows: &mut Vec<Vec<String>>, read: &dyn Fn(&Node<'_>) -> String) {
    for child in node.children().iter() {
        match child.tag_name() {
            Some("thead" | "tbody" | "tfoot") => collect_rows(&child, rows, read),
            Some("tr") => {
                let cells = child.children();
                let cells = cells.iter().filter(|c| matches!(c.tag_name(), Some("td" | "th")));
                rows.push(cells.map(|cell| read(&cell)).collect());
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wiki_page_keeps_its_structure_and_loses_its_menus() {
        let page = r#"<html><head><title>Queue outage</title><style>p {}</style></head><body>
            <div id="breadcrumb-section"><a href="/">Home</a></div>
            <p>On <time datetime="2026-09-21"></time> <a href="/q">jobs</a>&#32;and mail stopped.</p>
            <h2>Timeline<span class="mw-editsection">[edit]</span></h2>
            <table><tr><td>10:00</td><td><p>Restarted</p><p>a|b</p></td></tr>
            <tr><td>10:05</td><td>Still down</td></tr></table>
            <ul><li>Add an alert</li></ul><div id="footer">Made by a wiki</div>"#;
        let expected = "# Queue outage\n\nOn 2026-09-21 jobs and mail stopped.\n\n## Timeline\n\n\
            | 10:00 | Restarted a\\|b |\n| --- | --- |\n| 10:05 | Still down |\n\n- Add an alert";
        assert_eq!(to_markdown(page).unwrap(), expected);
    }

    #[test]
    fn endless_nesting_is_refused() {
        assert_eq!(to_markdown(&"<div>".repeat(DEEPEST_ELEMENT - 5)), Ok(String::new()));
        for depth in [DEEPEST_ELEMENT, 1_000_000] {
            assert_eq!(to_markdown(&"<div>".repeat(depth)), Err(ConvertError::TooDeep));
        }
    }
}
