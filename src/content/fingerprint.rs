//! The hash by which a server and a client tell that they have the same definitions.
//!
//! It catches accidents, and is no defence against a client that lies. It walks what `Serialize`
//! gives, so a new key of a definition is covered with no change here.
//!
//! | Value | Its hash is that of |
//! |---|---|
//! | A number, a flag or text | Itself |
//! | A list, a map or a `Some` | The hashes of what it holds, in order |
//! | A struct or a tuple | The name and hash of each field whose hash is not 0, sorted by name |
//! | A variant | Its name, and the hash of its fields |
//!
//! Each of these is encoded in postcard and hashed with 64-bit FNV-1a. The usual defaults hash to
//! 0: `None`, `false`, 0, anything empty, and an enum's first variant if it has no fields. So a new
//! key changes the hash only of content that uses it.

use std::hash::Hasher;

use serde::Serialize;
use serde_content::{Data, Serializer, Value};

const CANNOT_FAIL: &str = "definitions are plain data";

pub(super) fn of(definitions: &impl Serialize) -> u64 {
    of_value(&Serializer::new().serialize(definitions).expect(CANNOT_FAIL))
}

fn of_value(value: &Value<'_>) -> u64 {
    match value {
        Value::Seq(values) => of_list(values),
        Value::Map(entries) => of_list(entries.iter().flat_map(|(key, value)| [key, value])),
        Value::Option(value) => of_list(value.as_deref()),
        Value::Tuple(values) => of_fields(values.iter().enumerate()),
        Value::Struct(it) => of_data(&it.data),
        Value::Enum(it) if it.variant_index == 0 && it.data == Data::Unit => 0,
        Value::Enum(it) => hash(&(&it.variant, of_data(&it.data))),
        plain => hash(plain),
    }
}

fn of_data(data: &Data<'_>) -> u64 {
    match data {
        Data::Unit => 0,
        Data::NewType { value } => of_value(value),
        Data::Tuple { values } => of_fields(values.iter().enumerate()),
        Data::Struct { fields } => of_fields(fields.iter().map(|(name, value)| (name, value))),
    }
}

fn of_list<'a>(values: impl IntoIterator<Item = &'a Value<'a>>) -> u64 {
    hash(&Vec::from_iter(values.into_iter().map(of_value)))
}

fn of_fields<'a, N: Ord + Serialize>(fields: impl Iterator<Item = (N, &'a Value<'a>)>) -> u64 {
    let hashes = fields.map(|(name, value)| (name, of_value(value)));
    hash(&std::collections::BTreeMap::from_iter(hashes.filter(|field| field.1 != 0)))
}

fn hash(value: &impl Serialize) -> u64 {
    let bytes = postcard::to_allocvec(value).expect(CANNOT_FAIL);
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(&bytes);
    if bytes.iter().all(|&byte| byte == 0) { 0 } else { hasher.finish() }
}

#[cfg(test)]
mod tests {
    use crate::Content;

    #[test]
    fn the_fingerprint_of_a_pack_is_pinned() {
        let pack = r#"
            curves.ramp.keys = [[1, 0.1], [9, 2]]
            containers.belt = { type = "Belt", slots = [{ tag = "Hook", accepts.none = ["Big"] }] }
            items.wand.grants = [{ ability = "zap", level.counter = "Rank" }]
            abilities.zap = { cost.Health = "2 * level", target_effects = ["burn"] }
            effects.burn = { duration.curve = "ramp", stacking.by = "source" }
            actors.mage = { attribute_sets = ["Health"], containers.belt = "belt" }
        "#;
        assert_eq!(Content::from_toml(pack).unwrap().fingerprint(), 10680252354799186694);
    }

    #[test]
    fn a_new_key_changes_the_hash_only_where_it_is_used() {
        #[derive(serde::Serialize)]
        struct Earlier {
            units: u32,
        }

        #[derive(Default, serde::Serialize)]
        struct Later {
            limit: Option<u32>,
            units: u32,
            others: (bool, f64, Vec<String>, crate::TagQueryDef, crate::StackBy),
        }

        let later = |limit| super::of(&Later { limit, units: 3, ..Later::default() });
        assert_eq!(later(None), super::of(&Earlier { units: 3 }));
        assert_ne!(later(None), later(Some(0)));
    }
}
