//! The values that `--vary` gives a variable.

use gameplay_tags::__private::same_name;
use panoply::Content;

use super::Stop;
use crate::scenario::stage::Stage;
use crate::scenario::variables::Setting;

/// Each has a row of results, and all rows are held at once.
pub(super) const MOST_COMBINATIONS: usize = 1_000_000;

#[derive(Debug)]
pub(super) struct Variable {
    pub(super) name: String,
    /// At least one.
    pub(super) words: Vec<String>,
    /// The same as numbers, if all of them are.
    pub(super) numbers: Option<Vec<f64>>,
}

impl Variable {
    fn new(name: &str, words: Vec<String>) -> Self {
        let numbers = words.iter().map(|word| number(word)).collect();
        Self { name: name.into(), words, numbers }
    }

    /// The tag, if the values are written as `tag:TAG`.
    pub(super) fn tag(values: &str) -> Option<&str> {
        let (kind, tag) = values.split_once(':')?;
        same_name(kind.trim(), "tag").then_some(tag.trim())
    }

    /// From a list or a range.
    pub(super) fn written(Setting { name, word: values }: &Setting) -> Result<Self, Stop> {
        let wrong = |why| Err(Stop::wrong_call(format!("`--vary {name}={values}` {why}")));
        let ends = values.split_once("..").map(|(first, last)| [first.trim(), last.trim()]);
        let words: Vec<_> = match ends.filter(|ends| ends.iter().any(|it| number(it).is_some())) {
            None => values.split(',').map(|word| word.trim().into()).collect(),
            Some(ends) => match ends.map(str::parse::<i64>) {
                [Ok(first), Ok(last)] if first > last => return wrong("has its higher end first"),
                [Ok(first), Ok(last)] if last.abs_diff(first) >= MOST_COMBINATIONS as u64 => {
                    return wrong("has over a million values");
                }
                [Ok(first), Ok(last)] => (first..=last).map(|it| it.to_string()).collect(),
                _ => return wrong("is no range of whole numbers, such as `1..20`"),
            },
        };
        if words.iter().any(String::is_empty) {
            return wrong("has an empty value");
        }
        Ok(Self::new(name, words))
    }

    /// The items with a tag, in the first of the scenario's contents that has any.
    pub(super) fn tagged(name: &str, tag: &str, stage: &Stage) -> Result<Self, Stop> {
        let keys = stage.contents().map(|it| items_with(tag, it)).find(|keys| !keys.is_empty());
        let none = || Stop::wrong_call(format!("no item has the tag `{tag}`, to vary `{name}` by"));
        Ok(Self::new(name, keys.ok_or_else(none)?))
    }
}

fn number(word: &str) -> Option<f64> {
    word.parse().ok().filter(|number: &f64| number.is_finite())
}

/// A catalog has no abstract items.
fn items_with(tag: &str, content: &Content) -> Vec<String> {
    let catalog = content.catalog().inventory();
    let (items, tag) = (catalog.items(), catalog.tags().get(tag));
    let tagged = items.iter().filter(|(_, item)| tag.is_some_and(|tag| item.tags().has(tag)));
    let mut keys: Vec<String> = tagged.map(|(kind, _)| items.name(kind).into()).collect();
    keys.sort_by_cached_key(|key| key.to_lowercase());
    keys
}

/// Which value each variable has in a combination. The first variable changes slowest.
pub(super) fn choices(variables: &[Variable], mut combination: usize) -> Vec<usize> {
    let mut choices = vec![0; variables.len()];
    for (choice, variable) in choices.iter_mut().zip(variables).rev() {
        *choice = combination % variable.words.len();
        combination /= variable.words.len();
    }
    choices
}
