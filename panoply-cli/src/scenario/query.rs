//! Answers queries. They only read, so a client's replica answers them as the server's realm does.

use panoply::{ActorView, ContainerId, ContainerView, ItemView, Realm, UnknownName};

use super::command::{ActorAspect, ContainerAspect, ContainerPath, ItemAspect, Query};
use super::labels::Labels;
use super::value::Value;
use super::world::EventTally;
use crate::report;

impl Query {
    pub(super) fn answer(&self, realm: &Realm, labels: &Labels, events: &EventTally) -> Value {
        match self {
            Self::Actor { actor, aspect, name } => (realm.actor(labels.actor(actor)).ok())
                .and_then(|actor| aspect.of(actor, name, realm, labels))
                .unwrap_or_else(|| aspect.when_absent()),
            Self::Container(path, aspect) => aspect.of(path.find(realm, labels)),
            Self::Item(item, aspect) => (realm.inventory().item(labels.item(item)))
                .map_or(Value::NONE, |item| aspect.of(item, realm, labels)),
            Self::Events { actor, kind } => {
                Value::Whole(events.count(labels.actor(actor), *kind).into())
            }
        }
    }

    /// What helps to see why the answer is not the expected one.
    pub(super) fn background(&self, realm: &Realm, labels: &Labels) -> String {
        match (self, self.check_names(realm, labels)) {
            (_, Err(unknown)) => report::note(&unknown),
            (Self::Actor { actor, aspect: ActorAspect::Attr | ActorAspect::Base, name }, _) => {
                report::explain(realm, labels, actor, name)
            }
            _ => String::new(),
        }
    }

    fn check_names(&self, realm: &Realm, labels: &Labels) -> Result<(), String> {
        use ActorAspect::*;
        let catalog = realm.system().catalog();
        let unknown = match self {
            Self::Actor { actor, aspect, name } => match (aspect, name.as_str()) {
                (Attr | Base, name) => catalog.attributes().find(name).err(),
                (Effects | InForce | Stacks | Remaining | EffectSource, name) => {
                    catalog.effects().find(name).err()
                }
                (Abilities | Running | Cooldown | Level | Source, name) => {
                    catalog.abilities().find(name).err()
                }
                (Tag, name) => catalog.tags().get(name).is_none().then(|| {
                    let actor = realm.actor(labels.actor(actor)).into_iter();
                    let held =
                        actor.flat_map(ActorView::tags).map(|(tag, _)| catalog.tags().name(tag));
                    UnknownName::new("tag", name, held)
                }),
            },
            Self::Container(path, aspect) => {
                if let ContainerPath::Named { actor, name } = path {
                    let found = realm.container(labels.actor(actor), name.as_str());
                    found.map_err(|error| error.to_string())?;
                }
                let ContainerAspect::Count(kind) = aspect else { return Ok(()) };
                realm.inventory().catalog().items().find(kind.as_str()).err()
            }
            Self::Item(item, ItemAspect::Counter(name)) => {
                let item = realm.inventory().item(labels.item(item));
                item.filter(|item| item.counter(name.as_str()).is_none()).map(|item| {
                    let names = catalog.value_names();
                    let held = item.counters().iter().map(|&(counter, _)| names.name(counter));
                    UnknownName::new("counter", name, held)
                })
            }
            Self::Item(..) | Self::Events { .. } => None,
        };
        unknown.map_or(Ok(()), |unknown| Err(unknown.to_string()))
    }
}

impl ActorAspect {
    fn of(self, actor: ActorView<'_>, name: &str, realm: &Realm, labels: &Labels) -> Option<Value> {
        let effects = || actor.effects_of(name);
        let best_spec = || actor.specs_of(name).next();
        let source = |object| Value::Names(labels.source_names(realm, object));
        Some(match self {
            Self::Attr => Value::Number(actor.attribute(name)?),
            Self::Base => Value::Number(actor.base(name)?),
            Self::Tag => Value::Whole(actor.tag_count(name).into()),
            Self::Effects => Value::count(effects().count()),
            Self::InForce => Value::count(effects().filter(|effect| effect.is_in_force()).count()),
            Self::Stacks => Value::Whole(effects().map(|effect| i128::from(effect.stacks())).sum()),
            Self::Remaining => effects().map(|effect| effect.remaining()).max()?.into(),
            Self::EffectSource => source(effects().next_back()?.source_object()),
            Self::Abilities => Value::count(actor.specs_of(name).count()),
            Self::Running => Value::count(actor.runs_of(name).count()),
            Self::Cooldown => match actor.cooldown(name)? {
                panoply::Remaining::Infinite if actor.is_mirror() => return None,
                left => left.into(),
            },
            Self::Level => Value::Number(best_spec()?.level()),
            Self::Source => source(best_spec()?.source_object()),
        })
    }

    fn when_absent(self) -> Value {
        use ActorAspect::*;
        match self {
            Tag | Effects | InForce | Stacks | Abilities | Running => Value::count(0),
            Attr | Base | Remaining | EffectSource | Cooldown | Level | Source => Value::NONE,
        }
    }
}

impl ContainerPath {
    fn find<'a>(&self, realm: &'a Realm, labels: &Labels) -> Option<ContainerView<'a>> {
        realm.inventory().container(match self {
            Self::Named { actor, name } => {
                realm.container(labels.actor(actor), name.as_str()).ok()?
            }
            Self::Contents { item } => ContainerId::contents_of(labels.item(item)),
        })
    }
}

impl ContainerAspect {
    fn of(&self, container: Option<ContainerView<'_>>) -> Value {
        match (self, container) {
            (Self::Count(kind), Some(it)) => Value::Whole(it.count(kind.as_str()).into()),
            (Self::Piles, Some(it)) => Value::count(it.pile_count()),
            (Self::Overflow, Some(it)) => Value::count(it.overflow()),
            (Self::Capacity, Some(it)) => Value::count(it.capacity()),
            (Self::Weight, Some(it)) => Value::Number(it.weight()),
            (Self::Count(_) | Self::Piles | Self::Overflow, None) => Value::count(0),
            (Self::Capacity | Self::Weight, None) => Value::NONE,
        }
    }
}

impl ItemAspect {
    fn of(&self, item: ItemView<'_>, realm: &Realm, labels: &Labels) -> Value {
        match self {
            Self::Place => Value::Names(labels.place_names(realm, item)),
            Self::Units => Value::Whole(item.units().into()),
            Self::State => {
                let short = realm.inventory().catalog().state_name(item.state());
                let full = realm.system().catalog().tags().name(item.state());
                Value::Names(vec![short.into(), full.into()])
            }
            Self::Counter(name) => {
                item.counter(name.as_str()).map_or(Value::NONE, |value| Value::Whole(value.into()))
            }
        }
    }
}
