//! Tags, as PGN has them and as people type them.

use super::GameResult;

/// The tags that are taken without quotes. Anything else in brackets may be a title.
const KNOWN: [&str; 12] = [
    "variant",
    "variants",
    "variantdefinition",
    "fen",
    "setup",
    "event",
    "site",
    "date",
    "round",
    "white",
    "black",
    "result",
];

pub type Tag = (String, String);

/// The tags that a line begins with, and the rest of it.
pub fn leading(line: &str) -> (Vec<Tag>, &str) {
    let (mut tags, mut rest) = (Vec::new(), line);
    while let Some((tag, after)) = first(rest) {
        tags.push(tag);
        rest = after.trim_start();
    }
    (tags, rest)
}

fn first(text: &str) -> Option<(Tag, &str)> {
    let text = text.strip_prefix('[')?.trim_start();
    let (name, rest) =
        text.split_at(text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|&end| end > 0)?);
    let rest = rest.trim_start().trim_start_matches([':', '=']).trim_start();
    let Some(quoted) = rest.strip_prefix('"') else {
        let (value, after) = rest.split_once(']')?;
        // Word processors curl quotes.
        let is_tag = value.starts_with(['“', '„']) || KNOWN.contains(&name.to_ascii_lowercase().as_str());
        // `[Game 3]` is a title.
        let is_tag = is_tag || name.eq_ignore_ascii_case("game") && value.trim().starts_with(char::is_alphabetic);
        let is_side = ["white", "black"].iter().any(|side| side.eq_ignore_ascii_case(name));
        let is_tag = is_tag && !(is_side && super::words::squares_in(value) > 1);
        return is_tag.then(|| ((name.to_owned(), unquoted(value)), after));
    };
    let (mut value, mut chars) = (String::new(), quoted.chars());
    loop {
        match chars.next()? {
            '"' => break,
            '\\' if chars.as_str().starts_with(['"', '\\']) => value.push(chars.next()?),
            c => value.push(c),
        }
    }
    Some(((name.to_owned(), value), chars.as_str().trim_start().strip_prefix(']')?))
}

fn unquoted(value: &str) -> String {
    value.trim().trim_matches(['"', '\'', '“', '”', '„', '‘', '’']).to_owned()
}

/// The name in a line such as `Variant: bobail`.
pub fn typed_variant(line: &str) -> Option<String> {
    let (word, rest) = line.split_at(line.find(|c: char| !c.is_alphabetic())?);
    ["variant", "variante", "wariant"].iter().find(|known| known.eq_ignore_ascii_case(word))?;
    let is_lone_word = rest.starts_with(char::is_whitespace) && rest.split_whitespace().count() == 1;
    rest.trim_start().strip_prefix([':', '=', '-', '–']).or(is_lone_word.then_some(rest)).map(unquoted)
}

/// The result in a line such as `Result: 1-0`.
pub fn typed_result(line: &str) -> Option<GameResult> {
    let (word, rest) = line.split_once(':')?;
    GameResult::parse(rest.trim()).filter(|_| word.trim().eq_ignore_ascii_case("result"))
}

/// Whether a line that does not begin with a tag is a faulty one, or has one that must not be passed over.
pub fn is_spoilt(line: &str) -> bool {
    let outside_comments = line.split('{').next().unwrap_or_default().to_ascii_lowercase().replace(' ', "");
    line.starts_with('[') && outside_comments.contains('"')
        || ["[variant", "[fen"].iter().any(|start| outside_comments.contains(start))
}

/// Whether PGN allows this name, and it is not one of those that follow from the game.
pub fn is_free_tag(name: &str) -> bool {
    let is_name = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    is_name
        && !["Result", "Variant", "VariantDefinition", "SetUp", "FEN"].iter().any(|own| own.eq_ignore_ascii_case(name))
}
