//! A game's own data under the `fragments` key of a definition.

use std::any::Any;

use definition_kit::{Data, Fragments};
use gameplay_tags::__private::NameMap;
use serde::de::DeserializeOwned;

use super::cursor::{Case, Cursor};

/// Those `fragments` of a definition that the game has registered no type for with
/// [`fragment`](super::ContentBuilder::fragment). Each definition that has any holds one of these.
///
/// ```
/// use panoply::content::{Content, NamedFragments};
///
/// let content = Content::from_toml("items.torch.fragments.icon = 'torch.png'")?;
/// let (_, torch) = content.catalog().inventory().items().find("torch")?;
/// let icon = torch.fragments().get::<NamedFragments>().and_then(|named| named.get("icon"));
/// assert_eq!(icon.unwrap().get::<String>()?, "torch.png");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct NamedFragments(NameMap<Data>);

impl NamedFragments {
    /// The fragment of this name, in any letter case.
    pub fn get(&self, name: &str) -> Option<&Data> {
        self.0.get(name)
    }

    /// Each fragment with its name, in the order they were written.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Data)> {
        self.0.iter()
    }
}

/// For each name that the game has registered, the code that reads and attaches its type.
#[derive(Clone, Debug, Default)]
pub(super) struct FragmentTypes(NameMap<fn(&Cursor, &mut Fragments)>);

impl FragmentTypes {
    pub(super) fn register<T: DeserializeOwned + Any + Send + Sync>(&mut self, name: &str) {
        self.0.insert(name, |value, fragments| {
            if let Some(fragment) = value.read_foreign::<T>() {
                fragments.insert(fragment);
            }
        });
    }

    /// Attaches all that a definition has under its `fragments` key.
    pub(super) fn attach(&self, definition: &Cursor, fragments: &mut Fragments) {
        let Some(table) = definition.get("fragments") else { return };
        table.refuse_repeats(Case::Ignored);
        let mut named = NameMap::new();
        for entry in table.table("a table such as { icon = \"sword.png\" }") {
            let value = table.at(entry);
            if let Some(attach) = self.0.get(&entry.key) {
                attach(&value, fragments);
            } else if let Some(data) = value.read_foreign() {
                named.insert(&entry.key, data);
            }
        }
        if named.iter().next().is_some() {
            fragments.insert(NamedFragments(named));
        }
    }
}
