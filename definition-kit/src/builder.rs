//! Builder methods that many definitions have in the same form.

/// Defines builder methods, each of which adds names to the field with the method's name.
#[macro_export]
macro_rules! name_lists {
    ($($(#[$doc:meta])+ $list:ident($names:ident);)+) => {$(
        $(#[$doc])+
        pub fn $list(mut self, $names: impl IntoIterator<Item: Into<String>>) -> Self {
            self.$list.extend($names.into_iter().map(Into::into));
            self
        }
    )+};
}
