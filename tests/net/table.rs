//! A server with two players, who share a chest and can look at a vendor.

use panoply::net::{Access, Answer, ClientId, Replica, ReplicaEvent, Server};
use panoply::{ActorEvent, ActorId, ContainerId, Content, CuePhase, ItemId, NewItem, Realm};

pub(crate) const PACK: &str = r#"
attribute_sets.Combat = { Armor = 0, Attack = 10, Speed = 100, Mana = { base = 50, replicate = "owner" }, Threat = { base = 9, replicate = "none" } }

containers.backpack = { type = "Container.Bag", slots = 6 }
containers.paperdoll = { type = "Container.Equipment", state = "Equipped", slots = [{ tag = "Slot.Head" }] }
containers.secret = { type = "Container.Secret", slots = 2, replicate = "none" }

items.coin = { max_stack = 100 }
items.pouch = { holds = "backpack" }
items.lockbox = { holds = "secret" }
items.charm = { counters = { Roll = 0 }, grants = [{ effect = "rolled" }] }
items.helm = { grants = [{ effect = "plated", states = ["Equipped"] }] }

affixes.whispering = { pool = "prefix", rolls = { Secret = [0, 9_000_000_000_000] }, grants = [{ effect = "rolled" }, { modifiers = [{ attribute = "Threat", value = "roll.Secret" }] }] }
rarities.fabled = { affixes = { prefix = 1 } }

effects.rolled = { duration = "infinite", modifiers = [{ attribute = "Threat", value = "caller.Roll" }] }
effects.menace = { duration = "infinite", modifiers = [{ attribute = "Armor", value = "target.Threat" }] }
effects.stoneskin = { duration = 10, cues = ["Cue.Stone"], modifiers = [{ attribute = "Armor", value = 5 }] }
effects.flash = { cues = ["Cue.Flash"] }
effects.veil = { duration = 10, cues = ["Cue.Veil"], grants_tags = ["State.Veiled"], replicate = "owner" }
effects.whisper = { cues = ["Cue.Whisper"], replicate = "owner" }
effects.brand = { duration = 10, period = 1, cues = ["Cue.Brand"], grants_tags = ["State.Branded"], replicate = "none" }
effects.omen = { cues = ["Cue.Omen"], replicate = "none" }
effects.lucky = { duration = 10, chance = 0.999 }
effects.zap = { modifiers = [{ attribute = "Attack", value = -1 }] }

abilities.harden = { cost = { Mana = 20 }, cooldown = 3, activate_if = { none = ["State.Silenced"] }, self_effects = ["stoneskin", "flash", "lucky"] }
abilities.sneak = { self_effects = ["veil", "whisper", "brand", "omen"] }
abilities.bolt = { target_effects = ["zap"] }
abilities.ascend = { server_only = true, input = "jump" }

actors.chest = { ability_system = false, containers = { loot = "backpack" } }

[actors.hero]
attribute_sets = ["Combat"]
abilities = ["harden", "bolt", "ascend"]
containers = { bag = "backpack", worn = "paperdoll", hidden = "secret" }

[effects.plated]
duration = "infinite"
cues = ["Cue.Gleam"]
modifiers = [
    { attribute = "Armor", value = 10 },
    { attribute = "Attack", value = 2 },
    { attribute = "Speed", op = "multiply_additive", value = 0.9 },
]
"#;

pub(crate) const ALICE: usize = 0;
pub(crate) const BOB: usize = 1;

pub(crate) fn id(client: usize) -> ClientId {
    ClientId::new(client as u64)
}

pub(crate) struct Table {
    pub(crate) realm: Realm,
    pub(crate) server: Server,
    pub(crate) replicas: [Replica; 2],
    pub(crate) heroes: [ActorId; 2],
    pub(crate) chest: ContainerId,
    pub(crate) vendor: ContainerId,
    /// Everything that each client has been sent.
    pub(crate) sent: [Vec<Vec<u8>>; 2],
    pub(crate) answers: Vec<Answer>,
}

impl Table {
    pub(crate) fn new() -> Self {
        Self::with(|server| server, |replica| replica)
    }

