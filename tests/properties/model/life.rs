//! What the living and the dead may be running.

use panoply::{Activation, ActorView};

use super::{Model, names};
use crate::common::VIGIL;

impl<'a> Model<'a> {
    pub(super) fn check_life(&self, actor: ActorView<'a>) {
        let is_dead = actor.attribute("Health") == Some(0.0);
        assert_eq!(actor.is_dead(), is_dead, "{actor:?}");
        let name = |ability| actor.catalog().abilities().name(ability);
        let definition = |ability| &self.pack["abilities"][name(ability)];

        for (_, ability) in actor.runs().filter(|_| is_dead) {
            let mut triggers = names(&definition(ability)["triggers"]);
            let is_exempt = definition(ability)["while_dead"] == true
                || triggers.any(|it| it == "Event.Death" || it == "Event.Damage.Taken");
            assert!(is_exempt, "{actor:?} is dead and runs {}", name(ability));
        }
        for spec in actor.abilities() {
            let (name, definition) = (name(spec.ability()), definition(spec.ability()));
            let attempt = Activation::by_spec(spec.handle());
            let refusal = self.realm.can_activate(actor.id(), attempt).err().map(|it| it.reason());
            let is_barred = is_dead && definition["while_dead"] != true;
            assert_eq!(refusal == Some("dead"), is_barred, "{name} of {actor:?}: {refusal:?}");
            if name.starts_with(VIGIL) && definition["activate_on_grant"] == true {
                assert_eq!(
                    actor.runs_of(name).count(),
                    usize::from(!is_dead),
                    "{name} of {actor:?}"
                );
            }
        }
    }
}
