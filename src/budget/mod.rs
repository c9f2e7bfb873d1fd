//! The prompt budget: what toolsets cost, which are used, and tokens over an agent loop.
