//! `let`, and the `$NAME` that it gives a meaning.

use std::str::FromStr;

use gameplay_tags::__private::{NameMap, same_name};

/// In bytes. Without a limit, a few lines that each double a word would fill the memory.
const LONGEST_WORD: usize = 100_000;

/// A word from the command line, in place of that of a `let`.
#[derive(Clone, Debug)]
pub(crate) struct Setting {
    pub(crate) name: String,
    pub(crate) word: String,
}

impl FromStr for Setting {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts = text.split_once('=').filter(|(name, _)| !name.trim().is_empty());
        let (name, word) = parts.ok_or("write a name, `=` and its value")?;
        Ok(Self { name: name.trim().into(), word: word.into() })
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Variables {
    words: NameMap<String>,
    overrides: Vec<Setting>,
}

impl Variables {
    pub(super) fn overridden_by(settings: &[Setting]) -> Self {
        Self { words: NameMap::new(), overrides: settings.into() }
    }

    pub(super) fn set(&mut self, name: &str, word: String) {
        let setting = self.overrides.iter().rfind(|it| same_name(&it.name, name));
        self.words.insert(name, setting.map_or(word, |it| it.word.clone()));
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.words.get(name).is_some()
    }

    /// The text with each variable's word in place of its `$NAME`.
    pub(super) fn fill_in(&self, text: &str) -> Result<String, String> {
        let mut parts = text.split('$');
        let mut filled = String::from(parts.next().unwrap_or_default());
        for part in parts {
            let starts_it = |name: &str| {
                part.split_at_checked(name.len()).is_some_and(|(start, rest)| {
                    same_name(start, name)
                        && !rest.starts_with(|c: char| c.is_alphanumeric() || c == '_')
                })
            };
            match self.words.iter().filter(|it| starts_it(it.0)).max_by_key(|it| it.0.len()) {
                Some((name, word)) if filled.len() + word.len() > LONGEST_WORD => {
                    return Err(format!("`${name}` makes a word of over 100,000 bytes"));
                }
                Some((name, word)) => filled.extend([word, &part[name.len()..]]),
                None => filled.extend(["$", part]),
            }
        }
        Ok(filled)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_whole_name_of_a_variable_is_replaced() {
        let mut variables = Variables::default();
        variables.set("who", "rat".into());
        variables.set("who2", "$who".into());
        let filled = variables.fill_in("$who.bag $WHO2 $whose $5 $$who $").unwrap();
        assert_eq!(filled, "rat.bag $who $whose $5 $rat $");
    }
}
