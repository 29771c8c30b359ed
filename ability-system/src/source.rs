//! What an effect or an ability acts for.

use std::sync::Arc;

use definition_kit::Data;
use gameplay_tags::TagSet;
use serde::{Deserialize, Serialize};

/// What tells one source object from another. The order breaks ties between equal grants.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum SourceKey {
    /// One of many numbered things. An inventory puts its item ids here.
    Number(#[serde(with = "definition_kit::json::id")] u64),
    /// A thing of the content. An inventory puts its item sets here.
    Name(Arc<str>),
    /// Something of the game's own, known only by its data.
    Anonymous,
}

/// The thing behind an effect or an ability: a sword, a set of armour, a trap.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SourceObject {
    pub(crate) key: SourceKey,
    #[serde(default, with = "definition_kit::json::data")]
    pub(crate) data: Option<Data>,
    /// What it brings to a read with tags. It is set only if the content has such a read.
    #[serde(skip)]
    pub(crate) tags: Option<Arc<TagSet>>,
}

impl SourceObject {
    /// A source object, perhaps with the game's own value for it.
    #[inline]
    pub fn new(key: SourceKey, data: Option<Data>) -> Self {
        Self { key, data, tags: None }
    }

    /// Which thing it is.
    pub fn key(&self) -> &SourceKey {
        &self.key
    }

    /// The game's own value for it.
    pub fn data(&self) -> Option<&Data> {
        self.data.as_ref()
    }

    /// Whether both stand for one thing. A keyed thing stays itself when its data changes.
    pub(crate) fn same(a: Option<&Self>, b: Option<&Self>) -> bool {
        match (a, b) {
            (Some(a), Some(b)) => {
                a.key == b.key && (a.key != SourceKey::Anonymous || a.data == b.data)
            }
            (a, b) => a.is_none() && b.is_none(),
        }
    }
}

impl From<Data> for SourceObject {
    fn from(data: Data) -> Self {
        Self::new(SourceKey::Anonymous, Some(data))
    }
}

/// How a host says what a source object is.
#[easy_ext::ext(TagObject)]
pub impl SourceObject {
    /// Sets the tags that it brings to a `tagged` read.
    fn set_tags(&mut self, tags: &TagSet) {
        self.tags = (!tags.is_empty()).then(|| Arc::new(tags.clone()));
    }
}
