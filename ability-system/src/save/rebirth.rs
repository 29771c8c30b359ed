//! The two restores that start an actor over.

use definition_kit::saved::{NameTable, Reader, Writer};

use super::filter::{Beyond, ResolvedFilter};
use super::{Missing, Restoration, SaveFilter};
use crate::ability::{Holder, Spec};
use crate::effect::Active;
use crate::{ActorView, EffectId, Remaining};

/// Starting an actor over.
#[easy_ext::ext(StartOver)]
pub impl ActorView<'_> {
    /// What makes it like a `newborn` of another system, and then what puts back all that it keeps.
    fn start_over(
        self,
        newborn: ActorView<'_>,
        keep: &SaveFilter,
    ) -> Option<[(Restoration, Missing); 2]> {
        let mut all = SaveFilter::new().compile(self.catalog()).ok()?;
        all.beyond = Beyond::Everything;
        let mut keep = keep.compile(self.catalog()).ok()?;
        keep.beyond = Beyond::Effects(self.gifts_of_passives(&keep));
        let names = NameTable::default();
        let copy = |from: ActorView<'_>, filter| {
            let saved = from.save_by(&filter, &mut Writer::spelling());
            saved.read_by(filter, self, &mut Reader::new(&names, &())).ok()
        };
        Some([(copy(newborn, all)?, Missing::Remove), (copy(self, keep)?, Missing::Keep)])
    }
}

impl ActorView<'_> {
    /// The infinite effects that it has from the passives that stay. A passive has only one try, so
    /// it would never give them again.
    fn gifts_of_passives(self, keep: &ResolvedFilter) -> Vec<EffectId> {
        let catalog = self.catalog();
        let gives = |spec: &Spec, active: &Active| {
            let def = &catalog.abilities()[spec.ability];
            let stays = match spec.holder {
                Holder::Grant(_) => true,
                Holder::Learned => keep.has_ability(catalog, spec.ability),
                Holder::Effect(serial) => (self.state.effects.get(serial)).is_some_and(|it| {
                    it.grant.is_some() || keep.has_effect(catalog, it.spec.effect)
                }),
                Holder::Once => false,
            };
            let has_applied = def.self_effects.contains(&active.spec.effect)
                || active.spec.activator().is_some_and(|it| it.spec == spec.serial);
            def.activate_on_grant && stays && has_applied
        };
        let is_infinite = |active: &&Active| {
            self.effects_of(active.spec.effect).all(|it| it.duration() == Remaining::Infinite)
        };
        (self.state.effects.iter().filter(is_infinite))
            .filter(|active| self.state.abilities.specs.iter().any(|spec| gives(spec, active)))
            .map(|active| active.spec.effect)
            .filter(|&effect| !keep.excepts(catalog, effect))
            .collect()
    }
}