    pub(crate) fn with(
        server: impl Fn(Server) -> Server,
        replica: impl Fn(Replica) -> Replica,
    ) -> Self {
        let content = || Content::from_toml(PACK).unwrap();
        let mut realm = Realm::new(content());
        let heroes = [(); 2].map(|()| realm.spawn("hero").unwrap());
        let [chest, vendor] = [(); 2].map(|()| {
            let actor = realm.spawn("chest").unwrap();
            realm.container(actor, "loot").unwrap()
        });
        let mut server = server(Server::new(&realm));
        for client in [ALICE, BOB] {
            server
                .connect(id(client))
                .own(heroes[client])
                .open(chest, Access::Use)
                .open(vendor, Access::Look);
        }
        let replicas = [(); 2].map(|()| replica(Replica::new(content())));
        let mut table = Self {
            realm,
            server,
            replicas,
            heroes,
            chest,
            vendor,
            sent: Default::default(),
            answers: Vec::new(),
        };
        table.sync();
        table.events(ALICE);
        table.events(BOB);
        table
    }

    pub(crate) fn container(&self, client: usize, name: &str) -> ContainerId {
        self.realm.container(self.heroes[client], name).unwrap()
    }

    pub(crate) fn give(&mut self, to: ContainerId, item: impl Into<NewItem>, units: u64) -> ItemId {
        let give = panoply::Transaction::new().give(to, item.into().units(units));
        self.realm.commit(&give).unwrap().item(0).unwrap()
    }

    pub(crate) fn exchange(&mut self) {
        for client in [ALICE, BOB] {
            if let Some(message) = self.replicas[client].outgoing() {
                self.answers
                    .extend(self.server.receive(&mut self.realm, id(client), &message).unwrap());
            }
        }
        for (client, message) in self.server.update(&self.realm) {
            self.replicas[client.get() as usize].receive(&message).unwrap();
            self.sent[client.get() as usize].push(message);
        }
    }

    pub(crate) fn sync(&mut self) {
        for _ in 0..200 {
            self.exchange();
            if [ALICE, BOB]
                .iter()
                .all(|&n| self.server.is_up_to_date(id(n)) && self.replicas[n].pending_count() == 0)
            {
                return;
            }
        }
        panic!("the clients never caught up");
    }

    pub(crate) fn sees(&self, client: usize, item: ItemId) -> bool {
        self.replicas[client].realm().inventory().item(item).is_some()
    }

    /// A client's new answers, and its events of attributes, tags and cues, in short.
    pub(crate) fn events(&mut self, client: usize) -> Vec<String> {
        let catalog = self.replicas[client].realm().system().catalog().clone();
        let describe = |event| {
            Some(match event {
                ReplicaEvent::Actor(ActorEvent::AttributeChanged { attribute, new, .. }) => {
                    format!(
                        "{} {}",
                        catalog.attributes()[attribute].name(),
                        new.unwrap_or(f64::NAN)
                    )
                }
                ReplicaEvent::Actor(ActorEvent::TagChanged { tag, new, .. }) => {
                    format!("{} x{new}", catalog.tags().name(tag))
                }
                ReplicaEvent::Actor(ActorEvent::Cue { cue, phase, .. }) => {
                    let sign = [(CuePhase::Added, "+"), (CuePhase::Removed, "-")]
                        .into_iter()
                        .find(|it| it.0 == phase);
                    format!("{}{}", sign.map_or("!", |it| it.1), catalog.tags().name(cue))
                }
                ReplicaEvent::Actor(ActorEvent::Despawned { .. }) => "gone".into(),
                ReplicaEvent::Confirmed { .. } => "confirmed".into(),
                ReplicaEvent::Rejected { reason, .. } => format!("rejected: {reason}"),
                ReplicaEvent::Connected => "connected".into(),
                _ => return None,
            })
        };
        self.replicas[client].drain_events().filter_map(describe).collect()
    }
}

/// Gives changed bytes a checksum that matches, as a client that means harm would.
pub(crate) fn reseal(mut message: Vec<u8>) -> Vec<u8> {
    message.truncate(message.len().saturating_sub(4));
    message.extend(crc32fast::hash(&message).to_le_bytes());
    message
}
