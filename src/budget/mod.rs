//! The prompt budget: what toolsets cost, which are used, and tokens over an agent loop.
//!
//! A config gives a [`setup::Setup`], which gives each platform a [`selection::Selection`] of tools. A
//! [`sheet::Sheet`] prices that, and [`advice::Advice`] weighs it against the [`usage::Usage`] that the history shows.

pub mod advice;
pub mod agent_loop;
pub mod figures;
pub mod selection;
pub mod setup;
pub mod sheet;
pub mod usage;
