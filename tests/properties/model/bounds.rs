//! What pools, clocks, charges, casts and effects that end with their cause can never be.

use std::time::Duration;

use panoply::{ActiveEffect, ActorView, Remaining};

use super::{Model, holds, key};
use crate::common::{TIE, VIGIL};

const OVER: Remaining = Remaining::Finite(Duration::ZERO);

impl<'a> Model<'a> {
    pub(super) fn check_bounds(&self, actor: ActorView<'a>) {
        self.check_clocks_and_pools(actor);
        actor.effects().for_each(|effect| self.check_cause(effect, actor));
        self.check_charges(actor);
        self.check_runs(actor);
    }

    fn check_clocks_and_pools(&self, actor: ActorView<'a>) {
        let mut sum = 0.0;
        for effect in actor.effects() {
            assert!(![OVER, Remaining::Events(0)].contains(&effect.remaining()), "{effect:?}");
            let definition = &self.pack["effects"][actor.catalog().effects().name(effect.effect())];
            assert!(effect.absorb().is_none_or(|pool| pool > 0.0), "{effect:?}");
            assert_eq!(effect.absorb().is_none(), definition["absorbs"].is_null(), "{effect:?}");
            sum += effect.absorb().filter(|_| effect.is_in_force()).unwrap_or(0.0);
        }
        assert!((actor.absorb() - sum).abs() <= 1e-9 * sum, "{actor:?}");
    }

    fn check_cause(&self, effect: ActiveEffect<'a>, actor: ActorView<'a>) {
        let name = actor.catalog().effects().name(effect.effect());
        let Some(cause) = self.pack["effects"][name]["ends_with"].as_str() else { return };
        let source = effect.spec().context().source().and_then(|it| self.realm.actor(it).ok());
        let source = source.unwrap_or_else(|| panic!("{name} outlives its source: {effect:?}"));
        let Some(ability) = name.strip_suffix(TIE) else { return };
        let mut specs = source.specs_of(ability);
        let lasts = match cause {
            // A run that has used up its item goes on without its spec.
            "activation" => source.runs_of(ability).next().is_some(),
            _ => specs.any(|it| key(it.source_object()) == key(effect.source_object())),
        };
        assert!(lasts, "{name} of {actor:?} outlives its {cause}: {effect:?}");
        assert!(
            ability != VIGIL || actor.effects_of(name).count() == 1,
            "{actor:?} has two {name}"
        );
    }

    fn check_charges(&self, actor: ActorView<'a>) {
        for (name, definition) in self.pack["abilities"].as_object().unwrap() {
            let (name, most) = (name.as_str(), definition["charges"].as_u64().unwrap_or(1));
            let left = u64::from(actor.charges(name).unwrap());
            assert!(left <= most, "{name} of {actor:?}");
            assert_eq!(left == 0, actor.has_tag(format!("Cooldown.{name}").as_str()), "{name}");
            assert_eq!(left == 0, actor.cooldown(name) != Some(OVER), "{name} of {actor:?}");
            if !definition["charges"].is_null() {
                assert_eq!(left < most, actor.next_charge(name).is_some(), "{name} of {actor:?}");
            }
        }
    }

    fn check_runs(&self, actor: ActorView<'a>) {
        let catalog = actor.catalog();
        let definition = |ability| &self.pack["abilities"][catalog.abilities().name(ability)];
        let tags = Vec::from_iter(actor.tags().map(|(tag, _)| catalog.tags().name(tag)));
        for (run, ability) in actor.runs() {
            let query = &definition(ability)["cancel_if"];
            assert!(query.is_null() || !holds(query, &tags), "{run:?} goes on despite {query}");
        }
        for cast in actor.casts() {
            assert!(!cast.remaining.is_zero() && cast.remaining <= cast.duration, "{cast:?}");
        }
    }
}
