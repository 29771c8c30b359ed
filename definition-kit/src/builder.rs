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

/// Defines the methods of a definition that has a field `fragments`.
#[macro_export]
macro_rules! fragment_methods {
    () => {
        /// Attaches a value of the game's own type, in place of any other of that type.
        pub fn fragment(mut self, fragment: impl ::std::any::Any + Send + Sync) -> Self {
            self.fragments.insert(fragment);
            self
        }

        /// The attached values.
        pub fn fragments(&self) -> &$crate::Fragments {
            &self.fragments
        }

        /// The attached values, to add to.
        pub fn fragments_mut(&mut self) -> &mut $crate::Fragments {
            &mut self.fragments
        }
    };
}
