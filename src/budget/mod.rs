//! The prompt budget: what toolsets cost, which are used, and tokens over an agent loop.
//!
//! The model gives each platform a selection of tools. A
//! [`sheet::Sheet`] prices that, and [`advice::Advice`] weighs it against the [`usage::Usage`] that the history shows.

pub mod advice;
pub mod agent_loop;
pub mod figures;
pub mod fixed;
pub mod servers;
pub mod sheet;
pub mod skills;
pub mod usage;
