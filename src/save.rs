//! Saves, and hot reload.
//!
//! A game that goes on from a [`RealmSave`] gets the same results as one that never
//! stopped. An [`ActorSave`] holds one actor, to restore onto a live one or to import from another
//! realm. Neither holds grants, which are derived again, so none can double or go missing.
//!
//! ```
//! use panoply::save::{Format, RealmSave};
//! use panoply::{Content, Realm};
//!
//! let content = Content::from_toml("actors.rat = { attribute_sets = ['Health'] }")?;
//! let mut realm = Realm::new(content.clone());
//! let rat = realm.spawn("rat")?;
//! realm.actor_mut(rat)?.set_base("Health", 40.0)?;
//!
//! let bytes = RealmSave::of(&realm, Format::Binary).to_bytes();
//! let (realm, report) = RealmSave::from_bytes(&bytes)?.load(content)?;
//! assert_eq!(realm.attribute(rat, "Health"), Some(40.0));
//! assert!(report.is_empty());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod actor;
mod envelope;
mod error;
pub(crate) mod file;
mod inspect;
pub(crate) mod realm;
mod redirect;
mod respawn;
mod spec;
mod v1;

pub use ability_system::__private::{Missing, SaveFilter, Tally};
#[doc(inline)]
pub use ability_system::SpecSave;
pub use actor::{ActorSave, ActorSaveError, Restored};
#[doc(inline)]
pub use definition_kit::saved::{Adjustment, AdjustmentKind, Inconsistent, Report};
pub use envelope::{Format, VERSION};
pub use error::{FileError, LoadError};
pub use inspect::Save;
#[doc(inline)]
pub use inventory_core::__private::DuplicateItem;
#[doc(inline)]
pub use inventory_gas::__private::{Owners, RestoreError};
pub use realm::{RealmSave, ReloadError, hot_reload};
pub use respawn::RespawnError;
