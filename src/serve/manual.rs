//! The manual as pages of the site. `web/page/js/manual.js` links their examples to the playground.

use std::borrow::Cow;

use oddsmith::Example;
use pulldown_cmark::{CodeBlockKind, CowStr, Event, Options, Parser, Tag, TagEnd, html};

/// Each path under `docs/` with its content.
const DOCS: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/docs.rs"));
const FRAME: &str = include_str!("manual.html");

pub fn files() -> impl Iterator<Item = (String, Cow<'static, [u8]>)> {
    let file = |&(path, bytes): &(&str, &'static [u8])| match path.ends_with(".md") {
        true => (address(path), page(&String::from_utf8_lossy(bytes)).into_bytes().into()),
        false => (path.into(), bytes.into()),
    };
    let examples =
        serde_json::Map::from_iter(Example::all().map(|own| (own.name().into(), own.text().into())));
    let examples = serde_json::Value::from(examples).to_string().into_bytes();
    DOCS.iter().map(file).chain([("examples.json".into(), examples.into())])
}

fn address(link: &str) -> String {
    link.replace("README.md", "index.md").replace(".md", ".html")
}

fn page(markdown: &str) -> String {
    let events = Vec::from_iter(Parser::new_ext(markdown, Options::ENABLE_TABLES));
    let for_the_site = |(at, event): (usize, &Event<'_>)| -> Event<'static> {
        match event.clone().into_static() {
            Event::Start(Tag::Heading { level, classes, attrs, .. }) => {
                Event::Start(Tag::Heading { level, id: Some(anchor(&events[at..]).into()), classes, attrs })
            }
            Event::Start(Tag::Link { link_type, dest_url, title, id }) => {
                Event::Start(Tag::Link { link_type, dest_url: address(&dest_url).into(), title, id })
            }
            // Only the first word of a fence reaches the markup, and the second names a file.
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(words))) => {
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(CowStr::from(words.replace(' ', ":")))))
            }
            other => other,
        }
    };
    let mut body = String::new();
    html::push_html(&mut body, events.iter().enumerate().map(for_the_site));
    // The content security policy forbids inline styles.
    let body = [("right", r#" class="figure""#), ("center", ""), ("left", "")]
        .iter()
        .fold(body, |body, (side, class)| body.replace(&format!(r#" style="text-align: {side}""#), class));
    let title = markdown.lines().next().unwrap_or_default().trim_start_matches("# ");
    FRAME.replace("{title}", title).replace("{body}", &body)
}

/// The anchor that GitHub gives the heading which these events start with.
fn anchor(events: &[Event]) -> String {
    let heading = events.iter().take_while(|event| !matches!(event, Event::End(TagEnd::Heading(_))));
    let words = heading.filter_map(|event| match event {
        Event::Text(text) | Event::Code(text) => Some(text.to_lowercase()),
        _ => None,
    });
    let words = String::from_iter(words).replace(' ', "-");
    words.replace(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter), "")
}
