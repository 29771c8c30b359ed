//! A value as serde sees it, by which to tell whether a copy of it is the same.

use serde::Serialize;
use serde_content::{Data as Fields, Serializer, Value};

#[derive(Serialize)]
#[serde(transparent)]
pub(super) struct Outline(Value<'static>);

impl Outline {
    pub(super) fn of(value: &impl Serialize) -> Result<Self, serde_content::Error> {
        Serializer::new().human_readable().serialize(value).map(Self)
    }

    /// The same with the entries of each map sorted, so that no hash order gets into a save.
    pub(super) fn with_sorted_maps(&self) -> Self {
        let mut value = self.0.clone();
        visit(&mut value, &sort_map);
        Self(value)
    }

    /// Whether both are the same but for order. Serde sees a hash set as a list, and two equal sets
    /// may give their members in different orders. NaN is the same as itself here.
    pub(super) fn matches(&self, other: &Self) -> bool {
        let unordered = |outline: &Self| {
            let mut value = outline.0.clone();
            visit(&mut value, &|value| match value {
                Value::Seq(list) => list.sort_by_cached_key(text),
                other => sort_map(other),
            });
            text(&value)
        };
        self.0 == other.0 || unordered(self) == unordered(other)
    }
}

fn text(value: &Value<'_>) -> String {
    format!("{value:?}")
}

fn sort_map(value: &mut Value<'_>) {
    if let Value::Map(entries) = value {
        entries.sort_by_cached_key(|entry| text(&entry.0));
    }
}

/// Calls `edit` with every value inside this one, and then with this one.
fn visit(value: &mut Value<'static>, edit: &impl Fn(&mut Value<'static>)) {
    let inside: Vec<&mut Value<'static>> = match value {
        Value::Seq(list) | Value::Tuple(list) => list.iter_mut().collect(),
        Value::Map(entries) => entries.iter_mut().flat_map(|(key, value)| [key, value]).collect(),
        Value::Option(Some(inner)) => vec![inner],
        Value::Struct(it) => fields(&mut it.data),
        Value::Enum(it) => fields(&mut it.data),
        _ => Vec::new(),
    };
    inside.into_iter().for_each(|inner| visit(inner, edit));
    edit(value);
}

fn fields<'a>(fields: &'a mut Fields<'static>) -> Vec<&'a mut Value<'static>> {
    match fields {
        Fields::Unit => Vec::new(),
        Fields::NewType { value } => vec![value],
        Fields::Tuple { values } => values.iter_mut().collect(),
        Fields::Struct { fields } => fields.iter_mut().map(|field| &mut field.1).collect(),
    }
}
