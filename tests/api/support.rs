//! A small world that each test adds its own definitions to.

use std::time::Duration;

use panoply::save::{Format, RealmSave};
use panoply::*;

const BASE: &str = r#"
attribute_sets.Combat = { Might = 10, Armor = { base = 0, max = 50 } }
containers.backpack = { type = "Container.Bag", slots = 8 }
containers.paperdoll = { type = "Container.Equipment", state = "Equipped", slots = [{ tag = "Slot.Hand" }] }
actors.hero = { attribute_sets = ["Health", "Combat"], containers = { bag = "backpack", worn = "paperdoll" } }
actors.account = { ability_system = false, containers = { bag = "backpack", worn = "paperdoll" } }
"#;

pub(crate) fn builder(toml: &str) -> ContentBuilder {
    let mut builder = Content::builder();
    builder.toml("base.toml", BASE).toml("test.toml", toml);
    builder
}

pub(crate) fn built(builder: &ContentBuilder) -> Content {
    builder.build().unwrap_or_else(|error| panic!("{error}"))
}

pub(crate) fn content(toml: &str) -> Content {
    built(&builder(toml))
}

pub(crate) struct Game {
    pub(crate) realm: Realm,
    pub(crate) hero: ActorId,
    pub(crate) foe: ActorId,
}

impl Game {
    pub(crate) fn new(toml: &str) -> Self {
        Self::with(content(toml))
    }

    pub(crate) fn with(content: Content) -> Self {
        let mut realm = Realm::new(content);
        let (hero, foe) = (realm.spawn("hero").unwrap(), realm.spawn("hero").unwrap());
        realm.drain_events().for_each(drop);
        Self { realm, hero, foe }
    }

    pub(crate) fn hero(&mut self) -> ActorMut<'_> {
        self.realm.actor_mut(self.hero).unwrap()
    }

    pub(crate) fn foe(&mut self) -> ActorMut<'_> {
        self.realm.actor_mut(self.foe).unwrap()
    }

    pub(crate) fn view(&self) -> ActorView<'_> {
        self.realm.actor(self.hero).unwrap()
    }

    pub(crate) fn value(&self, attribute: &str) -> f64 {
        self.view().attribute(attribute).unwrap()
    }

    pub(crate) fn container(&self, name: &str) -> ContainerId {
        self.realm.container(self.hero, name).unwrap()
    }

    pub(crate) fn give(&mut self, container: &str, item: impl Into<NewItem>) -> ItemId {
        let give = Transaction::new().give(self.container(container), item);
        self.realm.commit(&give).unwrap().item(0).unwrap()
    }

    pub(crate) fn commit(&mut self, transaction: Transaction) {
        self.realm.commit(&transaction).unwrap();
    }

    pub(crate) fn tick(&mut self, seconds: f64) {
        self.realm.tick(Duration::from_secs_f64(seconds)).unwrap();
    }

    /// Drains the events, and keeps those of actors.
    pub(crate) fn events(&mut self) -> Vec<ActorEvent> {
        let of_actor = |event| if let Event::Actor(event) = event { Some(event) } else { None };
        self.realm.drain_events().filter_map(of_actor).collect()
    }

    pub(crate) fn kinds(&mut self) -> Vec<ActorEventKind> {
        self.events().iter().map(ActorEvent::kind).collect()
    }

    pub(crate) fn bytes(&self) -> Vec<u8> {
        RealmSave::of(&self.realm, Format::Binary).to_bytes()
    }
}

pub(crate) fn data(text: &str) -> Data {
    Data::new(&text.to_owned()).unwrap()
}

pub(crate) fn text(data: Option<&Data>) -> String {
    data.unwrap().get().unwrap()
}

pub(crate) fn seconds(seconds: f64) -> Remaining {
    Remaining::Finite(Duration::from_secs_f64(seconds))
}

pub(crate) const BEATS: Variable<u32> = Variable::new("beats");

/// Counts each time it is woken, and hurts its actor by that count times its level.
pub(crate) struct Drum;

impl Behavior for Drum {
    fn variables(&self) -> Vec<VariableType> {
        vec![BEATS.declare()]
    }

    fn activate(&self, run: &mut AbilityRun<'_>) {
        run.commit().unwrap();
        run.wait(Duration::from_secs(1));
        run.wait_for_event("Event.Stop").unwrap();
        run.wait_for_release();
    }

    fn resume(&self, run: &mut AbilityRun<'_>) {
        if run.cause() != Cause::Time {
            return run.end();
        }
        let beats = run.get(BEATS) + 1;
        run.set(BEATS, beats).unwrap();
        let hit = Application::new("damage").value("Damage", f64::from(beats) * run.level());
        run.apply(run.actor().id(), hit).unwrap();
        run.wait(Duration::from_secs(1));
    }
}
