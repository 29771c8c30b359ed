//! Equipment states, which are tags with a short spelling.

use std::borrow::Cow;

use definition_kit::Checker;
use gameplay_tags::Tag;

const ROOT: &str = "Inventory.Equipment.State";

/// The states that need no declaration, the default one first.
pub(crate) const BUILT_IN: [&str; 3] = [
    "Inventory.Equipment.State.Stored",
    "Inventory.Equipment.State.Equipped",
    "Inventory.Equipment.State.Held",
];

/// What follows the root in a full name: nothing, or a dot and more.
fn after_root(name: &str) -> Option<&str> {
    let (head, rest) = name.split_at_checked(ROOT.len())?;
    (head.eq_ignore_ascii_case(ROOT) && (rest.is_empty() || rest.starts_with('.'))).then_some(rest)
}

pub(crate) fn full_name(name: &str) -> Cow<'_, str> {
    if after_root(name).is_some() { name.into() } else { format!("{ROOT}.{name}").into() }
}

pub(crate) fn short_name(name: &str) -> &str {
    after_root(name).and_then(|rest| rest.strip_prefix('.')).unwrap_or(name)
}

/// The tag of a state that definitions name at the checker's place: `Held` is short for
/// `Inventory.Equipment.State.Held`.
///
/// A game's own state may be declared in either spelling, if that is done before this call. At run
/// time, use [`InventoryCatalog::state_tag`](crate::InventoryCatalog::state_tag).
pub fn state_tag(checker: &mut Checker, name: &str) -> Option<Tag> {
    let full = full_name(name);
    if checker.is_declared(short_name(name)) {
        checker.builtin_tag(&full)
    } else {
        checker.tag(&full)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_name_outside_the_root_gets_the_prefix() {
        assert_eq!(full_name("Held"), "Inventory.Equipment.State.Held");
        assert_eq!(full_name("inventory.equipment.state.held"), "inventory.equipment.state.held");
        assert_eq!(full_name(ROOT), ROOT);
        assert_eq!(full_name("Inventory.Equipment.Stately"), format!("{ROOT}.{ROOT}ly"));
        assert_eq!(short_name("Inventory.Equipment.State.Held.High"), "Held.High");
        assert_eq!(short_name(ROOT), ROOT);
    }
}
