//! What is worked out once, as an effect is applied: its values, its clocks and its pool.

use super::{Active, ApplyError, EffectSpec, Inputs, Moment};
use crate::catalog::{Lifetime, Magnitude};
use crate::timer::Phase;
use crate::values::finite;
use crate::{ActorView, EffectDefinition};
use definition_kit::Random;

/// The lengths of an effect's clocks, each in its own unit, and the size of its pool.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Measures {
    pub(crate) duration: Option<u64>,
    pub(crate) period: Option<u64>,
    pub(crate) pool: Option<f64>,
}

impl ActorView<'_> {
    /// Works out a magnitude once, for an effect on this actor.
    #[inline]
    pub(crate) fn calculate(
        self,
        spec: &EffectSpec,
        magnitude: &Magnitude,
        random: &mut Random,
    ) -> f64 {
        Inputs::new(self.system, self.state, spec, Moment::OnTheSpot)
            .evaluate(magnitude, Some(random))
    }

    /// Works out those of an effect's `values` that the spec lacks. `None` if one is not finite.
    #[inline(always)]
    pub(crate) fn roll_values(
        self,
        def: &EffectDefinition,
        spec: &mut EffectSpec,
        random: &mut Random,
    ) -> Option<()> {
        for value in &def.values {
            if spec.values.get(value.name).is_none() {
                spec.values
                    .set(value.name, finite(self.calculate(spec, &value.magnitude, random))?);
            }
        }
        Some(())
    }
}

/// Works out the measures of an effect with `calculate`: its duration, its period, and its pool.
#[inline(always)]
pub(crate) fn measure(
    def: &EffectDefinition,
    calculate: impl FnMut(&Magnitude) -> f64,
) -> Result<Measures, ApplyError> {
    def.plain_measures.map_or_else(|| work_out(def, calculate), Ok)
}

#[inline(always)]
fn work_out(
    def: &EffectDefinition,
    mut calculate: impl FnMut(&Magnitude) -> f64,
) -> Result<Measures, ApplyError> {
    let mut measures = Measures::default();
    let duration = match &def.lifetime {
        Lifetime::Instant => return Ok(measures),
        Lifetime::Infinite => None,
        Lifetime::Timed(span) => Some((span, calculate(span.magnitude()))),
    };
    if let Some(span) = &def.period {
        let period = def.plain_period.or_else(|| span.as_period(calculate(span.magnitude())));
        measures.period = Some(period.ok_or(ApplyError::BadDuration)?);
    }
    if let Some((span, value)) = duration {
        let seconds = measures.period.filter(|_| def.event_clock(Phase::Period).is_none());
        measures.duration = Some(span.as_duration(value, seconds).ok_or(ApplyError::BadDuration)?);
    }
    if let Some((amount, _)) = &def.absorbs {
        let pool = finite(calculate(amount)).filter(|&pool| pool > 0.0);
        measures.pool = Some(pool.ok_or(ApplyError::BadMagnitude)?);
    }
    Ok(measures)
}

impl Active {
    /// Starts the clocks of a new instance, and fills its pool.
    #[inline(always)]
    pub(super) fn start(
        &mut self,
        def: &EffectDefinition,
        measures: &Measures,
        moment: (u64, u64),
    ) {
        if let Some(length) = measures.duration {
            self.set_clock(def, Phase::Expiry, (length, length), moment);
        }
        if let Some(length) = measures.period {
            self.set_clock(def, Phase::Period, (length, length), moment);
        }
        if measures.pool.is_some() {
            self.meters_mut().pool = measures.pool;
        }
    }
}
