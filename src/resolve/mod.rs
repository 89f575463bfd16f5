//! What a host makes of roles: which file serves each name, and the route, effort, rows, mask and reach of each.

pub mod access;
pub mod built_in;
pub mod child_effort;
pub mod mask;
pub mod reach;
pub mod roster;
pub mod route;
pub mod rows;
pub mod tool_set;
