//! What both sides share.

use std::time::{Duration, SystemTime};

use panoply::{ActorId, Content, Realm};
use renet::DefaultChannel;

pub(crate) type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Panoply's messages are small, and it sends lost ones again by itself.
pub(crate) const CHANNEL: DefaultChannel = DefaultChannel::Unreliable;

pub(crate) const FRAME: Duration = Duration::from_millis(16);
pub(crate) const PROTOCOL_ID: u64 = 0x5041_4e4f;

const PACK: &str = r#"
effects.cut = { modifiers = [{ attribute = "IncomingDamage", value = 25 }] }
abilities.strike = { cost = { Stamina = 5 }, cooldown = 0.4, target_effects = ["cut"] }

containers.box = { type = "Container.Bag", slots = 16 }
containers.hand = { type = "Container.Equipment", state = "Held", slots = 1 }
items.sword = { grants = [{ ability = "strike", states = ["Held"] }] }

actors.player = { attribute_sets = ["Stamina"], effects = ["stamina_regen"], attributes = { StaminaRegenRate = 10 }, containers = { hand = "hand" } }
actors.chest = { ability_system = false, containers = { loot = "box" } }
actors.ogre = { attribute_sets = ["Health"], attributes = { MaxHealth = 300, Health = 300 }, replication = "minimal" }
"#;

pub(crate) fn content() -> Result<Content> {
    Ok(Content::from_toml(PACK)?)
}

/// The one actor that has health.
pub(crate) fn ogre(realm: &Realm) -> Option<ActorId> {
    realm
        .system()
        .actors()
        .find(|actor| actor.attribute("Health").is_some())
        .map(|actor| actor.id())
}

pub(crate) fn now() -> Result<Duration> {
    Ok(SystemTime::now().duration_since(SystemTime::UNIX_EPOCH)?)
}
