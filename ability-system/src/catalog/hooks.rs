//! Which hooks each attribute calls.

use std::sync::Arc;

use gameplay_tags::__private::same_name;

use crate::AttributeHooks;

/// Hooks, as they are registered for a set.
#[derive(Clone, Debug)]
pub(crate) struct SetHooks {
    pub(crate) set: String,
    pub(crate) code: Arc<dyn AttributeHooks>,
    /// A game's hooks have none, and are told everything.
    pub(crate) interests: Option<Interests>,
}

/// The attributes for which built-in hooks do anything, by method. They adjust none, and care for a
/// change only if it goes to 0 or comes from there.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Interests {
    pub(crate) executed: &'static [&'static str],
    pub(crate) changed: &'static [&'static str],
}

/// The hooks of one attribute, by the methods that are called.
#[derive(Debug, Default)]
pub(crate) struct Hooks {
    /// These are just the game's own.
    pub(crate) adjusting: Box<[Arc<dyn AttributeHooks>]>,
    pub(crate) executed: Box<[Arc<dyn AttributeHooks>]>,
    pub(crate) changed: Box<[Arc<dyn AttributeHooks>]>,
}

impl Hooks {
    /// Whether any is to be told of this change of a current value.
    #[inline(always)]
    pub(crate) fn care_for(&self, old: Option<f64>, new: Option<f64>) -> bool {
        let stays_above_zero = || old.zip(new).is_some_and(|(old, new)| old > 0.0 && new > 0.0);
        !(self.changed.is_empty() || self.adjusting.is_empty() && stays_above_zero())
    }

    pub(super) fn of(attribute: &str, hooks: &[&SetHooks]) -> Self {
        let told = |names: fn(Interests) -> &'static [&'static str]| {
            let cares = |it| names(it).iter().any(|name| same_name(name, attribute));
            let caring = hooks.iter().filter(|hooks| hooks.interests.is_none_or(cares));
            caring.map(|hooks| Arc::clone(&hooks.code)).collect()
        };
        Self {
            adjusting: told(|_| &[]),
            executed: told(|interests| interests.executed),
            changed: told(|interests| interests.changed),
        }
    }
}
