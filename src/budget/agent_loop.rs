//! Tokens over an agent loop, in which every request sends the whole history again.

/// JSON readers that hold numbers as doubles are exact up to here.
const MAX_TOKENS: u128 = 1 << 53;

#[derive(Debug, thiserror::Error)]
#[error("the loop comes to more tokens than can be counted exactly; give smaller numbers")]
pub struct TooLarge;

/// A document that is needed from one request on.
#[derive(Clone, Copy, Debug)]
pub struct Stage {
    pub at: u32,
    pub tokens: u32,
}

/// Request n carries n times `growth`, `fixed`, and the documents loaded so far.
#[derive(Clone, Debug, Default)]
pub struct AgentLoop {
    pub requests: u32,
    pub growth: u32,
    pub fixed: u32,
    pub stages: Vec<Stage>,
}

/// What all the requests of a loop add up to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bill {
    pub requests: u64,
    pub tokens: u64,
    /// The tokens that no earlier request carried. A prefix cache holds all others.
    pub fresh: u64,
}

impl Bill {
    fn new(requests: u128, tokens: u128, fresh: u128) -> Result<Bill, TooLarge> {
        let exact = |count: u128| if count <= MAX_TOKENS { Ok(count as u64) } else { Err(TooLarge) };
        Ok(Bill { requests: exact(requests)?, tokens: exact(tokens)?, fresh: exact(fresh)? })
    }

    /// The cost in tokens at full price, when a cached token costs `cached_price` of one.
    pub fn weighted(self, cached_price: f64) -> u64 {
        self.fresh + ((self.tokens - self.fresh) as f64 * cached_price).round() as u64
    }

    /// How many more requests of its average size bring this bill up to a dearer one.
    pub fn requests_to_reach(self, other: Bill) -> Option<u64> {
        let gain = u128::from(other.tokens.checked_sub(self.tokens)?);
        (self.tokens > 0).then(|| (gain * u128::from(self.requests)).div_ceil(self.tokens.into()) as u64)
    }
}

impl AgentLoop {
    /// With every document in every request.
    pub fn upfront(&self) -> Result<Bill, TooLarge> {
        let requests = u128::from(self.requests);
        let documents: u128 = self.stages.iter().map(|stage| u128::from(stage.tokens)).sum();
        Bill::new(requests, self.without_documents() + requests * documents, self.carried_by(requests) + documents)
    }

    /// With each document fetched by a request of its own, and not at all if the loop ends before its stage.
    pub fn staged(&self) -> Result<Bill, TooLarge> {
        let mut stages: Vec<_> = self.stages.iter().filter(|stage| stage.at <= self.requests).collect();
        stages.sort_by_key(|stage| stage.at);
        let (requests, mut tokens, mut loaded) = (u128::from(self.requests), self.without_documents(), 0);
        for stage in &stages {
            let (at, size) = (u128::from(stage.at), u128::from(stage.tokens));
            let fetch = self.carried_by(at) + loaded;
            tokens += fetch + size * (requests + 1 - at);
            loaded += size;
        }
        Bill::new(requests + stages.len() as u128, tokens, self.carried_by(requests) + loaded)
    }

    fn carried_by(&self, request: u128) -> u128 {
        request * u128::from(self.growth) + u128::from(self.fixed)
    }

    fn without_documents(&self) -> u128 {
        let requests = u128::from(self.requests);
        requests * (requests + 1) / 2 * u128::from(self.growth) + requests * u128::from(self.fixed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Sends the requests one by one, each paying in full for what it adds to the one before.
    fn simulate(model: &AgentLoop) -> Bill {
        let (mut sizes, mut loaded) = (vec![0], 0);
        for request in 1..=model.requests {
            let history = u64::from(request * model.growth + model.fixed);
            for stage in model.stages.iter().filter(|stage| stage.at == request) {
                sizes.push(history + loaded);
                loaded += u64::from(stage.tokens);
            }
            sizes.push(history + loaded);
        }
        let fresh = sizes.windows(2).map(|pair| pair[1] - pair[0]).sum();
        Bill { requests: sizes.len() as u64 - 1, tokens: sizes.iter().sum(), fresh }
    }

    #[test]
    fn the_sums_equal_a_simulation() {
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..500 {
            let stages = (0..random.u8(..6)).map(|_| Stage { at: random.u32(1..40), tokens: random.u32(..9000) });
            let stages: Vec<_> = stages.collect();
            let model =
                AgentLoop { requests: random.u32(1..30), growth: random.u32(..999), fixed: random.u32(..999), stages };
            assert_eq!(model.staged().unwrap(), simulate(&model), "{model:?}");
            let fixed = model.fixed + model.stages.iter().map(|stage| stage.tokens).sum::<u32>();
            assert_eq!(model.upfront().unwrap(), simulate(&AgentLoop { fixed, stages: Vec::new(), ..model }));
        }
    }
}
